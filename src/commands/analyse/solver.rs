//! The solver's answer to a problem.

use std::time::Duration;

use anyhow::Result;

use super::effort::Effort;
use super::review::Line;
use super::value::Value;
use crate::endgame::{self, Databases};
use crate::eval::network::Network;
use crate::proof::{self, Settings};
use crate::rules::{Game, Position, Rules};
use crate::support::threads::Threads;

const MEGABYTES: usize = 256;

/// Best play from `start`, if its value can be proved with this effort.
pub fn solve(start: Position, databases: &Databases, effort: Effort) -> Result<Option<Line>> {
    let limits = effort.limits(true);
    // About as many as a search of that depth visits.
    let most_positions = limits.depth.map_or(usize::MAX, |depth| 2_usize.saturating_pow(7 + depth / 2));
    let (network, time) = (Network::built_in(), limits.move_time.unwrap_or(Duration::MAX));
    let settings = Settings { databases, network: &network, time, megabytes: MEGABYTES, is_value_only: true };
    // Other problems have the other threads, and one alone gives the same result on every run.
    let solution = Threads::ONE.pool()?.install(|| {
        proof::solve(&Game::new(start, Rules::STANDARD), &settings, |status| status.positions >= most_positions)
    })?;
    let value = solution.value().map(|value| match value {
        endgame::Value::Win => Value::Win(start.turn(), None),
        endgame::Value::Draw => Value::Draw,
        endgame::Value::Loss => Value::Win(!start.turn(), None),
    });
    Ok(value.map(|value| Line { start, moves: solution.line.played().to_vec(), value }))
}
