//! The way from the root to a node: which positions it repeats, and the best line found below it.

use arrayvec::ArrayVec;

use super::MAX_PLY;
use crate::rules::{Game, Move, Position, QUIET_PLY_LIMIT, Square};

/// A position in the tree.
#[derive(Clone, Copy)]
pub struct Node {
    pub position: Position,
    pub key: u64,
    /// Its distance from the root.
    pub ply: usize,
    /// Plies since the last capture or move of a man.
    pub quiet_plies: usize,
    /// Where the last move ended.
    pub arrival: Square,
}

impl Node {
    pub fn root(game: &Game) -> Self {
        let position = game.position();
        let arrival = game.played().last().map_or(Square::from_index(0), |mv| mv.to());
        Self { position, key: position.key(), ply: 0, quiet_plies: game.quiet_plies().min(QUIET_PLY_LIMIT), arrival }
    }

    #[inline(always)]
    pub fn after(&self, mv: Move) -> Self {
        let position = self.position.after(mv);
        let quiet_plies = if self.position.is_reversible(mv) { self.quiet_plies + 1 } else { 0 };
        Self { position, key: position.key(), ply: self.ply + 1, quiet_plies, arrival: mv.to() }
    }

    /// Whether the 40-move rule leaves room for this many plies, whatever they are.
    #[inline(always)]
    pub fn has_room_for(&self, plies: usize) -> bool {
        self.quiet_plies + plies <= QUIET_PLY_LIMIT
    }
}

/// Why a node counts as drawn.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Draw {
    /// It repeats a node below the root. Whoever allowed that once can do no better again.
    Cycle,
    /// The rules draw it, given the moves before the root.
    History,
}

pub struct Path {
    /// The keys of the nodes from the root down, by ply.
    keys: [u64; MAX_PLY + 1],
    /// The positions of the game that can recur, the root included.
    seen: Vec<Position>,
    /// Those of them that it has had twice.
    seen_twice: Vec<Position>,
}

impl Path {
    pub fn new(game: &Game) -> Self {
        let repeatable = game.repeatable_positions();
        let recent = &repeatable[repeatable.len().saturating_sub(QUIET_PLY_LIMIT)..];
        let repeats = recent.iter().enumerate().filter(|&(index, position)| recent[..index].contains(position));
        Self {
            keys: [0; MAX_PLY + 1],
            seen: recent.to_vec(),
            seen_twice: repeats.map(|(_, &position)| position).collect(),
        }
    }

    /// Steps onto `node`, which is not the root, and tells whether it is drawn.
    #[inline(always)]
    pub fn visit(&mut self, node: &Node) -> Option<Draw> {
        self.keys[node.ply] = node.key;
        if node.quiet_plies < 4 {
            return None;
        }
        let reach = node.quiet_plies.min(node.ply - 1);
        if (2..=reach / 2).any(|moves| self.keys[node.ply - 2 * moves] == node.key) {
            return Some(Draw::Cycle);
        }
        let is_drawn = !node.has_room_for(1) || self.drawing_positions(node).contains(&node.position);
        (is_drawn && node.position.has_move()).then_some(Draw::History)
    }

    /// Whether the game has already been where `node` is.
    pub fn returns_to_game(&self, node: &Node) -> bool {
        node.quiet_plies >= node.ply && self.seen.contains(&node.position)
    }

    /// The positions that would be a third repetition if play from `node` came to them.
    #[inline(always)]
    pub fn drawing_positions(&self, node: &Node) -> &[Position] {
        if node.quiet_plies >= node.ply { &self.seen_twice } else { &[] }
    }
}

/// For each ply, the best line from the node that was searched there last.
pub struct Variations(Vec<ArrayVec<Move, MAX_PLY>>);

impl Variations {
    pub fn new() -> Self {
        Self((0..=MAX_PLY + 1).map(|_| ArrayVec::new()).collect())
    }

    pub fn from(&self, ply: usize) -> &[Move] {
        &self.0[ply]
    }

    #[inline(always)]
    pub fn clear(&mut self, ply: usize) {
        self.0[ply].clear();
    }

    /// Makes the line at `ply` the move `mv` and then the line at the next ply.
    pub fn extend(&mut self, ply: usize, mv: Move) {
        if let [line, rest, ..] = &mut self.0[ply..] {
            line.clear();
            line.push(mv);
            line.extend(rest.iter().copied());
        }
    }
}
