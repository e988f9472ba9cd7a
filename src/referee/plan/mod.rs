//! Everything that is settled before the first game.

pub mod adjudication;
pub mod args;
pub mod openings;
pub mod own_flags;

use std::time::Duration;

use anyhow::{Result, ensure};

use super::player::PlayerSpec;
use super::schedule::{Round, Schedule};
use super::statistics::Sprt;
use crate::rules::Rules;
use crate::support::shard::Shard;
use adjudication::Adjudication;
use args::Setup;
use openings::Openings;

/// Where a sequential test gives up, unless `--games` is set.
const SPRT_GAMES: u64 = 100_000;

pub struct Plan {
    pub players: Vec<PlayerSpec>,
    pub schedule: Schedule,
    pub openings: Openings,
    pub rules: Rules,
    pub adjudication: Adjudication,
    /// By how much a clock may be overstepped.
    pub margin: Duration,
    /// For each pairing, in all shards together.
    pub games: u64,
    pub shard: Option<Shard>,
    pub sprt: Option<Sprt>,
}

impl Plan {
    pub fn new(setup: &Setup, sprt: Option<Sprt>) -> Result<Self> {
        let players = setup.players();
        for PlayerSpec { id, program, limit, .. } in &players {
            ensure!(
                limit.is_timed() || !program.is_library(),
                "{} is a library, which can only be given time: add --limit-{} movetime=MS",
                program.text,
                id.to_string().to_lowercase()
            );
        }
        let rules = setup.house_rules.rules();
        let openings = Openings::load(&setup.openings, setup.opening_plies, rules, setup.seed)?;
        let games = setup.games.unwrap_or(if sprt.is_some() { SPRT_GAMES } else { 2 * openings.count() });
        let margin = Duration::from_millis(setup.players.margin.into());
        Ok(Self {
            schedule: Schedule::new(players.len(), setup.gauntlet),
            players,
            openings,
            rules,
            adjudication: setup.adjudication,
            margin,
            games,
            shard: setup.shard,
            sprt,
        })
    }

    /// The games of this shard, in order.
    pub fn rounds(&self) -> impl Iterator<Item = Round> + Clone + Send {
        self.schedule.rounds(self.games).filter(|&round| self.owns(round))
    }

    /// Both games of a pair go to the same shard.
    pub fn owns(&self, round: Round) -> bool {
        self.shard.is_none_or(|shard| shard.owns(self.schedule.shard_index(round)))
    }

    /// Whether `round` can only be a copy of an earlier game, for engines without chance.
    pub fn is_repeat(&self, round: Round) -> bool {
        let pairing = self.schedule.pairings()[self.schedule.pairing(round)];
        self.schedule.cycle(round) >= self.openings.count()
            && pairing.iter().all(|id| !self.players[id.0].limit.is_timed())
    }
}
