//! Checking a record against the rules.

use std::fmt;

use anyhow::{Error, Result, anyhow, bail};

use super::record::HOUSE_RULE_TAGS;
use super::variant::{self, Lettering};
use super::{Item, Record};
use crate::notation::{Excerpt, MoveText};
use crate::rules::{Game, Move, Position, Rules};

/// What is wrong with a game, and where.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Fault {
    pub game: u64,
    pub line: u64,
    pub cause: String,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "game {}, line {}: {}", self.game, self.line, self.cause)
    }
}

impl std::error::Error for Fault {}

/// The main line of a record, as far as it is legal.
#[derive(Debug)]
pub struct Replay {
    /// One game, and one more for each position that is set up in mid-game; none if the tags are at fault.
    pub parts: Vec<Game>,
    /// What stopped the main line.
    pub fault: Option<Fault>,
    /// The first fault of each variation that has one.
    pub warnings: Vec<Fault>,
}

impl Replay {
    /// The game since its last set-up, if all of the main line is legal.
    pub fn into_game(mut self) -> Result<Game> {
        match self.fault {
            Some(fault) => Err(fault.into()),
            None => self.parts.pop().ok_or_else(|| anyhow!("the game has no position")),
        }
    }
}

impl Record {
    pub fn replay(&self) -> Replay {
        let referee = Referee { record: self, lettering: Lettering::of(self) };
        let mut replay = Replay { parts: Vec::new(), fault: None, warnings: Vec::new() };
        let played = referee.start().and_then(|start| {
            replay.parts.push(start);
            referee.play(&self.items, &mut replay.parts, &mut replay.warnings)
        });
        replay.fault = played.err().map(|mut fault| {
            let is_untyped = self.tag("GameType").or(self.tag("Variant")).is_none();
            if let Some(suspicion) = is_untyped.then(|| variant::suspicion(self)).flatten() {
                fault.cause = format!("{suspicion} ({})", fault.cause);
            }
            fault
        });
        replay
    }
}

struct Referee<'a> {
    record: &'a Record,
    lettering: Lettering,
}

impl Referee<'_> {
    fn start(&self) -> Result<Game, Fault> {
        self.read_tag("GameType", variant::check_game_type)?;
        self.read_tag("Variant", variant::check_variant)?;
        let mut rules = Rules::STANDARD;
        for (name, rule) in HOUSE_RULE_TAGS {
            self.read_tag(name, |value| switch(name, value).map(|is_on| *rule(&mut rules) = is_on))?;
        }
        let position = self.read_tag("FEN", |fen| self.first_position(fen, rules))?;
        Ok(Game::new(position.unwrap_or(Position::START), rules))
    }

    fn read_tag<T>(&self, name: &str, read: impl FnOnce(&str) -> Result<T>) -> Result<Option<T>, Fault> {
        let tag = self.record.find_tag(name);
        tag.map(|tag| read(tag.value.trim()).map_err(|error| self.fault(tag.line, &error))).transpose()
    }

    /// A FEN may leave the side to move open, and then the first move tells.
    fn first_position(&self, fen: &str, rules: Rules) -> Result<Position> {
        let Some(lists) = fen.strip_prefix('?') else { return self.position(fen) };
        let Some(first) = self.record.moves().next() else { bail!("FEN {} does not say who is to move", Excerpt(fen)) };
        let position = self.position(&format!("B{lists}"))?;
        let is_blacks = self.resolve(&first.text, &Game::new(position, rules)).is_ok();
        Ok(if is_blacks { position } else { position.passed() })
    }

    fn position(&self, fen: &str) -> Result<Position> {
        // `b1` is also a lower-case list that starts with square 1, so numbers come first.
        fen.parse().or_else(|error| match fen.contains(['a', 'c', 'd', 'e', 'g', 'h']) {
            true => self.lettering.to_numbers(fen)?.ok_or(error)?.parse(),
            false => Err(error),
        })
    }

    fn resolve(&self, text: &str, game: &Game) -> Result<Move> {
        if let Some(mv) = only_move(text, game) {
            return Ok(mv);
        }
        self.lettering.to_numbers(text)?.as_deref().unwrap_or(text).parse::<MoveText>()?.resolve(game)
    }

    /// Plays `items` on the last of `parts`.
    fn play(&self, items: &[Item], parts: &mut Vec<Game>, warnings: &mut Vec<Fault>) -> Result<(), Fault> {
        for item in items {
            let Some(game) = parts.last_mut() else { break };
            match item {
                Item::Move(written) => {
                    let played = self.resolve(&written.text, game).and_then(|mv| game.play(mv));
                    played.map_err(|error| self.fault(written.line, &error))?;
                }
                Item::Setup { line, text } => {
                    let position = self.setup(text, game.position()).map_err(|error| self.fault(*line, &error))?;
                    let next = Game::new(position, game.rules());
                    parts.pop_if(|game| game.played().is_empty());
                    parts.push(next);
                }
                Item::Variation(line) => self.check_variation(line, game, warnings),
                Item::Fault { line, cause } => return Err(self.fault(*line, &anyhow!("{cause}"))),
                Item::Comment(_) | Item::Glyph(_) => {}
            }
        }
        Ok(())
    }

    fn setup(&self, text: &str, current: Position) -> Result<Position> {
        let text = text.trim();
        match text.strip_prefix("FEN").unwrap_or(text).trim().trim_matches('"') {
            // The standard's null move.
            fen @ ("B::" | "W::") if fen[..1] == current.to_string()[..1] => Ok(current),
            "B::" | "W::" => Ok(current.passed()),
            fen => self.position(fen),
        }
    }

    /// A variation replaces the move before it, but people also use one to show how play goes on.
    fn check_variation(&self, items: &[Item], game: &Game, warnings: &mut Vec<Fault>) {
        let from = |position| Game::new(position, game.rules());
        let (replacing, continuing) =
            (from(game.positions()[game.played().len().saturating_sub(1)]), from(game.position()));
        let first = items.iter().find_map(|item| if let Item::Move(written) = item { Some(written) } else { None });
        let continues = first.is_some_and(|first| self.resolve(&first.text, &continuing).is_ok());
        if let Err(fault) = self.play(items, &mut vec![if continues { continuing } else { replacing }], warnings) {
            warnings.push(fault);
        }
    }

    fn fault(&self, line: u64, error: &Error) -> Fault {
        Fault { game: self.record.number, line, cause: format!("{error:#}") }
    }
}

/// The legal move between two squares, if there is just one. Most moves need no more, and this allocates nothing.
fn only_move(text: &str, game: &Game) -> Option<Move> {
    let (from, to) = text.split_once(['-', 'x'])?;
    let ends = (from.parse().ok()?, to.parse().ok()?);
    let legal = game.legal_moves();
    let mut fitting = legal.iter().filter(|mv| (mv.from().number(), mv.to().number()) == ends);
    fitting.next().copied().filter(|_| fitting.next().is_none())
}

fn switch(name: &str, value: &str) -> Result<bool> {
    match value.to_ascii_lowercase().as_str() {
        "true" | "1" | "yes" => Ok(true),
        "false" | "0" | "no" => Ok(false),
        _ => bail!("the {name} tag must be true or false, not {}", Excerpt(value)),
    }
}
