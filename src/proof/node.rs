//! One position of the graph, in 32 bytes that all threads may read and write.
//!
//! Facts are evidence: they only grow, and never depend on the path to the position. Costs and
//! marks only order the work, so a race on them can waste time but cannot falsify anything.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU16, AtomicU32};

use super::claim::{Claim, Facts, Goal};
use crate::rules::{Bitboard, Color, Position};
use crate::system::slab::Atomics;

const WHITE_TO_MOVE: u32 = 1 << 4;
const RANK_SHIFT: u32 = 5;

/// The estimated work that is left to prove a claim.
pub type Cost = f32;

/// Costs saturate here, so that only a refuted claim has an infinite one.
pub const MAX_COST: Cost = 1e36;
/// Stands for no work at all, since zero bits mean that there is no estimate.
pub const MIN_COST: Cost = 1e-30;

/// A cost as a node holds it.
#[inline(always)]
pub fn estimate(cost: Cost) -> u16 {
    (cost.clamp(MIN_COST, MAX_COST).to_bits() >> 16) as u16
}

#[repr(align(32))]
pub struct Node {
    /// The mover's pieces, the other side's, and the kings.
    pieces: [AtomicU32; 3],
    /// The facts, the side to move and the rank.
    state: AtomicU32,
    /// Where the graph keeps its edges; zero until it is expanded.
    pub first_edge: AtomicU32,
    mark: AtomicU32,
    /// By claim, the upper half of a `Cost`.
    costs: [AtomicU16; 4],
}

// SAFETY: every field is an atomic integer, and they fill the 32 bytes.
unsafe impl Atomics for Node {}

/// A node's part in the round that is under way.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    None,
    /// It has this place in the strategy.
    Traced(u32),
    /// It is not in the strategy, but a thread is searching below it.
    OnPath,
}

impl Node {
    /// For a node that no other thread can reach yet.
    pub fn set_position(&self, position: &Position) {
        for (word, squares) in self.pieces.iter().zip([position.own(), position.opponent(), position.kings()]) {
            word.store(squares.0, Relaxed);
        }
        self.state.store(if position.turn() == Color::White { WHITE_TO_MOVE } else { 0 }, Relaxed);
    }

    #[inline(always)]
    pub fn position(&self) -> Position {
        let squares = |index: usize| Bitboard(self.pieces[index].load(Relaxed));
        Position::from_mover(self.turn(), squares(0), squares(1), squares(2))
    }

    #[inline(always)]
    pub fn turn(&self) -> Color {
        if self.state.load(Relaxed) & WHITE_TO_MOVE == 0 { Color::Black } else { Color::White }
    }

    #[inline(always)]
    pub fn facts(&self) -> Facts {
        Facts(self.state.load(Acquire) as u8 & Facts::ALL.0)
    }

    /// Of a won position, how many choices the winner's proof may take to its end. It is zero until
    /// the win is proved and then never changes, so a line along which it falls has no cycle.
    pub fn rank(&self) -> u32 {
        self.state.load(Acquire) >> RANK_SHIFT
    }

    /// Adds `facts`. `rank` is asked for if they are the first to show a win.
    pub fn learn(&self, facts: Facts, rank: impl Fn(Claim) -> u32) {
        let add = |state: u32| {
            let news = Facts(facts.0 & !(state as u8));
            let win = Claim::ALL.into_iter().find(|&claim| claim.goal == Goal::Wins && news.has(claim));
            (news.0 != 0).then(|| state | u32::from(news.0) | win.map_or(0, &rank) << RANK_SHIFT)
        };
        // An error only means that nothing was new.
        self.state.fetch_update(Release, Acquire, add).ok();
    }

    pub fn set_estimates(&self, estimates: [u16; 4]) {
        self.costs.iter().zip(estimates).for_each(|(cost, bits)| cost.store(bits, Relaxed));
    }

    /// Zero if `claim` is proved, infinite if it is refuted, and `None` if it has no estimate yet.
    #[inline(always)]
    pub fn cost(&self, claim: Claim) -> Option<Cost> {
        match (self.facts().answer(claim), self.costs[claim.index()].load(Relaxed)) {
            (Some(true), _) => Some(0.0),
            (Some(false), _) => Some(Cost::INFINITY),
            (None, 0) => None,
            (None, bits) => Some(Cost::from_bits(u32::from(bits) << 16)),
        }
    }

    #[inline(always)]
    pub fn set_cost(&self, claim: Claim, cost: Cost) {
        self.costs[claim.index()].store(estimate(cost), Relaxed);
    }

    #[inline(always)]
    pub fn mark(&self) -> Mark {
        match self.mark.load(Relaxed) {
            0 => Mark::None,
            1 => Mark::OnPath,
            bits => Mark::Traced(bits - 2),
        }
    }

    pub fn set_mark(&self, mark: Mark) {
        let bits = match mark {
            Mark::None => 0,
            Mark::OnPath => 1,
            Mark::Traced(place) => place + 2,
        };
        self.mark.store(bits, Relaxed);
    }
}
