//! One game while its tokens arrive, and where it ends: many files mark that with nothing.
//!
//! Prose is kept as comments under one rule: whatever could be a move or a position is taken as one, or reported
//! with its line. So a move after prose, a word with a digit among the moves and a move in a title are all reported.

use std::collections::HashSet;
use std::mem;

use super::error::ErrorKind;
use super::record::{GameResult, Item, MoveNumber, Record, Tag, WrittenMove};
use super::token::{Token, is_note_mark, tokens};
use super::window::{Gap, MAX_GAME_BYTES, Place};
use crate::notation::move_text::DASHES;
use crate::notation::printable::Excerpt;

/// How deep variations may nest.
const MAX_NESTING: usize = 100;

/// The part of a game that the latest token, comments aside, belongs to.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default)]
enum Stage {
    #[default]
    Before,
    Tags,
    Moves,
    Result,
}

#[derive(Default)]
pub struct Draft {
    record: Record,
    stage: Stage,
    tag_names: HashSet<String>,
    /// The variations that are open, each with the line of its bracket.
    variations: Vec<(u64, Vec<Item>)>,
    /// Remarks that head the next game, unless this one goes on or is the last.
    heading: Vec<Item>,
    /// How the prose since the last move starts.
    prose: Option<String>,
    /// The number for the next move.
    number: Option<MoveNumber>,
    /// The line of a number without a dot, while it waits for its move.
    numeral_line: Option<u64>,
    /// Moves of the main line since the position was set up.
    plies: usize,
    bytes: usize,
    has_error: bool,
    /// It passed a limit and has been reported, so only its end is of interest.
    is_refused: bool,
}

impl Draft {
    /// Whether prose at the start of `text` would be outside the moves.
    pub fn admits_title(&self, text: &str, gap: Gap) -> bool {
        if matches!(self.stage, Stage::Before | Stage::Result) {
            return gap >= Gap::NewLine || text.starts_with(|first: char| first.is_alphabetic() || first == '(');
        }
        (gap == Gap::BlankLine || (gap == Gap::NewLine && self.has_title()))
            && self.variations.is_empty()
            && (self.stage == Stage::Moves || self.tag_names.contains("fen"))
            && !text.starts_with(|first: char| first.is_ascii_digit())
    }

    /// Whether a token after this gap is stuck to a move.
    pub fn touches_move(&self, gap: Gap) -> bool {
        let items = self.variations.last().map_or(&self.record.items, |(_, items)| items);
        gap == Gap::None && !self.has_result() && matches!(items.last(), Some(Item::Move(_)))
    }

    /// Whether the main line has moves, and the next move would join it.
    pub fn is_in_main_line(&self) -> bool {
        self.plies > 0 && self.variations.is_empty() && !self.has_result()
    }

    pub fn has_result(&self) -> bool {
        self.stage == Stage::Result
    }

    fn has_title(&self) -> bool {
        self.prose.is_some() && !self.heading.is_empty()
    }

    /// Whether `token` belongs to the next game.
    pub fn is_ended_by(&self, token: &Token, gap: Gap) -> bool {
        let has_body = self.stage == Stage::Moves;
        let follows_prose = || has_body && self.prose.is_some() && (self.has_title() || gap == Gap::BlankLine);
        match token {
            // Comments and a result are a whole game, but a second result alone is none.
            Token::Result(_) => self.has_result() && !self.heading.is_empty() && self.prose.is_none(),
            Token::Comment(_) | Token::Title(_) | Token::Punctuation => false,
            _ if self.has_result() => true,
            Token::Tag(name, _) => has_body || self.restarts_header(name, gap),
            Token::BrokenTag(_) => has_body,
            Token::Number(MoveNumber { number: 1, is_reply: false }) => {
                follows_prose() || (gap >= Gap::NewLine && self.plies > 1 && self.variations.is_empty())
            }
            Token::Move(_) => follows_prose() && self.record.tags.is_empty(),
            _ => false,
        }
    }

    /// Problems often have tags and nothing else, so only a repeated tag shows the next one.
    fn restarts_header(&self, name: &str, gap: Gap) -> bool {
        let is_first = self.record.tags.first().is_some_and(|first| first.name.eq_ignore_ascii_case(name));
        (is_first || gap == Gap::BlankLine || name.eq_ignore_ascii_case("FEN"))
            && self.tag_names.contains(&name.to_ascii_lowercase())
    }

