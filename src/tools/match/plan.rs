//! Everything that is settled before the first game.

use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::adjudication::Adjudication;
use super::args::Setup;
use super::openings::Openings;
use super::player::PlayerSpec;
use super::side::{Round, Sides};
use crate::rules::Rules;
use crate::tools::shard::Shard;
use crate::tools::statistics::Sprt;

/// Where a sequential test gives up, unless `--games` is set.
const SPRT_GAMES: u64 = 100_000;

pub struct Plan {
    pub players: Sides<PlayerSpec>,
    pub openings: Openings,
    pub rules: Rules,
    pub adjudication: Adjudication,
    /// By how much a clock may be overstepped.
    pub margin: Duration,
    /// In all shards together.
    pub games: u64,
    pub shard: Option<Shard>,
    pub sprt: Option<Sprt>,
}

impl Plan {
    pub fn new(setup: &Setup, sprt: Option<Sprt>) -> Result<Self> {
        let players = Sides::try_from_fn(|side| {
            let spec = setup.player(side).context("a match needs two players")?;
            ensure!(
                spec.limit.is_timed() || !spec.program.is_library(),
                "{} is a library, which can only be given time: add --limit-{} movetime=MS",
                spec.program.text,
                side.letter()
            );
            Ok(spec)
        })?;
        let rules = setup.house_rules.rules();
        let openings = Openings::load(&setup.openings, setup.opening_plies, rules, setup.seed)?;
        let games = setup.games.unwrap_or(if sprt.is_some() { SPRT_GAMES } else { 2 * openings.count() });
        let margin = Duration::from_millis(setup.players.margin.into());
        Ok(Self { players, openings, rules, adjudication: setup.adjudication, margin, games, shard: setup.shard, sprt })
    }

    /// The games of this shard, in order.
    pub fn rounds(&self) -> impl Iterator<Item = Round> + Clone + Send {
        (0..self.games).map(Round).filter(|&round| self.owns(round))
    }

    /// Both games of a pair go to the same shard.
    pub fn owns(&self, round: Round) -> bool {
        self.shard.is_none_or(|shard| shard.owns(round.pair()))
    }

    /// Whether `round` is the first that can only be a copy of an earlier game, for engines without chance.
    pub fn starts_to_repeat(&self, round: Round) -> bool {
        let first_repeat = || self.rounds().find(|round| round.pair() >= self.openings.count());
        self.players.0.iter().all(|spec| !spec.limit.is_timed())
            && round.pair() >= self.openings.count()
            && first_repeat() == Some(round)
    }
}
