//! One game between two running players.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::account::Account;
use super::adjudication::Ruling;
use super::limit::{Limit, MoveLimit, TimeControl};
use super::plan::Plan;
use super::player::{Failure, Fault, MoveInfo, Player};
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
    pub infos: Vec<MoveInfo>,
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
    infos: Vec<MoveInfo>,
    /// Each side's limit, with the time that is left as the base of a clock.
    limits: Sides<Limit>,
}

impl<'a> Referee<'a> {
    pub fn new(plan: &'a Plan, accounts: &'a Accounts, round: Round) -> Self {
        let game = plan.openings.for_pair(round.pair()).clone();
        let limits = Sides::from_fn(|side| plan.players[side].limit);
        Self { plan, accounts, round, game, infos: Vec::new(), limits }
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
        Played { round: self.round, game: self.game, infos: self.infos, end }
    }

    fn end(&self) -> Option<End> {
        let adjudicated = || match self.plan.adjudication.ruling(&self.game, &self.infos)? {
            Ruling::Win(color) => Some(End::Adjudicated { winner: Some(color) }),
            Ruling::Draw => Some(End::Adjudicated { winner: self.game.rules().winner_of_draw(&self.game.position()) }),
        };
        self.game.outcome().map(End::Rules).or_else(adjudicated)
    }

    fn take_turn(&mut self, side: Side, player: &mut Player) -> Result<(), Failure> {
        let move_limit = self.move_limit(side);
        let timeout = self.plan.players[side].timeout;
        let time_allowed = match move_limit {
            MoveLimit::MoveTime(time) => time * OVERSHOOT + timeout,
            MoveLimit::Clocks { own, .. } => own.base + self.plan.margin,
            MoveLimit::Nodes(_) | MoveLimit::Depth(_) => timeout,
        };
        let (written, move_info) = match (player.think(&self.game, move_limit, time_allowed), move_limit) {
            (Err(Failure::Fault(Fault::Hang, _)), MoveLimit::Clocks { own, .. }) => {
                let details = format!("no move in the {} ms that it had left", own.base.as_millis());
                return Err(Failure::Fault(Fault::FlagFall, details));
            }
            (answer, _) => answer?,
        };
        let legal = written.parse().and_then(|text: MoveText| text.resolve(&self.game));
        let played = legal.and_then(|mv| self.game.play(mv));
        played.map_err(|error| Failure::Fault(Fault::IllegalMove, format!("{error:#}")))?;
        self.charge(side, move_limit, move_info.time);
        self.infos.push(move_info);
        Ok(())
    }

    fn move_limit(&self, side: Side) -> MoveLimit {
        match (self.limits[side], self.limits[!side]) {
            (Limit::MoveTime(time), _) => MoveLimit::MoveTime(self.account(side).map_or(time, |it| it.request())),
            (Limit::Clock(own), Limit::Clock(opponent)) => MoveLimit::Clocks { own, opponent },
            (Limit::Clock(own), _) => MoveLimit::Clocks { own, opponent: own },
            (Limit::Nodes(nodes), _) => MoveLimit::Nodes(nodes),
            (Limit::Depth(depth), _) => MoveLimit::Depth(depth),
        }
    }

    fn charge(&mut self, side: Side, move_limit: MoveLimit, used: Duration) {
        if let Limit::Clock(TimeControl { base, increment }) = &mut self.limits[side] {
            *base = base.saturating_sub(used) + *increment;
        } else if let (MoveLimit::MoveTime(asked), Some(mut account)) = (move_limit, self.account(side)) {
            account.charge(asked, used);
        }
    }

    fn account(&self, side: Side) -> Option<MutexGuard<'a, Account>> {
        Some(self.accounts[side].as_ref()?.lock().unwrap_or_else(PoisonError::into_inner))
    }
}
