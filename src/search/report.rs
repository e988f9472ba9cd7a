//! What a search has found, without the bounds of its scores.

use std::time::Duration;

use super::score::Score;
use crate::rules::Move;

/// A move with the play that is expected to follow.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Line {
    /// For the side that plays the first move.
    pub score: Score,
    /// At least one.
    pub moves: Vec<Move>,
}

/// The state of a search after an iteration, or at its end.
#[derive(Clone, Default, PartialEq, Eq, Debug)]
pub struct Report {
    /// The nominal depth in plies.
    pub depth: u32,
    /// The length of the longest line that was followed.
    pub selective_depth: u32,
    /// Best first, up to `MultiPV` of them. Empty if the side to move has lost.
    pub lines: Vec<Line>,
    /// Positions visited.
    pub nodes: u64,
    /// The time since the search began.
    pub elapsed: Duration,
    /// Thousandths of the table that this search has filled.
    pub hash_full: u32,
    /// Positions found in an endgame database.
    pub database_hits: u64,
}

impl Report {
    /// The move to play.
    pub fn best_move(&self) -> Option<Move> {
        self.lines.first()?.moves.first().copied()
    }

    /// The reply that is expected.
    pub fn ponder_move(&self) -> Option<Move> {
        self.lines.first()?.moves.get(1).copied()
    }

    /// The speed of the search.
    pub fn nodes_per_second(&self) -> u64 {
        nodes_per_second(self.nodes, self.elapsed)
    }
}

pub fn nodes_per_second(nodes: u64, elapsed: Duration) -> u64 {
    (u128::from(nodes) * 1_000_000 / elapsed.as_micros().max(1)) as u64
}
