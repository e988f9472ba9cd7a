//! A contest as PDN.

use anyhow::{Context, Result};

use super::contest::{Concession, Contest, ENGINE_NAME, MAX_SEED, Side};
use super::strength::Strength;
use crate::book::openings;
use crate::notation::Excerpt;
use crate::notation::pdn::{GameResult, Reader, Record};
use crate::rules::Color;

const STUDY: &str = "Crownhead study";

/// The first game of `pdn` as it would be saved after resuming it. For the fuzz target.
pub fn resave(pdn: &[u8]) -> Result<String> {
    Ok(Contest::from_record(&Reader::new(pdn).next().context("it has no game")??)?.to_pdn())
}

impl Concession {
    /// The `Termination` and the result of a game that `player` played against the engine.
    fn tags(self, player: Color) -> (&'static str, GameResult) {
        match self {
            Self::Resignation => ("resignation", GameResult::Win(!player)),
            Self::AgreedDraw => ("agreement", GameResult::Draw),
        }
    }
}

impl Contest {
    pub fn to_pdn(&self) -> String {
        let Side::One(player) = self.side else {
            // Stepping back through a study must not shorten it.
            let mut whole = self.clone();
            while whole.redo().is_ok() {}
            return openings::tagged(Record::from_game(&whole.game).with_tag("Event", STUDY), &whole.game).to_string();
        };
        let name = |side| if side == player { "Player" } else { ENGINE_NAME };
        let record = Record::from_game(&self.game)
            .with_tag("Event", "Casual game")
            .with_tag("Black", name(Color::Black))
            .with_tag("White", name(Color::White));
        let mut record = self.strength.stamp(openings::tagged(record, &self.game)).with_tag("Seed", self.seed);
        if let Some((termination, result)) = self.concession.map(|concession| concession.tags(player)) {
            record = record.with_tag("Termination", termination).with_tag("Result", result);
        }
        record.to_string()
    }

    /// In a game that the engine did not play, the player gets the side to move.
    pub fn from_record(record: &Record) -> Result<Self> {
        let mut contest = Self::new(record.replay().into_game()?);
        let says = |tag: &str, value: &str| record.tag(tag).is_some_and(|found| found.eq_ignore_ascii_case(value));
        contest.side = match (says("Black", ENGINE_NAME), says("White", ENGINE_NAME)) {
            (true, false) => Side::One(Color::White),
            (false, true) => Side::One(Color::Black),
            _ if says("Event", STUDY) => Side::Both,
            _ => return Ok(contest),
        };
        contest.strength = Strength::of_record(record)?;
        if let Some(text) = record.tag("Seed") {
            let seed = text.parse().ok().filter(|&seed| seed <= MAX_SEED);
            contest.seed =
                seed.with_context(|| format!("the Seed tag must be from 0 to {MAX_SEED}, not {}", Excerpt(text)))?;
        }
        contest.concession = [Concession::Resignation, Concession::AgreedDraw].into_iter().find(|concession| {
            let (termination, result) = concession.tags(contest.player());
            !contest.is_study() && says("Termination", termination) && record.result() == result
        });
        Ok(contest)
    }
}
