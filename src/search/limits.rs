//! What a caller asks of a search, and the handle that steers it from another thread.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use super::score::Score;
use crate::rules::{Game, Move};
use crate::system::Instant;

/// Plies still to search.
pub type Depth = i32;

pub const MAX_DEPTH: Depth = 100;

/// What a search is for.
#[derive(Clone, Copy, Default, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Goal {
    /// A move in a game. Under a time limit, one that the rules force gets only a part of the time.
    #[default]
    Play,
    /// A score, for which even a forced move gets its time.
    Analyse,
    /// A win in this many moves or fewer. The search ends on finding one, or on showing that there is none.
    Mate(u32),
    /// The position's value, by the solver, which knows no repetition and no 40-move rule. See [`Analysis::proven`].
    ///
    /// [`Analysis::proven`]: super::Analysis::proven
    Solve,
}

impl Goal {
    /// The plies within which the mate must come. Under `CountWins` the loser may make the last move.
    pub(crate) fn mate_plies(self) -> Option<u32> {
        if let Self::Mate(moves) = self { Some(moves.saturating_mul(2)) } else { None }
    }

    pub(crate) fn is_met_by(self, score: Score) -> bool {
        matches!(self, Self::Mate(moves) if score.wins_within(moves))
    }
}

/// When a search ends: at the first limit that it reaches. The default has none.
#[derive(Clone, Default, PartialEq, Eq, Debug)]
pub struct Limits {
    /// Plies; at least one is searched.
    pub depth: Option<u32>,
    /// Positions visited, by all threads together.
    pub nodes: Option<u64>,
    /// The time for this move.
    pub move_time: Option<Duration>,
    /// The time to take for a move on average: less for easy moves and more for hard ones.
    pub average_time: Option<Duration>,
    /// The clock of the side to move.
    pub clock: Option<Clock>,
    /// The moves to choose from. If none of them is legal, all legal moves are searched.
    pub only_moves: Vec<Move>,
}

impl Limits {
    /// These limits, with `move_time` taken as an average.
    pub(crate) fn averaged(self) -> Self {
        Self { move_time: None, average_time: self.move_time.into_iter().chain(self.average_time).min(), ..self }
    }

    /// The depth at which a search for `goal` ends, if there is one.
    pub(crate) fn max_depth(&self, goal: Goal) -> Option<Depth> {
        self.depth.into_iter().chain(goal.mate_plies()).min().map(|depth| depth.clamp(1, MAX_DEPTH as u32) as Depth)
    }

    /// The moves to choose from: none if the side to move has lost.
    pub(crate) fn root_moves(&self, game: &Game) -> Vec<Move> {
        let has_lost = game.outcome().is_some_and(|outcome| outcome.winner == Some(!game.position().turn()));
        let legal = game.legal_moves();
        let is_open = !legal.iter().any(|mv| self.only_moves.contains(mv));
        legal.into_iter().filter(|mv| !has_lost && (is_open || self.only_moves.contains(mv))).collect()
    }

    /// Whether a search is sure to end by itself.
    pub(crate) fn is_finite(&self) -> bool {
        self.depth.is_some() || self.nodes.is_some() || self.is_timed()
    }

    pub(crate) fn is_timed(&self) -> bool {
        self.move_time.is_some() || self.average_time.is_some() || self.clock.is_some()
    }
}

/// One side's clock.
#[derive(Clone, Copy, Default, PartialEq, Eq, Debug)]
pub struct Clock {
    /// The time that it shows.
    pub remaining: Duration,
    /// The time added after each move.
    pub increment: Duration,
    /// Moves, this one included, until more time is given; `None` if `remaining` is for the whole game.
    pub moves_to_go: Option<u32>,
}

/// Steers one search. Clones share their state, and a signal sent before the search starts is kept.
#[derive(Clone, Debug)]
pub struct Control(Arc<Signals>);

#[derive(Debug)]
struct Signals {
    is_stopped: AtomicBool,
    /// Unset while pondering.
    clock_start: OnceLock<Instant>,
}

impl Control {
    /// A handle whose clock starts now.
    pub fn new() -> Self {
        let control = Self::pondering();
        control.ponder_hit();
        control
    }

    /// A handle whose clock starts at `ponder_hit`; until then no time limit applies.
    pub fn pondering() -> Self {
        Self(Arc::new(Signals { is_stopped: AtomicBool::new(false), clock_start: OnceLock::new() }))
    }

    /// Ends the search as soon as it has a move.
    pub fn stop(&self) {
        self.0.is_stopped.store(true, Relaxed);
    }

    /// Starts the clock, if it has not started.
    pub fn ponder_hit(&self) {
        self.0.clock_start.get_or_init(Instant::now);
    }

    /// Whether `stop` was called.
    pub fn is_stopped(&self) -> bool {
        self.0.is_stopped.load(Relaxed)
    }

    /// Whether the clock has yet to start.
    pub fn is_pondering(&self) -> bool {
        self.0.clock_start.get().is_none()
    }

    pub(crate) fn time_on_clock(&self) -> Option<Duration> {
        self.0.clock_start.get().map(Instant::elapsed)
    }
}

impl Default for Control {
    fn default() -> Self {
        Self::new()
    }
}
