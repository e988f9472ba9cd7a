//! Playing one game after another, with processes from the pool.

use anyhow::Result;

use super::arbiter::{Accounts, End, Played, Referee};
use super::log::Log;
use super::plan::Plan;
use super::pool::Pool;
use super::record::COLORS;
use super::schedule::Round;
use crate::support::signals::is_interrupted;

/// What all games in progress share.
pub struct Worker<'a, 'b> {
    pub plan: &'a Plan,
    pub pool: &'b Pool<'a>,
    pub accounts: &'b Accounts,
    pub log: &'b Log,
}

impl Worker<'_, '_> {
    /// Plays one game, or returns `None` if the match is stopped first.
    pub fn play(&self, round: Round) -> Result<Option<Played>> {
        while !is_interrupted() {
            if let Some(played) = self.attempt(round)? {
                return Ok(Some(played));
            }
        }
        Ok(None)
    }

    /// `None` if the game is interrupted.
    fn attempt(&self, round: Round) -> Result<Option<Played>> {
        let (referee, mut players) = (Referee::new(self.plan, self.accounts, round), Vec::new());
        for color in COLORS {
            match self.pool.take(self.plan.schedule.player(round, color))? {
                Ok(player) => players.push(player),
                Err(failure) => {
                    players.into_iter().for_each(|player| self.pool.give_back(player));
                    return Ok(referee.forfeit(color, failure));
                }
            }
        }
        self.log.write(format_args!("game {round}: {} has Black, {} White", players[0].label(), players[1].label()));
        let played = referee.play(&mut players);
        // After a failure a process is killed, since it might still be thinking, or about to answer an old request.
        for (player, color) in players.into_iter().zip(COLORS) {
            if played.as_ref().is_some_and(|it| !matches!(it.end, End::Forfeit { loser, .. } if loser == color)) {
                self.pool.give_back(player);
            }
        }
        Ok(played)
    }
}
