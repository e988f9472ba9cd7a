//! Checking a record against the rules.

use anyhow::{Result, anyhow, bail};

use super::error::{Error, ErrorKind};
use super::record::{CLOCK_TAG, HOUSE_RULE_TAGS, Item, MoveNumber, Record, WrittenMove};
use super::result::GameResult;
use super::variant::{self, ForeignSquare, Lettering};
use crate::notation::fen::START_WORD;
use crate::notation::move_text::Ambiguous;
use crate::notation::{Excerpt, Fen, MoveText};
use crate::rules::{Game, Move, Position, Rules};

/// The main line of a record, as far as it is legal.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Replay {
    /// One game, and one more for each position that is set up in mid-game; none if the tags are at fault.
    pub parts: Vec<Game>,
    /// What stopped the main line.
    pub fault: Option<Error>,
    /// The first fault of each variation that has one, and whatever else may not be meant as it was taken.
    pub warnings: Vec<Error>,
    /// The number of the first move.
    pub first_number: MoveNumber,
    /// As [`Record::result`] gives it.
    pub result: GameResult,
}

impl Replay {
    /// The game since its last set-up, if all of the main line is legal.
    pub fn into_game(mut self) -> Result<Game, Error> {
        self.fault.map_or_else(|| Ok(self.parts.pop().unwrap_or_default()), Err)
    }
}

impl Record {
    /// The game, if all of its main line is legal. After a set-up in mid-game, that is the game since then.
    pub fn to_game(&self) -> Result<Game, Error> {
        self.replay().into_game()
    }

    /// The result that the record states, unless its moves end in a win that says otherwise.
    pub fn result(&self) -> GameResult {
        self.replay().result
    }

    /// Plays the main line as far as it is legal, and checks the variations.
    pub fn replay(&self) -> Replay {
        self.replay_under(Rules::STANDARD)
    }

    /// As `replay`, under `rules` where the tags do not say otherwise.
    pub(crate) fn replay_under(&self, rules: Rules) -> Replay {
        let referee = Referee::new(self);
        referee.replay(referee.start(rules))
    }
}

pub(super) struct Referee<'a> {
    record: &'a Record,
    pub lettering: Lettering,
}

impl<'a> Referee<'a> {
    pub fn new(record: &'a Record) -> Self {
        Self { record, lettering: Lettering::of(record) }
    }

    pub fn replay(&self, start: Result<Game, Error>) -> Replay {
        let first_number = self.first_number(start.as_ref().unwrap_or(&Game::default()));
        let (mut parts, mut warnings) = (Vec::new(), Vec::new());
        let played = start.and_then(|start| {
            parts.push(start);
            self.play(&self.record.items, &mut parts, &mut warnings)
        });
        let mut fault = played.err().map(|mut fault| {
            let is_untyped = self.record.tag("GameType").or(self.record.tag("Variant")).is_none();
            if parts.first().is_some_and(|game| self.is_in_columns(game)) {
                fault.kind = ErrorKind::Syntax;
                fault.cause = format!("moves in columns are not read; write them along the lines ({})", fault.cause);
            } else if let Some(suspicion) = is_untyped.then(|| variant::suspicion(self.record)).flatten() {
                fault.kind = ErrorKind::OtherVariant;
                fault.cause = format!("{suspicion} ({})", fault.cause);
            }
            fault
        });
        let (result, doubts) = self.record.settle_result(parts.last().filter(|_| fault.is_none()));
        warnings.extend(doubts.into_iter().filter(|_| self.has_english_result()));
        fault.iter_mut().chain(&mut warnings).for_each(|error| error.game = self.record.number);
        Replay { parts, fault, warnings, first_number, result }
    }

    /// Whether moves that cannot all be played along the lines can be played down the page, as old books print them.
    fn is_in_columns(&self, played: &Game) -> bool {
        let moves: Vec<&WrittenMove> = self.record.moves().collect();
        let rows = moves.chunk_by(|first, second| first.line == second.line);
        let mut cells: Vec<_> = rows.flat_map(|row| row.iter().enumerate()).collect();
        let was_sorted = cells.is_sorted_by_key(|&(column, _)| column);
        cells.sort_by_key(|&(column, _)| column);
        let mut game = Game::new(played.start(), played.rules());
        let mut play = |text| self.resolve(text, &game).and_then(|mv| game.play(mv)).is_ok();
        !was_sorted && played.played().len() < moves.len() && cells.iter().all(|(_, written)| play(&written.text))
    }

    /// Other games and formats have results of their own.
    pub fn has_english_result(&self) -> bool {
        self.check_variant().is_ok() && self.record.tag("ResultFormat").is_none()
    }

    fn check_variant(&self) -> Result<(), Error> {
        self.read_tag("GameType", ErrorKind::OtherVariant, variant::check_game_type)?;
        self.read_tag("Variant", ErrorKind::OtherVariant, variant::check_variant).map(drop)
    }

