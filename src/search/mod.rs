//! Choosing a move: the full search, and the textbook algorithms that it grew from.

mod analysis;
mod budget;
mod deepening;
mod endings;
mod limits;
mod memory;
mod node;
mod ordering;
mod path;
mod pruning;
mod quiescence;
mod report;
mod root;
mod score;
mod searcher;
mod table;
pub mod textbook;
mod tuning;
mod worker;

use std::time::Duration;

pub use analysis::{Analysis, Variation};
pub use limits::{Clock, Control, Goal, Limits};
pub use report::{Line, Report};
pub use score::{Bound, Score, Window};
pub use searcher::Searcher;
pub use tuning::Tuning;

use crate::endgame::Databases;
use crate::eval::Evaluation;
use crate::rules::{Game, Move};

/// Plies still to search.
type Depth = i32;

const MAX_DEPTH: Depth = 100;
/// No line is followed further from the root than this.
const MAX_PLY: usize = 160;

/// How to search, as opposed to how long.
#[derive(Clone, Copy)]
pub struct Settings<'a> {
    pub goal: Goal,
    pub evaluation: Evaluation<'a>,
    pub databases: &'a Databases,
    /// The most pieces of a position that is looked up.
    pub database_pieces: u32,
    pub threads: usize,
    /// How many of the best moves get an exact score and a line.
    pub lines: usize,
    /// The time that a move loses on its way to the clock.
    pub move_overhead: Duration,
    pub tuning: Tuning,
}

impl<'a> Settings<'a> {
    /// One thread and one line, with every database that there is.
    pub fn new(evaluation: Evaluation<'a>, databases: &'a Databases) -> Self {
        Self {
            goal: Goal::Play,
            evaluation,
            databases,
            database_pieces: databases.max_pieces(),
            threads: 1,
            lines: 1,
            move_overhead: Duration::ZERO,
            tuning: Tuning::BEST,
        }
    }
}

/// The moves to choose from: none if the side to move has lost.
fn root_moves(game: &Game, limits: &Limits) -> Vec<Move> {
    if game.outcome().is_some_and(|outcome| outcome.winner == Some(!game.position().turn())) {
        return Vec::new();
    }
    let mut moves = game.legal_moves().to_vec();
    if moves.iter().any(|mv| limits.only_moves.contains(mv)) {
        moves.retain(|mv| limits.only_moves.contains(mv));
    }
    moves
}

fn depth_limit(limits: &Limits) -> Option<Depth> {
    limits.depth.map(|depth| depth.clamp(1, MAX_DEPTH as u32) as Depth)
}
