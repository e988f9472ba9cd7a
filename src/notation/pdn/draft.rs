//! One game while its tokens arrive, and where it ends: many files mark that with nothing.

use std::collections::HashSet;
use std::mem;

use super::record::Tag;
use super::token::Token;
use super::window::{Gap, Place};
use super::{GameResult, Item, MAX_GAME_BYTES, MAX_NESTING, MoveNumber, Record, WrittenMove};
use crate::notation::Excerpt;

/// How the words that books print after a game's last move begin.
const CLOSING_WORDS: [&str; 17] = [
    "and", "b.w", "black", "bw", "draw", "drawn", "draws", "etc", "r.w", "red", "resigned", "resigns", "w.w", "white",
    "win", "wins", "ww",
];

#[derive(Default)]
pub struct Draft {
    record: Record,
    tag_names: HashSet<String>,
    /// The variations that are open, each with the line of its bracket.
    variations: Vec<(u64, Vec<Item>)>,
    /// Remarks that head the next game, unless this one goes on or is the last.
    loose: Vec<Item>,
    /// The first title among them, and its line.
    loose_title: Option<(u64, String)>,
    /// The number for the next move.
    number: Option<MoveNumber>,
    /// The line of a number without a dot, while it waits for its move.
    numeral_line: Option<u64>,
    /// Moves of the main line since the position was set up.
    plies: usize,
    bytes: usize,
    has_started: bool,
    has_body: bool,
    has_result: bool,
    has_fault: bool,
    /// The last word was part of a remark such as "Black wins on time".
    in_remark: bool,
    /// It passed a limit and has been reported, so only its end is of interest.
    is_refused: bool,
}

impl Draft {
    /// Whether prose at the start of `text` would be outside the moves.
    pub fn admits_title(&self, text: &str, gap: Gap) -> bool {
        let is_set_apart = gap == Gap::BlankLine || (gap == Gap::NewLine && self.loose_title.is_some());
        let may_be_complete = self.variations.is_empty() && (self.has_body || self.tag_names.contains("fen"));
        let starts_remark = |first: char| first.is_alphabetic() || first == '(';
        let is_between_games = self.has_result || !self.has_started;
        (is_between_games && (gap >= Gap::NewLine || text.starts_with(starts_remark)))
            || (is_set_apart && may_be_complete && !text.starts_with(|first: char| first.is_ascii_digit()))
    }

    /// Whether a token after this gap is stuck to a move.
    pub fn touches_move(&self, gap: Gap) -> bool {
        let items = self.variations.last().map_or(&self.record.items, |(_, items)| items);
        gap == Gap::None && !self.has_result && matches!(items.last(), Some(Item::Move(_)))
    }