    /// Returns this game, and becomes the draft of the next.
    pub fn start_next(&mut self) -> Option<Record> {
        let mut next = Self::default();
        if self.has_result() || self.has_title() {
            next.record.items = mem::take(&mut self.heading);
        }
        mem::replace(self, next).finish()
    }

    /// The game, unless there was none.
    pub fn finish(mut self) -> Option<Record> {
        self.refuse_numeral();
        if let Some(&(line, _)) = self.variations.first() {
            (0..self.variations.len()).for_each(|_| self.close_variation());
            self.report(line, "a variation is not closed with ')'".to_owned());
        }
        self.record.items.append(&mut self.heading);
        (self.stage != Stage::Before && !self.is_refused).then_some(self.record)
    }

    /// Takes a token of `length` bytes. Returns the game at once if that puts it past a limit.
    pub fn push(&mut self, token: Token, place: Place, length: usize) -> Option<Record> {
        if self.is_refused {
            self.stage = if matches!(token, Token::Result(_)) { Stage::Result } else { self.stage };
            return None;
        }
        if self.stage == Stage::Before {
            self.record.line = place.line;
        }
        self.bytes += length + usize::from(place.gap != Gap::None);
        let cause = if self.bytes > MAX_GAME_BYTES {
            format!("the game is longer than the limit of {} MiB", MAX_GAME_BYTES >> 20)
        } else if self.variations.len() == MAX_NESTING && token == Token::Open {
            format!("variations nest deeper than the limit of {MAX_NESTING}")
        } else {
            self.accept(token, place);
            return None;
        };
        let record = mem::replace(self, Self { is_refused: true, stage: Stage::Moves, ..Self::default() }).record;
        Some(Record { items: vec![Item::Error(ErrorKind::TooLarge.at(place.line, cause))], ..record })
    }

    fn accept(&mut self, token: Token, place @ Place { line, gap }: Place) {
        let is_set_apart = gap == Gap::BlankLine && self.stage != Stage::Before && self.variations.is_empty();
        match token {
            Token::Punctuation | Token::End => {}
            Token::Result(_) if self.stage == Stage::Before && self.record.items.is_empty() => {}
            Token::Comment(text) if is_set_apart || !self.heading.is_empty() => self.heading.push(Item::comment(text)),
            Token::Comment(text) => self.items().push(Item::comment(text)),
            Token::Title(text) => {
                let heads = gap >= Gap::NewLine || self.stage == Stage::Before;
                if heads {
                    self.prose.get_or_insert_with(|| text.to_owned());
                }
                let items = if heads || !self.heading.is_empty() { &mut self.heading } else { &mut self.record.items };
                let hidden = tokens(text).find_map(|(token, text)| matches!(token, Token::Move(_)).then_some(text));
                items.extend(hidden.map(|hidden| {
                    let cause = format!("{} stands in a title or note, so it is not played", Excerpt(hidden));
                    Item::Warning(ErrorKind::Syntax.at(line, cause))
                }));
                items.push(Item::comment(text));
            }
            token => {
                // The game goes on, so these remarks were its own.
                self.record.items.append(&mut self.heading);
                self.prose.take_if(|_| self.plies == 0 || self.stage == Stage::Result);
                self.accept_content(token, place);
            }
        }
    }

