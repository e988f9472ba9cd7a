//! Move ordering: the table's move, then captures by their gain, then steps by the network's
//! policy prior and by the history heuristic.

use arrayvec::ArrayVec;

use crate::eval::network::{STEP_SLOTS, step_slot};
use crate::rules::{MAX_MOVES, Move, Position};
use crate::search::path::Node;

const HISTORY_LIMIT: i32 = 8192;
const MAX_PUT_OFF: usize = 8;

/// The history heuristic: how often steps have caused a cutoff.
#[derive(Clone)]
pub struct History {
    /// By side, then by step.
    butterfly: [[i16; STEP_SLOTS]; 2],
    /// Countermove history: by where the opponent's last move ended, then as `butterfly`.
    countermove: [[[i16; STEP_SLOTS]; 2]; 32],
}

impl History {
    pub const EMPTY: Self = Self { butterfly: [[0; STEP_SLOTS]; 2], countermove: [[[0; STEP_SLOTS]; 2]; 32] };

    #[inline(always)]
    pub fn merit(&self, node: &Node, step: Move) -> i32 {
        let turn = node.position.turn();
        let slot = step_slot(turn, step);
        i32::from(self.butterfly[turn as usize][slot])
            + i32::from(self.countermove[node.arrival.index()][turn as usize][slot])
    }

    /// Moves the merit of `step` by `bonus`, less as it nears the limit, so that old results fade.
    #[inline(always)]
    pub fn reward(&mut self, node: &Node, step: Move, bonus: i32) {
        let turn = node.position.turn();
        let slot = step_slot(turn, step);
        let bonus = bonus.clamp(-HISTORY_LIMIT / 4, HISTORY_LIMIT / 4);
        for merit in
            [&mut self.butterfly[turn as usize][slot], &mut self.countermove[node.arrival.index()][turn as usize][slot]]
        {
            *merit += (bonus - i32::from(*merit) * bonus.abs() / HISTORY_LIMIT) as i16;
        }
    }
}

/// No step is more promising than this, and every capture is.
const CAPTURE_PROMISE: i32 = 1 << 20;

#[inline(always)]
pub fn capture_promise(position: &Position, capture: Move) -> i32 {
    CAPTURE_PROMISE + (2 * capture.captured().count() + (capture.captured() & position.kings()).count()) as i32
}

/// A move that is up for search.
#[derive(Clone, Copy)]
pub struct Candidate {
    /// Its place in the list of legal moves.
    pub index: u8,
    /// How much less promising it is than the most promising move, in the unit of priors.
    pub shortfall: i32,
}

/// Hands out a node's moves, best first. It sorts as it goes, since most nodes need only one.
#[derive(Clone)]
pub struct MovePicker {
    /// A move's promise above its index, so that one comparison orders both.
    ranks: ArrayVec<i32, MAX_MOVES>,
    best_promise: i32,
    /// These come after all others.
    put_off: ArrayVec<Candidate, MAX_PUT_OFF>,
}

impl MovePicker {
    #[inline(always)]
    pub fn new() -> Self {
        Self { ranks: ArrayVec::new(), best_promise: -2 * CAPTURE_PROMISE, put_off: ArrayVec::new() }
    }

    /// Adds the next legal move.
    #[inline(always)]
    pub fn push(&mut self, promise: i32) {
        let promise = promise.clamp(-2 * CAPTURE_PROMISE, 2 * CAPTURE_PROMISE);
        self.best_promise = self.best_promise.max(promise);
        self.ranks.push(promise << 8 | self.ranks.len() as i32);
    }

    /// Puts the move at `index`, if there is one, before all others.
    #[inline(always)]
    pub fn prefer(&mut self, index: u8) {
        if let Some(rank) = self.ranks.get_mut(usize::from(index)) {
            *rank = (3 * CAPTURE_PROMISE) << 8 | i32::from(index);
        }
    }

    /// Takes `candidate` back, to hand it out later, unless no other move is left to come before it.
    #[inline(always)]
    pub fn put_off(&mut self, candidate: Candidate) -> bool {
        !self.ranks.is_empty() && self.put_off.try_push(candidate).is_ok()
    }

    /// Drops the moves that have not been handed out yet.
    #[inline(always)]
    pub fn skip_rest(&mut self) {
        self.ranks.clear();
    }
}

impl Iterator for MovePicker {
    type Item = Candidate;

    #[inline(always)]
    fn next(&mut self) -> Option<Candidate> {
        let Some(mut best) = self.ranks.pop() else { return self.put_off.pop() };
        for rank in &mut self.ranks {
            (best, *rank) = (best.max(*rank), best.min(*rank));
        }
        Some(Candidate { index: best as u8, shortfall: (self.best_promise - (best >> 8)).max(0) })
    }
}
