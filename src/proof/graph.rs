//! Every position that the solver has met, each once and in full, with an edge for each move.
//!
//! An edge also covers any captures after its move that leave no choice.

use std::collections::HashMap;
use std::ops::Index;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicUsize};

use anyhow::Result;
use arrayvec::ArrayVec;
use foldhash::fast::FixedState;

use super::claim::Facts;
use super::node::Node;
use crate::endgame::{Databases, Value};
use crate::rules::{Bitboard, Color, MAX_MOVES, MoveList, Position, Rules};
use crate::system::cpu::prefetch;
use crate::system::slab::Slab;

const ID_BITS: u32 = 28;
const ID_MASK: u32 = (1 << ID_BITS) - 1;
/// Room for edges, and the most slots of the index, for each node.
const WORDS_PER_NODE: usize = 2;
/// A node, its edges, its slots in the index, and its share of a strategy and of a snapshot.
const BYTES_PER_NODE: usize = size_of::<Node>() + 2 * WORDS_PER_NODE * size_of::<u32>() + 32;
/// Marks the first edge of a node that has only the edges that its facts rest on.
const PARTIAL: u32 = 1 << 31;
const FIRST_INDEX_SLOTS: usize = 1 << 16;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct NodeId(pub(super) u32);

impl NodeId {
    /// The first nodes have no position. Each stands for all the ends of lines that have its facts.
    pub const FIRST_POSITION: usize = Facts::ALL.0 as usize;

    /// Stands for all the moves that a node has no edge for. It is an end of which nothing is known.
    pub const OTHERS: Self = Self(0);

    pub fn number(self) -> usize {
        self.0 as usize
    }

    fn end(facts: Facts) -> Self {
        Self(facts.0.into())
    }

    pub fn is_end(self) -> bool {
        (self.0 as usize) < Self::FIRST_POSITION
    }
}

pub struct Graph<'a> {
    pub databases: &'a Databases,
    nodes: Slab<Node>,
    node_count: AtomicUsize,
    /// For each expanded node, the number of its edges and then the edges.
    edges: Slab<AtomicU32>,
    edge_count: AtomicUsize,
    /// An open hash table of node numbers, each under a few bits of its key.
    index: Slab<AtomicU32>,
    pins: HashMap<NodeId, NodeId, FixedState>,
}

impl<'a> Graph<'a> {
    pub fn new(databases: &'a Databases, megabytes: usize) -> Result<Self> {
        let capacity = (megabytes.max(1).saturating_mul(1 << 20) / BYTES_PER_NODE).min(ID_MASK as usize);
        let graph = Self {
            databases,
            nodes: Slab::new(capacity)?,
            node_count: NodeId::FIRST_POSITION.into(),
            edges: Slab::new(WORDS_PER_NODE * capacity)?,
            edge_count: 1.into(),
            index: Slab::new(FIRST_INDEX_SLOTS.min(WORDS_PER_NODE * capacity))?,
            pins: HashMap::default(),
        };
        for facts in Value::ALL.map(|value| Facts::of(Color::Black, value)) {
            graph[NodeId::end(facts)].learn(facts, |_| 0);
        }
        Ok(graph)
    }

    pub fn positions(&self) -> usize {
        self.node_count.load(Relaxed).min(self.nodes.len()) - NodeId::FIRST_POSITION
    }

    /// The most positions that it has room for.
    pub fn capacity(&self) -> usize {
        self.nodes.len()
    }

    pub fn ids(&self) -> impl Iterator<Item = NodeId> + use<> {
        (NodeId::FIRST_POSITION..NodeId::FIRST_POSITION + self.positions()).map(|number| NodeId(number as u32))
    }

    /// Whether one more expansion might not fit.
    pub fn is_full(&self) -> bool {
        self.node_count.load(Relaxed) + MAX_MOVES > self.nodes.len().min(self.index.len() / 4 * 3)
            || self.edge_count.load(Relaxed) + MAX_MOVES >= self.edges.len()
    }

    /// Enlarges the index for `more` nodes, as far as the memory allows.
    pub fn reserve(&mut self, more: usize) {
        let (needed, most) = (WORDS_PER_NODE * (self.positions() + more), WORDS_PER_NODE * self.nodes.len());
        if needed > self.index.len()
            && self.index.len() < most
            && let Ok(index) = Slab::new(most.min(3 * needed))
        {
            self.index = index;
            for id in self.ids() {
                let position = self[id].position();
                if position.occupied().any() {
                    let (mut slots, tag) = self.slots(&position);
                    slots.find(|slot| slot.load(Relaxed) == 0).inspect(|slot| slot.store(tag | id.0, Relaxed));
                }
            }
        }
    }

    /// The node that has the value of `position`, if there is one.
    pub fn find(&self, position: &Position) -> Option<NodeId> {
        self.next_choice(*position).map_or_else(Some, |position| self.look_up(&position, false))
    }

    /// As `find`, but adds the node if there is room.
    pub fn add(&self, position: &Position) -> Option<NodeId> {
        self.next_choice(*position).map_or_else(Some, |position| self.look_up(&position, true))
    }

    /// Where its edges lead; once the node is expanded, one for each legal move in order.
    #[inline(always)]
    pub fn edges(&self, id: NodeId) -> impl ExactSizeIterator<Item = NodeId> + Clone {
        let first = (self[id].first_edge.load(Acquire) & !PARTIAL) as usize;
        let words = &self.edges[first + 1..][..self.edges[first].load(Relaxed) as usize];
        words.iter().map(|word| NodeId(word.load(Relaxed)))
    }

