//! How to search, as opposed to how long.

use std::time::Duration;

use super::contempt::Contempt;
use super::limits::{Control, Goal, Limits};
use super::tuning::Tuning;
use crate::endgame::Databases;
use crate::eval::Evaluation;
use crate::rules::{Game, Rules};

#[derive(Clone, Copy)]
pub struct Settings<'a> {
    pub goal: Goal,
    pub evaluation: Evaluation<'a>,
    pub databases: &'a Databases,
    /// The most pieces of a position that is looked up.
    pub database_pieces: u32,
    /// The most positions to visit for the plies to conversion. They do not count as nodes.
    pub conversion_effort: u64,
    pub threads: usize,
    /// How many of the best moves get an exact score and a line.
    pub lines: usize,
    /// The time that a move loses on its way to the clock.
    pub move_overhead: Duration,
    pub tuning: Tuning,
    pub contempt: Contempt,
    /// Whether every move is searched to the full depth: no pruning but alpha-beta, and no reductions.
    pub is_exhaustive: bool,
}

impl<'a> Settings<'a> {
    /// One thread and one line, with every database that there is.
    pub fn new(evaluation: Evaluation<'a>, databases: &'a Databases) -> Self {
        Self {
            goal: Goal::Play,
            evaluation,
            databases,
            database_pieces: databases.max_pieces(),
            conversion_effort: u64::MAX,
            threads: 1,
            lines: 1,
            move_overhead: Duration::ZERO,
            tuning: Tuning::BEST,
            contempt: Contempt::NONE,
            is_exhaustive: false,
        }
    }

    /// The most pieces of a position of `game` that is looked up. The databases know only the standard rules.
    pub(super) fn usable_pieces(&self, game: &Game) -> u32 {
        if game.rules() == Rules::STANDARD { self.database_pieces.min(self.databases.max_pieces()) } else { 0 }
    }
}

/// All that one search is given.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub game: &'a Game,
    pub settings: Settings<'a>,
    pub limits: &'a Limits,
    pub control: &'a Control,
}
