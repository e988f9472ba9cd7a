//! The engine's options in the form that searches use.

use std::sync::Arc;
use std::time::Duration;

use super::level::Handicap;
use crate::endgame::Databases;
use crate::eval::Evaluation;
use crate::eval::network::Network;
use crate::rules::Rules;
use crate::search::Searcher;
use crate::search::textbook::Algorithm;

pub const DEFAULT_HASH_MEGABYTES: usize = 64;
pub const DEFAULT_OVERHEAD_MILLISECONDS: u64 = 40;
/// As a limit on pieces, more than any database has.
pub const ALL_DATABASES: u32 = 8;

pub struct Config {
    pub searcher: Searcher,
    pub knowledge: Knowledge,
    pub rules: Rules,
    pub threads: usize,
    pub lines: usize,
    pub move_overhead: Duration,
    pub is_move_time_average: bool,
    pub database_pieces: u32,
    /// `None` for the full search.
    pub textbook: Option<Algorithm>,
    /// `None` for full strength.
    pub handicap: Option<Handicap>,
    pub seed: u64,
}

impl Config {
    pub fn new() -> Self {
        Self {
            searcher: Searcher::deferred(DEFAULT_HASH_MEGABYTES),
            knowledge: Knowledge { eval: Eval::Network, network: Network::built_in(), databases: Databases::default() },
            rules: Rules::STANDARD,
            threads: 1,
            lines: 1,
            move_overhead: Duration::from_millis(DEFAULT_OVERHEAD_MILLISECONDS),
            is_move_time_average: false,
            database_pieces: ALL_DATABASES,
            textbook: None,
            handicap: None,
            seed: 0,
        }
    }

    /// For changing what scores are made of, after which the remembered ones no longer hold.
    pub fn relearn(&mut self) -> &mut Knowledge {
        self.searcher.clear();
        &mut self.knowledge
    }
}

#[derive(Clone, Copy)]
pub enum Eval {
    Network,
    Material,
    Advance,
}

/// What positions are judged by.
pub struct Knowledge {
    pub eval: Eval,
    pub network: Arc<Network>,
    pub databases: Databases,
}

impl Knowledge {
    pub fn evaluation(&self) -> Evaluation<'_> {
        match self.eval {
            Eval::Network => Evaluation::Network(&self.network),
            Eval::Material => Evaluation::Material,
            Eval::Advance => Evaluation::Advance,
        }
    }
}