    /// The child that the mover keeps to, unless it is refuted.
    pub fn pinned(&self, id: NodeId) -> Option<NodeId> {
        self.pins.get(&id).copied()
    }

    pub fn pin(&mut self, id: NodeId, child: NodeId) {
        self.pins.insert(id, child);
    }

    /// Whether every move has its edge.
    pub fn is_expanded(&self, id: NodeId) -> bool {
        (1..PARTIAL).contains(&self[id].first_edge.load(Relaxed))
    }

    /// Gives the node an edge for each of its moves. `None` if there is no room.
    pub fn expand(&self, id: NodeId) -> Option<()> {
        let position = self[id].position();
        let choices = ArrayVec::<_, MAX_MOVES>::from_iter(position.moves(Rules::STANDARD).iter().map(|&mv| {
            self.next_choice(position.after(mv)).inspect(|choice| prefetch(&self.index[self.home(choice.key())]))
        }));
        let edges =
            choices.into_iter().map(|choice| choice.map_or_else(Some, |position| self.look_up(&position, true)));
        self[id].first_edge.store(self.store(edges)?, Release);
        Some(())
    }

    /// Gives a node that has none these edges: all, or some and `NodeId::OTHERS`. `None` if there is no room.
    pub fn link(&self, id: NodeId, edges: &[NodeId]) -> Option<()> {
        let first = self.store(edges.iter().copied().map(Some))?;
        let partial = if edges.contains(&NodeId::OTHERS) { PARTIAL } else { 0 };
        self[id].first_edge.compare_exchange(0, first | partial, Release, Relaxed).ok().map(drop)
    }

    /// Returns where they lie. `None` if there is no room for them, or one is missing.
    fn store(&self, edges: impl ExactSizeIterator<Item = Option<NodeId>>) -> Option<u32> {
        let first = self.edge_count.fetch_add(edges.len() + 1, Relaxed);
        let (count, words) = self.edges.get(first..=first + edges.len())?.split_first()?;
        for (word, edge) in words.iter().zip(edges) {
            word.store(edge?.0, Relaxed);
        }
        count.store(words.len() as u32, Relaxed);
        Some(first as u32)
    }

    /// Gives the node the facts that follow from its children's. Every win is proved here, and so
    /// rests only on wins that were proved before it.
    pub fn deduce(&self, id: NodeId) {
        let (node, children) = (&self[id], self.edges(id).map(|child| &self[child]));
        if children.len() > 0 {
            node.learn(Facts::before(node.turn(), children.clone().map(Node::facts)), |win| {
                let ranks = children.clone().filter(|child| child.facts().has(win)).map(Node::rank);
                1 + if win.side == node.turn() { ranks.min() } else { ranks.max() }.unwrap_or(0)
            });
        }
    }

    /// Plays any captures that leave no choice. The error is the end of the line, if that comes first.
    pub fn next_choice(&self, mut position: Position) -> Result<Position, NodeId> {
        loop {
            let is_small = position.occupied().count() <= self.databases.max_pieces();
            let value = if position.has_move() { None } else { Some(Value::Loss) };
            if let Some(value) = value.or_else(|| is_small.then(|| self.databases.probe(&position))?) {
                return Err(NodeId::end(Facts::of(position.turn(), value)));
            }
            let captures = if position.has_capture() { position.moves(Rules::STANDARD) } else { MoveList::new() };
            let [only] = captures[..] else { return Ok(position) };
            position = position.after(only);
        }
    }

    pub fn look_up(&self, position: &Position, may_add: bool) -> Option<NodeId> {
        let (slots, tag) = self.slots(position);
        let mut fresh = None;
        for slot in slots {
            let mut word = slot.load(Acquire);
            if word == 0 {
                let id = fresh.or_else(|| may_add.then(|| self.allocate(position))?)?;
                match slot.compare_exchange(0, tag | id.0, AcqRel, Acquire) {
                    Ok(_) => return Some(id),
                    Err(other) => (word, fresh) = (other, Some(id)),
                }
            }
            let id = NodeId(word & ID_MASK);
            if word & !ID_MASK == tag && self[id].position() == *position {
                // Another thread may have added it first, and `reserve` must not index a twin.
                let nothing = Position::from_mover(Color::Black, Bitboard::EMPTY, Bitboard::EMPTY, Bitboard::EMPTY);
                fresh.inspect(|&twin| self[twin].set_position(&nothing));
                return Some(id);
            }
        }
        None
    }

    fn allocate(&self, position: &Position) -> Option<NodeId> {
        let number = self.node_count.fetch_add(1, Relaxed);
        self.nodes.get(number)?.set_position(position);
        Some(NodeId(number as u32))
    }

    /// The slots in which `position` may be, and its tag.
    fn slots(&self, position: &Position) -> (impl Iterator<Item = &AtomicU32>, u32) {
        let key = position.key();
        let (before, from_home) = self.index.split_at(self.home(key));
        (from_home.iter().chain(before), (key as u32) << ID_BITS)
    }

    fn home(&self, key: u64) -> usize {
        ((u128::from(key) * self.index.len() as u128) >> u64::BITS) as usize
    }
}

impl Index<NodeId> for Graph<'_> {
    type Output = Node;

    #[inline(always)]
    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id.0 as usize]
    }
}
