//! Which games are wanted.

use std::io::{Read, Seek};
use std::str::FromStr;

use anyhow::Result;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::found::Found;
use crate::notation::pdn::{Record, Replay};
use crate::rules::{Color, Position};
use crate::support::input::Input;
use crate::support::signals::is_interrupted;

pub struct Query {
    /// Without one, a game is found at its start.
    pub position: Option<Position>,
    pub player: Option<Player>,
}

impl Query {
    /// Looks ahead for the player's name as whole words. Returns, for each input, its stream if that used up a pipe.
    pub fn look_ahead(&mut self, inputs: &[Input]) -> Vec<Option<Result<Box<dyn Read + Send>>>> {
        let look = |input: &Input| {
            let player = self.player.as_mut().filter(|player| !player.is_whole)?;
            let stream = input.rewindable().and_then(|mut stream| {
                let has_name = |record: Record| player.side_in(&record, true).is_some();
                player.is_whole = input
                    .records(&mut stream, &[])
                    .map_while(Result::ok)
                    .take_while(|_| !is_interrupted())
                    .any(has_name);
                stream.rewind()?;
                Ok(stream as Box<dyn Read + Send>)
            });
            (!input.is_file()).then_some(stream)
        };
        inputs.iter().map(look).collect()
    }

    /// The first place where the legal part of a game's main line fits.
    pub fn find<'a>(&self, record: &'a Record, replay: &'a Replay) -> Option<Found<'a>> {
        let side = match &self.player {
            Some(player) => Some(player.side_in(record, player.is_whole)?),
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

/// Part of a name. Files have both `Marion Tinsley` and `Tinsley, Marion`.
#[derive(Clone)]
pub struct Player {
    words: Vec<String>,
    /// Whether some game has them as whole words, so that `Long` is not also `Longworth`.
    is_whole: bool,
}

impl Player {
    fn side_in(&self, record: &Record, is_whole: bool) -> Option<Color> {
        let fits = |name: Vec<String>| {
            self.words.iter().all(|word| name.iter().any(|part| part == word || !is_whole && part.contains(word)))
        };
        [Color::Black, Color::White].into_iter().find(|&side| record.player(side).map(words).is_some_and(fits))
    }
}

/// In one spelling, whatever the letter case, the apostrophe and the way that accents are stored.
fn words(name: &str) -> Vec<String> {
    let name = String::from_iter(name.replace(['\'', '’', '‘', 'ʼ', '`', '´'], "").to_lowercase().nfkc());
    let words = name.split(|character: char| !character.is_alphanumeric() && !is_combining_mark(character));
    words.filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

impl FromStr for Player {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let words = words(name);
        if words.is_empty() { Err("the name is empty") } else { Ok(Self { words, is_whole: false }) }
    }
}
