//! Which games are wanted.

use std::str::FromStr;

use super::found::Found;
use crate::notation::pdn::{Record, Replay};
use crate::rules::{Color, Position};

pub struct Query {
    /// Without one, a game is found at its start.
    pub position: Option<Position>,
    pub player: Option<Player>,
}

impl Query {
    /// The first place where the legal part of a game's main line fits.
    pub fn find<'a>(&self, record: &'a Record, replay: &'a Replay) -> Option<Found<'a>> {
        let side = match &self.player {
            Some(player) => Some(player.side_in(record)?),
            None => None,
        };
        let mut earlier = 0;
        for part in &replay.parts {
            let fits = |position: &Position| self.position.is_none_or(|wanted| wanted == *position);
            if let Some(ply) = part.positions().iter().position(fits) {
                let (position, next) = (part.positions()[ply], part.played().get(ply).copied());
                return Some(Found { record, replay, ply: earlier + ply, position, next, side });
            }
            earlier += part.played().len();
        }
        None
    }
}

/// The words of a name, in lower case. Files have both `Marion Tinsley` and `Tinsley, Marion`.
#[derive(Clone)]
pub struct Player(Vec<String>);

impl Player {
    fn side_in(&self, record: &Record) -> Option<Color> {
        let fits = |name: String| self.0.iter().all(|word| name.contains(word));
        [Color::Black, Color::White]
            .into_iter()
            .find(|&side| record.player(side).map(str::to_lowercase).is_some_and(fits))
    }
}

impl FromStr for Player {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let words = name.split(|character: char| character.is_whitespace() || character == ',');
        let words: Vec<String> = words.filter(|word| !word.is_empty()).map(str::to_lowercase).collect();
        if words.is_empty() { Err("the name is empty") } else { Ok(Self(words)) }
    }
}
