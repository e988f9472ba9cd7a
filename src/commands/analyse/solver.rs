//! What the solver proves. It has one thread, which gives the same result on every run.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::review::Line;
use super::value::Value;
use crate::endgame::Databases;
use crate::engine::Limits;
use crate::eval::network::Network;
use crate::proof::{self, Effort, Settings};
use crate::rules::{Game, Position, Rules};
use crate::support::threads::Threads;

const MEGABYTES: usize = 256;
/// With more pieces than this beyond the databases, a brief try is in vain.
const MAX_EXTRA_PIECES: u32 = 4;
/// After more quiet plies, the 40-move rule may well come before a win.
const MAX_QUIET_PLIES: usize = 10;

/// Best play from `start`, if its value can be proved within `limits`.
pub fn solve(start: Position, databases: &Databases, limits: &Limits) -> Result<Option<Line>> {
    let (network, time) = (Network::built_in(), limits.move_time.unwrap_or(Duration::MAX));
    let settings = Settings { databases, network: &network, time, megabytes: MEGABYTES, is_value_only: true };
    let is_spent = |status: proof::Status| status.positions as u64 >= Effort::positions_within(limits);
    let solution =
        Threads::ONE.pool()?.install(|| proof::solve(&Game::new(start, Rules::STANDARD), &settings, is_spent))?;
    let value = solution.value().map(|value| Value::proven(value, start.turn()));
    Ok(value.map(|value| Line { start, moves: solution.line.played().to_vec(), value }))
}

/// The value of the last position of `game`, if it can be proved within `limits`.
pub fn settle(game: &Game, databases: &Databases, limits: &Limits) -> Result<Option<Value>> {
    let (position, began) = (game.position(), Instant::now());
    let is_in_reach = position.occupied().count() <= databases.max_pieces() + MAX_EXTRA_PIECES;
    if game.rules() != Rules::STANDARD || game.outcome().is_some() || !is_in_reach {
        return Ok(None);
    }
    let effort = Effort { positions: Effort::positions_within(limits), megabytes: MEGABYTES, threads: 1 };
    let verdict =
        proof::settle(position, databases, &effort, || limits.move_time.is_some_and(|time| began.elapsed() >= time))?;
    let value = verdict.map(|verdict| Value::proven(verdict.value, position.turn()));
    Ok(value.filter(|&value| value == Value::Draw || game.quiet_plies() <= MAX_QUIET_PLIES))
}
