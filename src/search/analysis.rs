//! What a search has found, and how far each score may be trusted.

use std::time::Duration;

use super::score::{Bound, Score};
use crate::endgame::Value;
use crate::eval::chances::Chances;
use crate::rules::{Move, Position};

/// A move, its score, and the play that is expected to follow.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Variation {
    /// For the side that plays the first move. A mate comes in at most that many moves, whatever the bound.
    pub score: Score,
    /// An exact mate has its whole line in `moves`.
    pub bound: Bound,
    /// Whether the databases or the solver show that the first move draws. The score is then zero.
    pub is_proven_draw: bool,
    /// Whether that is so only because the 40-move rule or a repetition comes before a win.
    pub is_win_too_late: bool,
    /// At least one.
    pub moves: Vec<Move>,
}

impl Variation {
    /// The chances of the side that plays the first move, in `position`.
    pub fn chances(&self, position: &Position) -> Chances {
        if self.is_proven_draw { Chances::DRAW } else { Chances::new(self.score.centi(), position) }
    }

    /// Whether its result is known, and no opinion: a forced end, or the word of the databases or the solver.
    pub fn is_proven(&self) -> bool {
        let doubt = if self.score > Score::ZERO { Bound::Upper } else { Bound::Lower };
        self.is_proven_draw || (self.score.is_proven() && self.bound != doubt)
    }

    pub(crate) fn new(score: Score, bound: Bound, moves: Vec<Move>) -> Self {
        Self { score, bound, is_proven_draw: false, is_win_too_late: false, moves }
    }
}

/// The state of a search after an iteration, or at its end.
#[derive(Clone, Default, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Analysis {
    /// The nominal depth in plies.
    pub depth: u32,
    /// The length of the longest line that was followed.
    pub selective_depth: u32,
    /// Best first, up to `MultiPV` of them. Empty if the side to move has lost.
    pub lines: Vec<Variation>,
    /// Positions visited.
    pub nodes: u64,
    /// The time since the search began.
    pub elapsed: Duration,
    /// Thousandths of the table that this search has filled.
    pub hash_full: u32,
    /// Positions found in an endgame database.
    pub database_hits: u64,
    /// Whether the search has shown that the mate that it was asked for does not exist.
    pub is_mate_refuted: bool,
    /// The value for the side to move, if the solver was asked and has settled it. The best line keeps it.
    pub proven: Option<Value>,
    /// Whether the line is the opening book's, with no search. `depth` is then its length.
    pub is_from_book: bool,
}

impl Analysis {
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
        (u128::from(self.nodes) * 1_000_000 / self.elapsed.as_micros().max(1)) as u64
    }
}
