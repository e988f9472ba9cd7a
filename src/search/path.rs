//! The way from the root to a node: which positions it repeats, and the best line found below it.

use arrayvec::ArrayVec;

use crate::rules::{Game, Move, Position, QUIET_PLY_LIMIT, Square};

/// No line is followed further from the root than this.
pub const MAX_PLY: usize = 160;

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
    /// The steps since the root that were not answered by a capture, the last move included.
    pub free_steps: u8,
    follows_step: bool,
}

impl Node {
    pub fn root(game: &Game) -> Self {
        let position = game.position();
        let arrival = game.played().last().map_or(Square::from_index(0), |mv| mv.to());
        let quiet_plies = game.quiet_plies().min(QUIET_PLY_LIMIT);
        Self { position, key: position.key(), ply: 0, quiet_plies, arrival, free_steps: 0, follows_step: false }
    }

    #[inline(always)]
    pub fn after(&self, mv: Move) -> Self {
        let position = self.position.after(mv);
        let quiet_plies = if self.position.is_reversible(mv) { self.quiet_plies + 1 } else { 0 };
        let (ply, follows_step) = (self.ply + 1, !mv.is_capture());
        let free_steps = if follows_step {
            self.free_steps.saturating_add(1)
        } else {
            self.free_steps - u8::from(self.follows_step)
        };
        Self { position, key: position.key(), ply, quiet_plies, arrival: mv.to(), free_steps, follows_step }
    }

    /// Whether every move since the root can be taken back, so that the game's positions can recur.
    #[inline(always)]
    fn can_repeat_game(&self) -> bool {
        self.quiet_plies >= self.ply
    }

    /// Whether the 40-move rule leaves room for this many plies, whatever they are.
    #[inline(always)]
    pub fn has_room_for(&self, plies: usize) -> bool {
        self.quiet_plies + plies <= QUIET_PLY_LIMIT
    }
}

/// Which repetition ends a line.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Repetition {
    /// The first below the root: whoever allowed it once can do no better again.
    First,
    /// The third occurrence, as in a game. A claim about the length of a line needs this.
    Third,
}

pub struct Path {
    /// The keys of the nodes from the root down, by ply.
    keys: [u64; MAX_PLY + 1],
    pub repetition: Repetition,
    /// The positions of the game that can recur, the root included.
    seen: Vec<Position>,
    /// Those of them that it has had twice.
    seen_twice: Vec<Position>,
    /// A hash of the game's positions that bear on scores.
    history_key: u64,
}

impl Path {
    pub fn new(game: &Game, repetition: Repetition) -> Self {
        let repeatable = game.repeatable_positions();
        let seen = repeatable[repeatable.len().saturating_sub(QUIET_PLY_LIMIT)..].to_vec();
        let repeats = seen.iter().enumerate().filter(|&(index, position)| seen[..index].contains(position));
        let seen_twice: Vec<Position> = repeats.map(|(_, &position)| position).collect();
        let relevant = if repetition == Repetition::Third { &seen } else { &seen_twice };
        let history_key = relevant.iter().fold(0_u64, |sum, position| sum.wrapping_add(position.key().rotate_left(32)));
        Self { keys: [0; MAX_PLY + 1], repetition, seen, seen_twice, history_key }
    }

    /// Steps onto `node`, which is not the root, and tells whether repetition or the 40-move rule ends the line.
    #[inline(always)]
    pub fn visit(&mut self, node: &Node) -> bool {
        self.keys[node.ply] = node.key;
        if node.quiet_plies < 4 {
            return false;
        }
        let reach = node.quiet_plies.min(node.ply - 1);
        let mut cycles = (2..=reach / 2).filter(|moves| self.keys[node.ply - 2 * moves] == node.key);
        let repeats = cycles.next().is_some()
            && (self.repetition == Repetition::First || cycles.next().is_some() || self.returns_to_game(node));
        repeats
            || self.drawing_positions(node).contains(&node.position)
            || (!node.has_room_for(1) && node.position.has_move())
    }

    /// Whether the game has already been where `node` is.
    fn returns_to_game(&self, node: &Node) -> bool {
        node.can_repeat_game() && self.seen.contains(&node.position)
    }

    /// The positions that would be a third repetition if play from `node` came to them.
    #[inline(always)]
    pub fn drawing_positions(&self, node: &Node) -> &[Position] {
        if node.can_repeat_game() { &self.seen_twice } else { &[] }
    }

    /// A hash of the part of the game that the score of `node` can rest on.
    #[inline(always)]
    pub fn history_key(&self, node: &Node) -> u64 {
        if node.can_repeat_game() { self.history_key } else { 0 }
    }
}

/// The triangular PV table: for each ply, the best line from the node that was searched there last.
pub struct PvTable(Vec<ArrayVec<Move, MAX_PLY>>);

impl PvTable {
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
