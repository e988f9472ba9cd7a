//! The standing of a match.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, ensure};

use super::record::Entry;
use super::side::{Round, Side, Sides};
use super::usage::Usage;
use crate::tools::statistics::{Elo, Games, Pairs};

#[derive(Default)]
pub struct Tally {
    /// A's half points in each game.
    games: BTreeMap<Round, usize>,
    pub pairs: Pairs,
    pub names: Sides<String>,
    pub wins: Sides<u64>,
    pub usage: Sides<Usage>,
    /// How often each fault, by its name, cost each side a game.
    pub forfeits: Sides<BTreeMap<&'static str, u64>>,
}

impl Tally {
    pub fn add(&mut self, entry: Entry) -> Result<()> {
        ensure!(!self.has(entry.round), "game {} of the match occurs twice", entry.round);
        let half_points = entry.winner.map_or(1, |winner| if winner == Side::A { 2 } else { 0 });
        self.games.insert(entry.round, half_points);
        if let Some(other) = self.games.get(&entry.round.partner()) {
            self.pairs.0[half_points + other] += 1;
        }
        if let Some(winner) = entry.winner {
            self.wins[winner] += 1;
            if let Some(fault) = entry.fault {
                *self.forfeits[!winner].entry(fault.name()).or_default() += 1;
            }
        }
        for side in Side::BOTH {
            self.usage[side] += entry.usage[side];
        }
        self.names = entry.names;
        Ok(())
    }

    pub fn has(&self, round: Round) -> bool {
        self.games.contains_key(&round)
    }

    pub fn rounds(&self) -> BTreeSet<Round> {
        self.games.keys().copied().collect()
    }

    pub fn games(&self) -> u64 {
        self.games.len() as u64
    }

    /// How many games before the last one have not been played.
    pub fn gaps(&self) -> u64 {
        self.games.last_key_value().map_or(0, |(last, _)| last.0 + 1 - self.games())
    }

    /// A's.
    pub fn results(&self) -> Games {
        let [wins, losses] = self.wins.0;
        Games { wins, losses, draws: self.games() - wins - losses }
    }

    pub fn elo(&self) -> Elo {
        Elo::of_games(self.results(), self.pairs)
    }
}
