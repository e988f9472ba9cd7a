//! Playing one game, with processes from the pool.

pub mod account;
pub mod arbiter;
pub mod pool;

use std::iter;

use anyhow::Result;

use super::plan::Plan;
use super::player::log::Log;
use super::schedule::{COLORS, Round};
use crate::support::signals::is_interrupted;
use arbiter::{Accounts, End, Played, Referee};
use pool::Pool;

/// Plays one game, or returns `None` if the match is stopped first.
pub fn play(plan: &Plan, pool: &Pool, accounts: &Accounts, log: &Log, round: Round) -> Result<Option<Played>> {
    let attempts = iter::from_fn(|| (!is_interrupted()).then(|| attempt(plan, pool, accounts, log, round)));
    attempts.into_iter().find_map(Result::transpose).transpose()
}

/// `None` if the game is interrupted.
fn attempt(plan: &Plan, pool: &Pool, accounts: &Accounts, log: &Log, round: Round) -> Result<Option<Played>> {
    let (referee, mut players) = (Referee::new(plan, accounts, round), Vec::new());
    for color in COLORS {
        match pool.take(plan.schedule.player(round, color))? {
            Ok(player) => players.push(player),
            Err(failure) => {
                players.into_iter().for_each(|player| pool.give_back(player));
                return Ok(referee.forfeit(color, failure));
            }
        }
    }
    let [black, white] = [0, 1].map(|seat| &players[seat].process.label);
    log.write(format_args!("game {round}: {black} has Black, {white} White"));
    let played = referee.play(&mut players);
    // After a failure a process is killed, since it might still be thinking, or about to answer an old request.
    for (player, color) in players.into_iter().zip(COLORS) {
        if played.as_ref().is_some_and(|it| !matches!(it.end, End::Forfeit { loser, .. } if loser == color)) {
            pool.give_back(player);
        }
    }
    Ok(played)
}
