//! The cost of a node from those of its children: the cheapest where the prover moves, and the sum elsewhere.

use super::claim::{Claim, Goal};
use super::cost_network::CostNetwork;
use super::graph::{Graph, NodeId};
use super::guess::Guesser;
use super::node::{Cost, MAX_COST, Mark, Node};
use super::shortcut;
use crate::eval::network::Network;
use crate::rules::Position;

/// A score means nothing while there is a capture, so this many choices of capture are played out first.
const CAPTURE_CHOICES: u32 = 4;
/// What a cost is multiplied by along an edge that may close a cycle in a win.
const CYCLE_FACTOR: Cost = 2.0;
/// What the sum over the opponent's moves is multiplied by, so that a short proof is preferred.
const DEPTH_FACTOR: Cost = 1.3;

/// From where in a strategy a node is weighed.
#[derive(Clone, Copy)]
pub struct Viewpoint<'a> {
    /// The node's place, or that of the last node on the way to it that has one.
    pub place: u32,
    /// By place, how many edges lead there from earlier places. Empty unless the node's own are among them.
    pub sharers: &'a [u32],
}

pub struct Weight {
    pub cost: Cost,
    /// The child to work on: the prover's cheapest, or the opponent's dearest.
    pub next: Option<Branch>,
    /// The cost of the runner-up's edge.
    pub rival: Cost,
}

#[derive(Clone, Copy)]
pub struct Branch {
    pub child: NodeId,
    pub cost: Cost,
    /// What the child's own cost was multiplied by.
    pub factor: Cost,
    /// Whether the child belongs to an earlier part of the strategy, and is worked on from there.
    pub goes_back: bool,
}

/// One thread's means of weighing nodes for one claim.
pub struct Scales<'a> {
    pub graph: &'a Graph<'a>,
    pub guesser: Guesser<'a>,
}

impl<'a> Scales<'a> {
    pub fn new(graph: &'a Graph<'a>, network: &'a Network, claim: Claim) -> Self {
        Self { graph, guesser: Guesser::new(network, CostNetwork::built_in(), claim, graph.databases.max_pieces()) }
    }

    pub fn claim(&self) -> Claim {
        self.guesser.claim
    }

    /// Gives the node its edges, unless it has them. False if there is no room.
    pub fn expand(&self, id: NodeId) -> bool {
        self.graph.is_expanded(id) || (!self.graph.is_full() && self.graph.expand(id).is_some())
    }

    /// The node's cost as it was last weighed, or else a first guess.
    #[inline(always)]
    pub fn cost(&mut self, id: NodeId) -> Cost {
        self.graph[id].cost(self.claim()).unwrap_or_else(|| self.guess(id, CAPTURE_CHOICES))
    }

    /// Brings the node's facts and cost up to date with its children's.
    pub fn weigh(&mut self, id: NodeId, viewpoint: Viewpoint) -> Weight {
        let (graph, node) = (self.graph, &self.graph[id]);
        graph.deduce(id);
        if node.facts().answer(self.claim()).is_some() || !graph.is_expanded(id) {
            return Weight { cost: self.cost(id), next: None, rival: 0.0 };
        }
        let is_provers = node.turn() == self.claim().side;
        let mut weight = Weight { cost: 0.0, next: None, rival: if is_provers { Cost::INFINITY } else { 0.0 } };
        let pinned = is_provers.then(|| graph.pinned(id)).flatten().filter(|&child| self.cost(child).is_finite());
        let mut has_end = false;
        for child in graph.edges(id) {
            let cost = self.cost(child);
            has_end |= cost == if is_provers { 0.0 } else { Cost::INFINITY };
            let (share, goes_back) = self.share(node, &graph[child], viewpoint);
            let factor = if is_provers { share } else { share * DEPTH_FACTOR };
            let cost = match cost > 0.0 && cost.is_finite() {
                true if pinned.is_some_and(|pinned| pinned != child) => MAX_COST,
                true => cost * factor,
                false => cost,
            };
            let branch = Branch { child, cost, factor, goes_back };
            weight.cost += cost;
            if is_provers || !goes_back {
                let precedes = |cost: Cost, other: Cost| if is_provers { cost < other } else { cost > other };
                let is_best = weight.next.is_none_or(|best| precedes(cost, best.cost));
                let other = if is_best { weight.next.replace(branch) } else { Some(branch) };
                weight.rival =
                    other.map(|other| other.cost).filter(|&cost| precedes(cost, weight.rival)).unwrap_or(weight.rival);
            }
        }
        if let Some(best) = weight.next.filter(|_| is_provers) {
            weight.cost = best.cost;
        }
        if has_end || weight.cost == 0.0 || weight.cost.is_infinite() {
            // A first guess can settle a child by its captures.
            graph.deduce(id);
        }
        node.set_cost(self.claim(), weight.cost);
        weight
    }

    /// How much of the child's cost falls on `parent`, and whether the edge goes back.
    ///
    /// Work that the strategy needs anyway is free, or is shared among those who need it. But a cycle
    /// proves no win, so an edge that could be part of one makes it dearer with every turn.
    #[inline(always)]
    fn share(&self, parent: &Node, child: &Node, viewpoint: Viewpoint) -> (Cost, bool) {
        let later_place = match child.mark() {
            Mark::None => return (1.0, false),
            Mark::OnPath => None,
            Mark::Traced(place) => Some(place).filter(|&place| place > viewpoint.place),
        };
        if self.claim().goal == Goal::Wins && is_reversible(&parent.position(), &child.position()) {
            return if later_place.is_some() { (1.0, false) } else { (CYCLE_FACTOR, true) };
        }
        let sharers = later_place.and_then(|place| viewpoint.sharers.get(place as usize));
        sharers.map_or((0.0, true), |&sharers| (1.0 / sharers as Cost, false))
    }

    fn guess(&mut self, id: NodeId, capture_choices: u32) -> Cost {
        let (graph, node) = (self.graph, &self.graph[id]);
        let position = node.position();
        if shortcut::prove(graph, id, self.claim()) {
            return 0.0;
        }
        if capture_choices > 0 && position.has_capture() {
            self.expand(id);
            graph.deduce(id);
            for child in graph.edges(id) {
                if node.cost(self.claim()).is_none() && graph[child].cost(self.claim()).is_none() {
                    self.guess(child, capture_choices - 1);
                }
            }
        }
        if position.has_capture() && capture_choices > 0 && graph.is_expanded(id) {
            self.weigh(id, Viewpoint { place: u32::MAX, sharers: &[] });
        } else {
            node.set_cost(self.claim(), self.guesser.cost(&position));
        }
        self.cost(id)
    }
}

fn is_reversible(before: &Position, after: &Position) -> bool {
    let men = |position: &Position| position.occupied() & !position.kings();
    men(before) == men(after) && before.kings().count() == after.kings().count()
}