    fn accept_content(&mut self, token: Token, place @ Place { line, .. }: Place) {
        if !matches!(token, Token::Move(_) | Token::Close | Token::Ellipsis) {
            self.refuse_numeral();
        }
        let is_tag = matches!(token, Token::Tag(..) | Token::BrokenTag(_));
        self.stage = self.stage.max(if is_tag { Stage::Tags } else { Stage::Moves });
        match token {
            Token::Tag(name, value) => {
                self.tag_names.insert(name.to_ascii_lowercase());
                self.record.tags.push(Tag { name: name.to_owned(), value, line });
            }
            Token::Number(number) => self.number = Some(number),
            Token::Numeral(number) => {
                (self.number, self.numeral_line) = (Some(MoveNumber { number, is_reply: false }), Some(line));
            }
            Token::Ellipsis => self.number.iter_mut().for_each(|number| number.is_reply = true),
            Token::Move(text) => self.push_move(text, line),
            Token::Strength(mark) => match self.items().last_mut() {
                Some(Item::Move(written)) if written.strength.is_empty() => mark.clone_into(&mut written.strength),
                _ => self.items().push(Item::comment(mark)),
            },
            Token::Glyph(glyph) => self.items().push(Item::Glyph(glyph)),
            Token::Setup(text) => {
                self.plies = if self.variations.is_empty() { 0 } else { self.plies };
                self.items().push(Item::Setup { line, text: text.to_owned() });
            }
            Token::Open => self.variations.push((line, Vec::new())),
            Token::Close if !self.variations.is_empty() => self.close_variation(),
            // The bracket of `1) 11-15`.
            Token::Close if self.numeral_line.is_some() => {}
            Token::Close => self.report(line, "')' closes no variation".to_owned()),
            Token::Result(result) if self.variations.is_empty() => self.push_result(result),
            Token::Result(result) => self.items().push(Item::comment(&result.to_string())),
            Token::Word(word) => self.push_word(word, place),
            Token::BrokenTag(text) => {
                self.report(line, format!("bad tag {}; the form is [Name \"value\"]", Excerpt(text)));
                self.items().push(Item::comment(text));
            }
            Token::UnclosedComment(text) => {
                self.report(line, "a comment is not closed with '}'".to_owned());
                self.items().push(Item::comment(text));
            }
            Token::Comment(_) | Token::Title(_) | Token::Punctuation | Token::End => {}
        }
    }

    fn push_move(&mut self, text: String, line: u64) {
        if let Some(prose) = self.prose.take_if(|_| self.variations.is_empty()) {
            let advice = "put a note in {braces} and a variation in (brackets)";
            self.report(line, format!("{} is not a move, and {text} comes after it; {advice}", Excerpt(&prose)));
        }
        self.numeral_line = None;
        self.plies += usize::from(self.variations.is_empty());
        let written = WrittenMove { number: self.number.take(), text, strength: String::new(), line };
        self.items().push(Item::Move(written));
    }

    fn push_result(&mut self, result: GameResult) {
        if mem::replace(&mut self.stage, Stage::Result) != Stage::Result {
            (self.record.terminator, self.prose) = (result, None);
        }
    }

    /// Keeps a word as a comment. In brackets it is one: older files have their notes there.
    fn push_word(&mut self, word: &str, place: Place) {
        let is_mark = place.gap < Gap::NewLine && is_note_mark(word);
        if self.variations.is_empty() && !is_mark {
            let letters = word.trim_start_matches(|first| first == '(' || DASHES.contains(first));
            if word.contains(char::is_numeric) || !letters.starts_with(char::is_alphabetic) {
                self.report(place.line, stray_text(word));
            } else if self.plies > 0 && !self.touches_move(place.gap) {
                self.prose.get_or_insert_with(|| word.to_owned());
            }
        }
        match self.items().last_mut() {
            Some(Item::Comment(text)) => text.extend([" ", word]),
            _ => self.items().push(Item::comment(word)),
        }
    }

    fn close_variation(&mut self) {
        self.refuse_numeral();
        self.number = None;
        let items = self.variations.pop().map(|(_, items)| items).unwrap_or_default();
        if items.iter().all(|item| matches!(item, Item::Comment(_))) {
            self.items().extend(items);
        } else {
            self.items().push(Item::Variation(items));
        }
    }

    fn refuse_numeral(&mut self) {
        if let Some(line) = self.numeral_line.take()
            && let Some(MoveNumber { number, .. }) = self.number.take()
        {
            self.push_word(&number.to_string(), Place { line, gap: Gap::Space });
        }
    }

    /// Only the first error is kept, since a replay ends there.
    fn report(&mut self, line: u64, cause: String) {
        if !mem::replace(&mut self.has_error, true) {
            self.record.items.push(Item::Error(ErrorKind::Syntax.at(line, cause)));
        }
    }

    fn items(&mut self) -> &mut Vec<Item> {
        self.variations.last_mut().map_or(&mut self.record.items, |(_, items)| items)
    }
}

pub fn stray_text(text: &str) -> String {
    format!("{} is not a move; moves are written 11-15 or 9x18x27, and comments in {{braces}}", Excerpt(text))
}