    /// The game before its first move, under `rules` where the tags do not say otherwise.
    pub fn start(&self, mut rules: Rules) -> Result<Game, Error> {
        self.check_variant()?;
        for (name, rule) in HOUSE_RULE_TAGS {
            self.read_tag(name, ErrorKind::BadTag, |value| switch(name, value).map(|is_on| *rule(&mut rules) = is_on))?;
        }
        let fen = self.read_tag("FEN", ErrorKind::BadPosition, |fen| self.first_position(fen, rules))?;
        let mut fen = fen.unwrap_or(Position::START.into());
        let clock = self.read_tag(CLOCK_TAG, ErrorKind::BadTag, |value| {
            value.parse().map_err(|_| anyhow!("the {CLOCK_TAG} tag must be a number of plies, not {}", Excerpt(value)))
        })?;
        fen.quiet_plies = clock.unwrap_or(fen.quiet_plies);
        Ok(fen.to_game(rules))
    }

    /// The file's own numbering is kept, since its comments refer to it.
    pub fn first_number(&self, start: &Game) -> MoveNumber {
        self.record.moves().next().and_then(|written| written.number).unwrap_or_else(|| {
            let stated = self.record.tag("FEN").and_then(|fen| self.fen(fen).ok()?.move_number);
            MoveNumber { number: stated.unwrap_or(1), ..MoveNumber::first(start.position().turn()) }
        })
    }

    fn read_tag<T>(
        &self,
        name: &str,
        kind: ErrorKind,
        read: impl FnOnce(&str) -> Result<T>,
    ) -> Result<Option<T>, Error> {
        let tag = self.record.find_tag(name);
        tag.map(|tag| read(tag.value.trim()).map_err(|error| fault(tag.line, kind, &error))).transpose()
    }

    /// A FEN may leave the side to move open, and then the first move tells.
    fn first_position(&self, text: &str, rules: Rules) -> Result<Fen> {
        let Some(lists) = text.strip_prefix('?') else { return self.fen(text) };
        let Some(first) = self.record.moves().next() else {
            bail!("FEN {} does not say who is to move", Excerpt(text))
        };
        let fen = self.fen(&format!("B{lists}"))?;
        let is_blacks = self.resolve(&first.text, &fen.to_game(rules)).is_ok();
        Ok(if is_blacks { fen } else { Fen { position: fen.position.passed(), ..fen } })
    }

    fn fen(&self, text: &str) -> Result<Fen> {
        if text == START_WORD {
            return Ok(Position::START.into());
        }
        // `b1` is also a lower-case list that starts with square 1, so numbers come first.
        text.parse().or_else(|error| match text.contains(['a', 'c', 'd', 'e', 'g', 'h']) {
            true => self.lettering.to_numbers(text)?.parse(),
            false => Err(error),
        })
    }

    pub fn resolve(&self, text: &str, game: &Game) -> Result<Move> {
        only_move(text, game).map_or_else(|| self.lettering.to_numbers(text)?.parse::<MoveText>()?.resolve(game), Ok)
    }

    /// Plays `items` on the last of `parts`.
    fn play(&self, items: &[Item], parts: &mut Vec<Game>, warnings: &mut Vec<Error>) -> Result<(), Error> {
        for item in items {
            let Some(game) = parts.last_mut() else { break };
            match item {
                Item::Move(written) => {
                    let played = self.resolve(&written.text, game).and_then(|mv| game.play(mv));
                    played.map_err(|error| fault(written.line, ErrorKind::IllegalMove, &error))?;
                }
                Item::Setup { line, text } => {
                    let next = self.set_up(text, game).map_err(|error| fault(*line, ErrorKind::BadPosition, &error))?;
                    parts.pop_if(|game| game.played().is_empty());
                    parts.push(next);
                }
                Item::Variation(line) => {
                    let played = self.play(line, &mut vec![self.variation_start(line, game)], warnings);
                    warnings.extend(played.err());
                }
                Item::Error(error) => return Err(error.clone()),
                Item::Warning(warning) => warnings.push(warning.clone()),
                Item::Comment(_) | Item::Glyph(_) => {}
            }
        }
        Ok(())
    }

    /// The game that a set-up starts in the middle of `game`.
    pub fn set_up(&self, text: &str, game: &Game) -> Result<Game> {
        let (text, current) = (text.trim(), game.position());
        let fen = match text.strip_prefix("FEN").unwrap_or(text).trim().trim_matches('"') {
            // The standard's null move.
            fen @ ("B::" | "W::") if fen[..1] == current.to_string()[..1] => current.into(),
            "B::" | "W::" => current.passed().into(),
            fen => self.fen(fen)?,
        };
        Ok(fen.to_game(game.rules()))
    }

    /// A variation replaces the move before it, but people also use one to show how play goes on.
    pub fn continues(&self, variation: &[Item], game: &Game) -> bool {
        variation.iter().find_map(Item::as_move).is_some_and(|first| self.resolve(&first.text, game).is_ok())
    }

    pub fn variation_start(&self, items: &[Item], game: &Game) -> Game {
        let back = usize::from(!self.continues(items, game));
        Game::new(game.positions()[game.played().len().saturating_sub(back)], game.rules())
    }
}

fn fault(line: u64, usual: ErrorKind, error: &anyhow::Error) -> Error {
    let kind = match error {
        _ if error.is::<Ambiguous>() => ErrorKind::AmbiguousMove,
        _ if error.is::<ForeignSquare>() => ErrorKind::OtherVariant,
        _ => usual,
    };
    kind.at(line, format!("{error:#}"))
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
