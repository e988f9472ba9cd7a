//! The proof as it would be if the prover's present choices were right.

use super::claim::{Facts, Goal};
use super::graph::NodeId;
use super::guide::Expense;
use super::node::Mark;
use super::weigh::{Scales, Viewpoint};

/// Nodes between looks at the clock.
const POLL_INTERVAL: usize = 1 << 12;
/// Less work in a round is not worth keeping count of.
const LEAST_EXPENSE: i64 = 24;

/// The unproved nodes that the root leads to, by one move of the prover's and every move of the
/// opponent's, nearest first. A node's index here is its place, and it is marked with that.
#[derive(Default)]
pub struct Strategy {
    pub nodes: Vec<NodeId>,
    /// By place, the first place that leads there.
    pub parents: Vec<u32>,
    /// By place, how many edges lead there from earlier places.
    pub sharers: Vec<u32>,
    /// The places at which the proof does not go on.
    pub tips: Vec<u32>,
    /// The places at which the prover has chosen a move.
    choices: Vec<u32>,
    /// By place, the last of `links` that leads there.
    last_links: Vec<Option<u32>>,
    links: Vec<Link>,
}

/// An edge, in the list of those that have the same child.
#[derive(Clone, Copy)]
struct Link {
    parent: u32,
    previous: Option<u32>,
}

impl Strategy {
    /// Marks the nodes, which `release` undoes. Once `is_over`, those that are left become tips.
    pub fn trace(scales: &mut Scales, root: NodeId, is_over: &impl Fn() -> bool) -> Self {
        let (graph, claim) = (scales.graph, scales.claim());
        let mut this = Self::default();
        this.add(0, root, scales);
        this.sharers[0] = 1;
        let (mut place, mut is_cut_short) = (0, false);
        while let Some(&id) = this.nodes.get(place as usize) {
            is_cut_short |= place as usize % POLL_INTERVAL == POLL_INTERVAL - 1 && is_over();
            if is_cut_short || !graph.is_expanded(id) || graph[id].facts().has(claim.opposite()) {
                this.tips.push(place);
            } else if graph[id].turn() != claim.side {
                graph.edges(id).for_each(|child| this.follow(scales, place, child));
            } else if let Some(choice) = scales.weigh(id, Viewpoint { place, sharers: &[] }).next {
                this.choices.push(place);
                this.follow(scales, place, choice.child);
            } else if !graph[id].facts().has(claim) {
                this.tips.push(place);
            }
            place += 1;
        }
        this
    }

    /// Returns the node's place.
    fn add(&mut self, parent: u32, id: NodeId, scales: &Scales) -> usize {
        scales.graph[id].set_mark(Mark::Traced(self.nodes.len() as u32));
        self.nodes.push(id);
        self.parents.push(parent);
        self.sharers.push(0);
        self.last_links.push(None);
        self.nodes.len() - 1
    }

    fn follow(&mut self, scales: &Scales, parent: u32, child: NodeId) {
        let node = &scales.graph[child];
        if node.facts().has(scales.claim()) {
            return;
        }
        let place =
            if let Mark::Traced(place) = node.mark() { place as usize } else { self.add(parent, child, scales) };
        self.sharers[place] += u32::from(place > parent as usize);
        if scales.claim().goal == Goal::Holds {
            let previous = self.last_links[place].replace(self.links.len() as u32);
            self.links.push(Link { parent, previous });
        }
    }

    /// Proves `holds` for the nodes that lead to no tip: from them, play either ends well or stays
    /// among them for ever. This is the only way in which a cycle counts, and it needs no history.
    pub fn close(&self, scales: &Scales) {
        if scales.claim().goal != Goal::Holds {
            return;
        }
        let mut is_open = vec![false; self.nodes.len()];
        let mut pending = self.tips.clone();
        self.tips.iter().for_each(|&tip| is_open[tip as usize] = true);
        while let Some(place) = pending.pop() {
            let mut next = self.last_links[place as usize];
            while let Some(Link { parent, previous }) = next.map(|index| self.links[index as usize]) {
                if !std::mem::replace(&mut is_open[parent as usize], true) {
                    pending.push(parent);
                }
                next = previous;
            }
        }
        for (&id, _) in self.nodes.iter().zip(is_open).filter(|&(_, is_open)| !is_open) {
            scales.graph[id].learn(Facts::default().with(scales.claim()), |_| 0);
        }
    }

    /// The prover's choices that lead to the tips that get `work`, nearest first.
    pub fn expenses(&self, work: impl Iterator<Item = (u32, i64)>) -> Vec<Expense> {
        let (mut below, mut depths) = (vec![0; self.nodes.len()], vec![0; self.nodes.len()]);
        work.for_each(|(tip, work)| below[tip as usize] += work);
        for place in (1..self.nodes.len()).rev() {
            below[self.parents[place] as usize] += below[place];
        }
        for place in 1..self.nodes.len() {
            depths[place] = depths[self.parents[place] as usize] + 1;
        }
        let costly = self.choices.iter().map(|&place| place as usize).filter(|&place| below[place] >= LEAST_EXPENSE);
        let expense =
            |place: usize| Expense { node: self.nodes[place], depth: 1 + depths[place] / 2, work: below[place] as u64 };
        costly.map(expense).collect()
    }

    pub fn viewpoint(&self, place: u32) -> Viewpoint<'_> {
        Viewpoint { place, sharers: &self.sharers }
    }

    /// Weighs every node again, the furthest first, and takes the marks off.
    pub fn release(self, scales: &mut Scales) {
        for (place, &id) in self.nodes.iter().enumerate().rev() {
            scales.weigh(id, self.viewpoint(place as u32));
        }
        self.nodes.iter().for_each(|&id| scales.graph[id].set_mark(Mark::None));
    }
}
