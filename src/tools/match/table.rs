//! A table: two players' processes, kept running from game to game and replaced after a fault.

use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result};

use super::memory;
use super::plan::Plan;
use super::player::Player;
use super::referee::{Accounts, End, Played, Referee};
use super::side::{Round, Side, Sides};
use crate::rules::Color;

pub struct Table<'a> {
    plan: &'a Plan,
    stop: &'a AtomicBool,
    pub players: Sides<Player<'a>>,
    states: Sides<State>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Fresh,
    Used,
    /// Killed, because after a failure it might still be thinking, or about to answer an old request.
    Killed,
}

impl<'a> Table<'a> {
    pub fn new(plan: &'a Plan, stop: &'a AtomicBool) -> Result<Self> {
        let players = Sides::try_from_fn(|side| start(plan, side, stop))?;
        Ok(Self { plan, stop, players, states: Sides([State::Fresh; 2]) })
    }

    /// Fails unless `copies` more tables like this one fit in memory.
    pub fn ensure_room_for(&mut self, copies: usize) -> Result<()> {
        for side in Side::BOTH {
            // Engines claim their tables at a new game. One that fails here is judged when it plays.
            self.states[side] = State::Used;
            if self.players[side].new_game().is_err() {
                self.kill(side);
            }
        }
        memory::ensure_room_for(&self.players.0.each_ref().map(Player::process_id), copies)
    }

    /// Plays one game, or returns `None` if the match is stopped first.
    pub fn play(&mut self, round: Round, accounts: &Accounts) -> Result<Option<Played>> {
        while !self.stop.load(Ordering::Relaxed) {
            match self.attempt(round, accounts) {
                Ok(Some(played)) => {
                    if let End::Forfeit { loser, .. } = played.end {
                        self.kill(round.side(loser));
                    }
                    return Ok(Some(played));
                }
                Err(error) if !self.stop.load(Ordering::Relaxed) => return Err(error),
                Ok(None) | Err(_) => Side::BOTH.into_iter().for_each(|side| self.kill(side)),
            }
        }
        Ok(None)
    }

    pub fn close(self) {
        self.players.0.into_iter().for_each(Player::quit);
    }

    fn attempt(&mut self, round: Round, accounts: &Accounts) -> Result<Option<Played>> {
        let referee = Referee::new(self.plan, accounts, round);
        for color in [Color::Black, Color::White] {
            let side = round.side(color);
            // A process that died after its last game has done nothing wrong in this one.
            if self.states[side] == State::Used {
                match self.players[side].new_game() {
                    Ok(()) => continue,
                    Err(_) => self.kill(side),
                }
            }
            if self.states[side] == State::Killed {
                self.players[side] = start(self.plan, side, self.stop)?;
            }
            self.states[side] = State::Used;
            if let Err(failure) = self.players[side].new_game() {
                return Ok(referee.forfeit(color, failure));
            }
        }
        Ok(referee.play(&mut self.players))
    }

    fn kill(&mut self, side: Side) {
        self.players[side].kill();
        self.states[side] = State::Killed;
    }
}

fn start<'a>(plan: &Plan, side: Side, stop: &'a AtomicBool) -> Result<Player<'a>> {
    let spec = &plan.players[side];
    memory::ensure_room_for_threads()?;
    Player::start(spec, plan.rules, stop).with_context(|| format!("cannot start {side} ({})", spec.program.text))
}
