//! The standing of a match.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, ensure};

use super::ratings::Pairing;
use crate::notation::Printable;
use crate::referee::player::Fault;
use crate::referee::saved::identity::Identity;
use crate::referee::saved::record::{Entry, Opening};
use crate::referee::saved::usage::Usage;
use crate::referee::schedule::{COLORS, Round, Schedule};
use crate::referee::statistics::Games;
use crate::rules::Color;

pub struct Tally {
    pub schedule: Schedule,
    /// The half points of the pairing's first player in each game.
    rounds: BTreeMap<Round, usize>,
    /// In the schedule's order.
    pub pairings: Vec<Pairing>,
    pub players: Vec<PlayerTally>,
    /// Each player's results.
    pub openings: BTreeMap<Opening, Vec<Games>>,
}

#[derive(Default)]
pub struct PlayerTally {
    pub name: String,
    pub games: Games,
    pub usage: Usage,
    /// How often each fault, by its name, cost it a game.
    pub forfeits: BTreeMap<String, u64>,
    /// What cost it its latest game, if anything did.
    pub last_fault: Option<Fault>,
}

impl Tally {
    pub fn new(identity: &Identity) -> Self {
        let schedule = identity.schedule();
        let pairings =
            schedule.pairings().iter().map(|ids| Pairing { players: ids.map(|id| id.0), ..Pairing::default() });
        let unnamed = |program| PlayerTally { name: Printable(program).to_string(), ..PlayerTally::default() };
        let (pairings, players) = (pairings.collect(), identity.programs().map(unnamed).collect());
        Self { schedule, rounds: BTreeMap::new(), pairings, players, openings: BTreeMap::new() }
    }

    pub fn add(&mut self, Entry { round, opening, names, winner, fault, usage }: Entry) -> Result<()> {
        ensure!(!self.has(round), "game {round} of the match occurs twice");
        let result = |color: Color| Games {
            wins: (winner == Some(color)).into(),
            losses: (winner == Some(!color)).into(),
            draws: winner.is_none().into(),
        };
        let (pairing, first) = (&mut self.pairings[self.schedule.pairing(round)], result(round.first_color()));
        let half_points = (2 * first.wins + first.draws) as usize;
        pairing.games += first;
        self.rounds.insert(round, half_points);
        if let Some(other) = self.rounds.get(&round.partner()) {
            pairing.pairs.0[half_points + other] += 1;
        }
        let opening = self.openings.entry(opening).or_insert_with(|| vec![Games::default(); self.players.len()]);
        for ((color, name), usage) in COLORS.into_iter().zip(names).zip(usage) {
            let id = self.schedule.player(round, color).0;
            let player = &mut self.players[id];
            opening[id] += result(color);
            player.games += result(color);
            player.usage += usage;
            player.name = name;
            player.last_fault = fault.filter(|_| winner == Some(!color));
            if let Some(fault) = player.last_fault {
                *player.forfeits.entry(fault.to_string()).or_default() += 1;
            }
        }
        Ok(())
    }

    pub fn has(&self, round: Round) -> bool {
        self.rounds.contains_key(&round)
    }

    pub fn rounds(&self) -> BTreeSet<Round> {
        self.rounds.keys().copied().collect()
    }

    pub fn games(&self) -> u64 {
        self.rounds.len() as u64
    }

    /// How many games it would take to bring every pairing as far as the furthest.
    pub fn gaps(&self) -> u64 {
        let furthest = self.rounds.keys().map(|&round| self.schedule.earlier_games(round) + 1).max();
        furthest.unwrap_or(0).saturating_mul(self.pairings.len() as u64) - self.games()
    }
}
