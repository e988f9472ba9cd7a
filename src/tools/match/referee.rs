//! One game between two running players.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::account::Account;
use super::adjudication::Ruling;
use super::limit::{Allowance, Limit, TimeControl};
use super::plan::Plan;
use super::player::{Failure, Fault, Player, Thought};
use super::side::{Round, Side, Sides};
use crate::notation::MoveText;
use crate::rules::{Color, Game, Outcome};

/// Under `--movetime` a move may take this many times the request before the timeout starts to run.
const OVERSHOOT: u32 = 5;

/// The account of each side that plays under `--movetime`, shared by all games.
pub type Accounts = Sides<Option<Mutex<Account>>>;

/// A finished game.
pub struct Played {
    pub round: Round,
    /// The opening's moves come first.
    pub game: Game,
    /// One for each move after the opening.
    pub thoughts: Vec<Thought>,
    pub end: End,
}

pub enum End {
    Rules(Outcome),
    Adjudicated { winner: Option<Color> },
    Forfeit { loser: Color, fault: Fault, details: String },
}

impl End {
    pub fn winner(&self) -> Option<Color> {
        match *self {
            Self::Rules(Outcome { winner, .. }) | Self::Adjudicated { winner } => winner,
            Self::Forfeit { loser, .. } => Some(!loser),
        }
    }
}

pub struct Referee<'a> {
    plan: &'a Plan,
    accounts: &'a Accounts,
    round: Round,
    game: Game,
    thoughts: Vec<Thought>,
    /// Each side's limit, with the time that is left as the base of a clock.
    limits: Sides<Limit>,
}

impl<'a> Referee<'a> {
    pub fn new(plan: &'a Plan, accounts: &'a Accounts, round: Round) -> Self {
        let game = plan.openings.for_pair(round.pair()).clone();
        let limits = Sides::from_fn(|side| plan.entrants[side].limit);
        Self { plan, accounts, round, game, thoughts: Vec::new(), limits }
    }

    /// Plays the game to its end, unless it is interrupted.
    pub fn play(mut self, players: &mut Sides<Player>) -> Option<Played> {
        loop {
            if let Some(end) = self.end() {
                return Some(self.finish(end));
            }
            let turn = self.game.position().turn();
            let side = self.round.side(turn);
            if let Err(failure) = self.take_turn(side, &mut players[side]) {
                return self.forfeit(turn, failure);
            }
        }
    }

    /// Ends the game against `loser`, unless the failure was not its doing.
    pub fn forfeit(self, loser: Color, failure: Failure) -> Option<Played> {
        match failure {
            Failure::Fault(fault, details) => Some(self.finish(End::Forfeit { loser, fault, details })),
            Failure::Interrupted => None,
        }
    }

    fn finish(self, end: End) -> Played {
        Played { round: self.round, game: self.game, thoughts: self.thoughts, end }
    }

    fn end(&self) -> Option<End> {
        let adjudicated = || match self.plan.adjudication.ruling(&self.game, &self.thoughts)? {
            Ruling::Win(color) => Some(End::Adjudicated { winner: Some(color) }),
            Ruling::Draw => Some(End::Adjudicated { winner: self.game.rules().winner_of_draw(&self.game.position()) }),
        };
        self.game.outcome().map(End::Rules).or_else(adjudicated)
    }

    fn take_turn(&mut self, side: Side, player: &mut Player) -> Result<(), Failure> {
        let allowance = self.allowance(side);
        let timeout = self.plan.entrants[side].timeout;
        let patience = match allowance {
            Allowance::MoveTime(time) => time * OVERSHOOT + timeout,
            Allowance::Clocks { own, .. } => own.base + self.plan.margin,
            Allowance::Nodes(_) | Allowance::Depth(_) => timeout,
        };
        let (written, thought) = match (player.think(&self.game, allowance, patience), allowance) {
            (Err(Failure::Fault(Fault::Hang, _)), Allowance::Clocks { own, .. }) => {
                let details = format!("no move in the {} ms that it had left", own.base.as_millis());
                return Err(Failure::Fault(Fault::FlagFall, details));
            }
            (answer, _) => answer?,
        };
        let legal = written.parse().and_then(|text: MoveText| text.resolve(&self.game));
        let played = legal.and_then(|mv| self.game.play(mv));
        played.map_err(|error| Failure::Fault(Fault::IllegalMove, format!("{error:#}")))?;
        self.charge(side, allowance, thought.time);
        self.thoughts.push(thought);
        Ok(())
    }

    fn allowance(&self, side: Side) -> Allowance {
        match (self.limits[side], self.limits[!side]) {
            (Limit::MoveTime(time), _) => Allowance::MoveTime(self.account(side).map_or(time, |it| it.request())),
            (Limit::Clock(own), Limit::Clock(opponent)) => Allowance::Clocks { own, opponent },
            (Limit::Clock(own), _) => Allowance::Clocks { own, opponent: own },
            (Limit::Nodes(nodes), _) => Allowance::Nodes(nodes),
            (Limit::Depth(depth), _) => Allowance::Depth(depth),
        }
    }

    fn charge(&mut self, side: Side, allowance: Allowance, used: Duration) {
        if let Limit::Clock(TimeControl { base, increment }) = &mut self.limits[side] {
            *base = base.saturating_sub(used) + *increment;
        } else if let (Allowance::MoveTime(asked), Some(mut account)) = (allowance, self.account(side)) {
            account.charge(asked, used);
        }
    }

    fn account(&self, side: Side) -> Option<MutexGuard<'a, Account>> {
        Some(self.accounts[side].as_ref()?.lock().unwrap_or_else(PoisonError::into_inner))
    }
}