    /// Whether `token` belongs to the next game.
    pub fn is_ended_by(&self, token: &Token, gap: Gap) -> bool {
        let follows_title = self.has_body && self.loose_title.is_some();
        match token {
            // Comments and a result are a whole game, but a second result alone is none.
            Token::Result(_) => self.has_result && !self.loose.is_empty() && self.loose_title.is_none(),
            Token::Comment(_) | Token::Title(_) | Token::Punctuation => false,
            _ if self.has_result => true,
            Token::Tag(name, _) => self.has_body || self.restarts_header(name, gap),
            Token::BrokenTag(_) => self.has_body,
            Token::Number(MoveNumber { number: 1, is_reply: false }) => {
                follows_title || (gap >= Gap::NewLine && self.plies > 1 && self.variations.is_empty())
            }
            Token::Move(_) => follows_title && self.record.tags.is_empty(),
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
        if self.has_result || self.loose_title.is_some() {
            next.record.items = mem::take(&mut self.loose);
        }
        mem::replace(self, next).finish()
    }

    /// The game, unless there was none.
    pub fn finish(mut self) -> Option<Record> {
        self.refuse_numeral();
        while let Some(&(line, _)) = self.variations.last() {
            self.close_variation();
            if self.variations.is_empty() {
                self.fault(line, "a variation is not closed with ')'".to_owned());
            }
        }
        self.record.items.append(&mut self.loose);
        (self.has_started && !self.is_refused).then_some(self.record)
    }

    /// Takes a token of `length` bytes. Returns the game at once if that puts it past a limit.
    pub fn push(&mut self, token: Token, place: Place, length: usize) -> Option<Record> {
        if self.is_refused {
            self.has_result |= matches!(token, Token::Result(_));
            return None;
        }
        if !self.has_started {
            self.record.line = place.line;
        }
        self.bytes += length + usize::from(place.gap != Gap::None);
        let cause = if self.bytes > MAX_GAME_BYTES {
            format!("the game is longer than the limit of {} MiB", MAX_GAME_BYTES >> 20)
        } else if token == Token::Open && self.variations.len() == MAX_NESTING {
            format!("variations nest deeper than the limit of {MAX_NESTING}")
        } else {
            self.accept(token, place);
            return None;
        };
        let refused = Self { is_refused: true, has_started: true, has_body: true, ..Self::default() };
        let record = mem::replace(self, refused).record;
        Some(Record { items: vec![Item::Fault { line: place.line, cause }], ..record })
    }

    fn accept(&mut self, token: Token, place @ Place { line, gap }: Place) {
        let is_loose = self.variations.is_empty() && (gap == Gap::BlankLine || !self.loose.is_empty());
        match token {
            Token::Punctuation | Token::End => {}
            Token::Comment(text) if is_loose && self.has_started => self.loose.push(Item::comment(text)),
            Token::Title(text) if gap >= Gap::NewLine || !self.has_started => {
                self.loose.push(Item::comment(text));
                self.loose_title.get_or_insert_with(|| (line, text.to_owned()));
            }
            Token::Comment(text) | Token::Title(text) if is_loose && !self.loose.is_empty() => {
                self.loose.push(Item::comment(text));
            }
            Token::Comment(text) | Token::Title(text) => self.items().push(Item::comment(text)),
            Token::Result(_) if !self.has_started && self.record.items.is_empty() => {}
            token => {
                self.settle_loose();
                self.accept_content(token, place);
                self.has_started = true;
            }
        }
    }

    /// The game goes on, so the loose remarks were its own.
    fn settle_loose(&mut self) {
        if let Some((line, title)) = self.loose_title.take().filter(|_| self.has_body && !self.has_result) {
            self.fault(line, stray_text(&title));
        }
        self.record.items.append(&mut self.loose);
    }

    fn accept_content(&mut self, token: Token, place @ Place { line, .. }: Place) {
        self.in_remark &= matches!(token, Token::Word(_));
        if !matches!(token, Token::Move(_) | Token::Close | Token::Ellipsis) {
            self.refuse_numeral();
        }
        self.has_body |= !matches!(token, Token::Tag(..) | Token::BrokenTag(_));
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
            Token::Strength(mark) => self.push_strength(mark),
            Token::Glyph(glyph) => self.items().push(Item::Glyph(glyph)),
            Token::Setup(text) => {
                self.plies = if self.variations.is_empty() { 0 } else { self.plies };
                self.items().push(Item::Setup { line, text: text.to_owned() });
            }
            Token::Open => self.variations.push((line, Vec::new())),
            Token::Close if !self.variations.is_empty() => self.close_variation(),
            // The bracket of `1) 11-15`.
            Token::Close if self.numeral_line.is_some() => {}
            Token::Close => self.fault(line, "')' closes no variation".to_owned()),
            Token::Result(result) => self.push_result(result),
            Token::Word(word) => self.push_word(word, place),
            Token::BrokenTag(text) => {
                self.fault(line, format!("bad tag {}; the form is [Name \"value\"]", Excerpt(text)));
                self.items().push(Item::comment(text));
            }
            Token::UnclosedComment(text) => {
                self.fault(line, "a comment is not closed with '}'".to_owned());
                self.items().push(Item::comment(text));
            }
            Token::Comment(_) | Token::Title(_) | Token::Punctuation | Token::End => {}
        }
    }

    fn push_move(&mut self, text: String, line: u64) {
        self.numeral_line = None;
        self.plies += usize::from(self.variations.is_empty());
        let written = WrittenMove { number: self.number.take(), text, strength: String::new(), line };
        self.items().push(Item::Move(written));
    }

    fn push_strength(&mut self, mark: &str) {
        match self.items().last_mut() {
            Some(Item::Move(written)) if written.strength.is_empty() => mark.clone_into(&mut written.strength),
            _ => self.items().push(Item::comment(mark)),
        }
    }

    fn push_result(&mut self, result: GameResult) {
        if !self.variations.is_empty() {
            self.items().push(Item::comment(&result.to_string()));
        } else if !mem::replace(&mut self.has_result, true) {
            self.record.terminator = result;
        }
    }

    /// Keeps a word as a comment. In brackets it is one: older files have their notes there.
    fn push_word(&mut self, word: &str, place: Place) {
        let is_note_on_move = self.touches_move(place.gap);
        let bare = word.trim_end_matches(['.', ',', '!']);
        self.in_remark |= is_note_on_move || CLOSING_WORDS.iter().any(|closing| closing.eq_ignore_ascii_case(bare));
        // A word with a digit may be a mistyped move.
        let is_prose = self.in_remark && word.starts_with(char::is_alphabetic) && !word.contains(char::is_numeric);
        if self.variations.is_empty() && !is_prose {
            self.fault(place.line, stray_text(word));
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

    /// Only the first is kept, since a replay ends there.
    fn fault(&mut self, line: u64, cause: String) {
        if !mem::replace(&mut self.has_fault, true) {
            self.record.items.push(Item::Fault { line, cause });
        }
    }

    fn items(&mut self) -> &mut Vec<Item> {
        self.variations.last_mut().map_or(&mut self.record.items, |(_, items)| items)
    }
}

fn stray_text(text: &str) -> String {
    format!("{} is not a move; moves are written 11-15 or 9x18x27, and comments in {{braces}}", Excerpt(text))
}
