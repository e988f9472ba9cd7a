//! One game between two running players.

use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use super::account::Account;
use crate::engine::Clock;
use crate::referee::plan::Plan;
use crate::referee::player::limit::{Limit, MoveLimit};
use crate::referee::player::{Failure, Fault, MoveInfo, Player};
use crate::referee::schedule::Round;
use crate::rules::{Color, Game, Outcome};
use crate::system::lock;

/// The account of each player under `--movetime`, shared by all its games.
pub type Accounts = [Option<Mutex<Account>>];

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
    /// Black's and White's, once they have moved under a time control.
    clocks: [Option<Clock>; 2],
}

impl<'a> Referee<'a> {
    pub fn new(plan: &'a Plan, accounts: &'a Accounts, round: Round) -> Self {
        let game = plan.openings.for_cycle(plan.schedule.cycle(round)).clone();
        Self { plan, accounts, round, game, infos: Vec::new(), clocks: [None; 2] }
    }

    /// Plays the game to its end, unless it is interrupted. Black's player comes first.
    pub fn play(mut self, players: &mut [Player]) -> Option<Played> {
        loop {
            if let Some(end) = self.end() {
                return Some(self.finish(end));
            }
            let turn = self.game.position().turn();
            if let Err(failure) = self.take_turn(turn, &mut players[turn as usize]) {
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
        let adjudicated = || Some(End::Adjudicated { winner: self.plan.adjudication.ruling(&self.game, &self.infos)? });
        self.game.outcome().map(End::Rules).or_else(adjudicated)
    }

    fn take_turn(&mut self, turn: Color, player: &mut Player) -> Result<(), Failure> {
        let limit = self.move_limit(turn);
        let (mv, info) = player.think(&self.game, limit, self.plan.margin)?;
        self.game.play(mv).expect("the player has checked its move");
        self.charge(turn, limit, info.time);
        self.infos.push(info);
        Ok(())
    }

    fn move_limit(&self, color: Color) -> MoveLimit {
        let clock = |color: Color| match self.limit(color) {
            Limit::Clock(control) => self.clocks[color as usize].or(Some(control.start())),
            _ => None,
        };
        match self.limit(color) {
            Limit::MoveTime(time) => MoveLimit::MoveTime(self.account(color).map_or(time, |it| it.request())),
            Limit::Clock(control) => {
                let own = clock(color).unwrap_or(control.start());
                MoveLimit::Clocks { own, opponent: clock(!color).unwrap_or(own) }
            }
            Limit::Nodes(nodes) => MoveLimit::Nodes(nodes),
            Limit::Depth(depth) => MoveLimit::Depth(depth),
        }
    }

    fn charge(&mut self, color: Color, given: MoveLimit, used: Duration) {
        if let (Limit::Clock(control), MoveLimit::Clocks { own, .. }) = (self.limit(color), given) {
            self.clocks[color as usize] = Some(control.after_move(own, used));
        } else if let (MoveLimit::MoveTime(asked), Some(mut account)) = (given, self.account(color)) {
            account.charge(asked, used);
        }
    }

    fn limit(&self, color: Color) -> Limit {
        self.plan.players[self.plan.schedule.player(self.round, color).0].limit
    }

    fn account(&self, color: Color) -> Option<MutexGuard<'a, Account>> {
        let account = self.accounts[self.plan.schedule.player(self.round, color).0].as_ref()?;
        Some(lock(account))
    }
}
