//! One game while its tokens arrive, and where it ends: many files mark that with nothing.

use std::collections::HashSet;
use std::mem;

use super::brackets::Brackets;
use super::error::ErrorKind;
use super::record::{Item, MoveNumber, Record, Tag, WrittenMove};
use super::token::Token;
use super::window::{Gap, MAX_GAME_BYTES, Place};
use super::words::{hidden_move, is_opening_move, resembles_move};
use crate::notation::decoder::is_garbled;
use crate::notation::printable::Excerpt;

/// How deep variations may nest.
const MAX_NESTING: usize = 100;

/// What the text is wanted for, which settles the few cases that it leaves open.
#[derive(Clone, Copy, PartialEq, Eq, Default)]
pub(crate) enum Purpose {
    /// Lines that could be one game or several are one.
    #[default]
    Games,
    /// Such lines are several.
    Openings,
    /// One game, in which a word is a slip and no remark.
    Typed,
}

/// The part of a game that its latest tag, move or result belongs to. Notes never change it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default)]
pub enum Stage {
    #[default]
    Before,
    Tags,
    Moves,
    Result,
}

#[derive(Default)]
pub struct Draft {
    pub stage: Stage,
    /// Whether the last move was written as `1115`.
    pub is_compact: bool,
    purpose: Purpose,
    record: Record,
    tag_names: HashSet<String>,
    /// Whether it has tags, other than a bare FEN.
    is_tagged: bool,
    brackets: Brackets,
    /// The index of the notes that head the next game, unless this one goes on.
    heading: Option<usize>,
    /// The index of this line's first note, while the line has had only notes.
    line_start: Option<usize>,
    /// A number, with its index and gap. It stands as a note until its move comes.
    number: Option<(MoveNumber, usize, Gap)>,
    next_number: Option<MoveNumber>,
    /// The first prose since the last move.
    prose: Option<String>,
    /// Whether the last token was a move, or stuck to one.
    is_at_move: bool,
    /// Moves of the main line since the position was set up.
    plies: usize,
    bytes: usize,
    has_error: bool,
    /// It passed a limit and has been reported, so only its end is of interest.
    is_refused: bool,
}

impl Draft {
    pub fn new(purpose: Purpose) -> Self {
        Self { purpose, stage: if purpose == Purpose::Typed { Stage::Tags } else { Stage::Before }, ..Self::default() }
    }

    pub fn is_in_brackets(&self) -> bool {
        !self.brackets.pairs.is_empty()
    }

    pub fn has_words_in_brackets(&self) -> bool {
        self.brackets.pairs.last().is_some_and(|pair| pair.prose.is_some())
    }

    pub fn has_fen(&self) -> bool {
        self.tag_names.contains("fen") && self.stage != Stage::Result
    }

    /// Whether `token` is a tag that this game's header still lacks.
    pub fn awaits(&self, token: &Token) -> bool {
        !self.has_body() && matches!(token, Token::Tag(name, _) if !self.tag_names.contains(&tag_key(name)))
    }

    /// Whether there is a position for a move or a result to belong to.
    pub fn has_body(&self) -> bool {
        self.stage == Stage::Moves || self.has_fen() || self.purpose == Purpose::Typed
    }

    /// Whether prose after this gap is set apart from any moves, as a title or a footer is.
    pub fn is_aside(&self, gap: Gap) -> bool {
        self.stage != Stage::Moves || gap == Gap::BlankLine || self.heading.is_some()
    }

    pub fn touches_move(&self, gap: Gap) -> bool {
        gap == Gap::None && self.is_at_move
    }

    /// Whether `token` is clear evidence of the next game. In a list, a new line is.
    pub fn is_ended_by(&self, token: &Token, gap: Gap, is_list: bool) -> bool {
        let starts_line = gap >= Gap::NewLine || self.line_start.is_some();
        match token {
            Token::Tag(name, _) => self.stage >= Stage::Moves || self.restarts_header(name, gap),
            Token::BrokenTag => self.stage >= Stage::Moves,
            // Comments and a result are a whole game, but a second result alone is none.
            Token::Result => self.stage == Stage::Result && self.heading.is_some() && self.prose.is_none(),
            Token::Move(_) | Token::Setup(_) if self.stage == Stage::Result => true,
            Token::Move(_) if self.stage == Stage::Before || self.is_in_brackets() => false,
            Token::Move(_) if is_list && !self.is_tagged && starts_line => true,
            Token::Move(text) => {
                let number = self.number.map(|(number, ..)| number).filter(|&number| Some(number) != self.next_number);
                let is_first = number == Some(MoveNumber { number: 1, is_reply: false });
                let title = self.heading.and_then(|index| self.record.items.get(index)?.as_comment());
                let has_next_title = title.is_some_and(|title| self.is_next_title(title));
                match self.prose {
                    None => is_first && starts_line && self.plies > 1,
                    Some(_) => self.plies > 0 && (is_first || has_next_title) && is_opening_move(text),
                }
            }
            _ => false,
        }
    }

    /// Whether prose starts as this game's title did, as `Game 2` does after `Game 1`. Other lines may label notes.
    fn is_next_title(&self, prose: &str) -> bool {
        let title = self.record.items.first().and_then(Item::as_comment).filter(|_| !self.is_tagged);
        title.is_some_and(|title| title.split_whitespace().next() == prose.split_whitespace().next())
    }

    /// Problems often have tags and nothing else, so only a repeated tag shows the next one.
    fn restarts_header(&self, name: &str, gap: Gap) -> bool {
        let is_first = self.record.tags.first().is_some_and(|first| tag_key(&first.name) == tag_key(name));
        (is_first || gap == Gap::BlankLine || name.eq_ignore_ascii_case("FEN"))
            && self.tag_names.contains(&tag_key(name))
    }

    /// The line of a token after this gap heads the next game, if there is one.
    pub fn begin_heading(&mut self, gap: Gap) {
        self.heading.get_or_insert(self.line_start.filter(|_| gap < Gap::NewLine).unwrap_or(self.record.items.len()));
    }

    /// Returns this game, and becomes the draft of the next, with the notes that lead up to it.
    pub fn start_next(&mut self, gap: Gap) -> Option<Record> {
        let mut next = Self::new(self.purpose);
        let number =
            self.number.filter(|&(.., before)| !self.is_in_brackets() && (gap < Gap::NewLine || before >= gap));
        let starts = [self.heading, self.line_start.filter(|_| gap < Gap::NewLine), number.map(|(_, index, _)| index)];
        if let Some(start) = starts.into_iter().flatten().min() {
            next.record.items = self.record.items.split_off(start);
            next.number = number.map(|(number, index, gap)| (number, index - start, gap));
        }
        mem::replace(self, next).finish()
    }

    /// The game, unless there was none.
    pub fn finish(mut self) -> Option<Record> {
        if let Some(line) = self.brackets.pairs.first().map(|pair| pair.line) {
            (0..self.brackets.pairs.len()).for_each(|_| self.close_brackets());
            self.report(line, "a variation is not closed with ')'".to_owned());
        }
        ((self.stage != Stage::Before || self.has_error) && !self.is_refused).then_some(self.record)
    }

    /// Takes a token and its text. Returns the game at once if that puts it past a limit.
    pub fn push(&mut self, token: Token, text: &str, place: Place) -> Option<Record> {
        if self.is_refused {
            self.stage = if token == Token::Result { Stage::Result } else { self.stage };
            return None;
        }
        if self.stage == Stage::Before {
            self.record.line = place.line;
        }
        self.bytes += text.len() + usize::from(place.gap != Gap::None);
        let cause = if self.bytes > MAX_GAME_BYTES {
            format!("the game is longer than the limit of {} MiB", MAX_GAME_BYTES >> 20)
        } else if self.brackets.pairs.len() == MAX_NESTING && token == Token::Open {
            format!("variations nest deeper than the limit of {MAX_NESTING}")
        } else {
            self.accept(token, text, place);
            return None;
        };
        let refused = Self { is_refused: true, stage: Stage::Moves, ..Self::new(self.purpose) };
        let items = vec![Item::Error(ErrorKind::TooLarge.at(place.line, cause))];
        Some(Record { items, ..mem::replace(self, refused).record })
    }

    /// Every arm keeps the words of its token.
    fn accept(&mut self, token: Token, text: &str, place @ Place { line, gap }: Place) {
        let is_stuck = self.touches_move(gap);
        let is_suffix = matches!(token, Token::Strength | Token::Glyph(_) | Token::NoteMark | Token::Word);
        self.is_at_move = matches!(token, Token::Move(_) | Token::Close) || is_stuck && is_suffix;
        let number = self.number.take();
        if self.is_in_brackets() {
            self.brackets.remember(text, gap != Gap::None);
        } else if gap >= Gap::NewLine {
            self.line_start = Some(self.record.items.len());
        }
        if is_garbled(text) && !self.is_in_brackets() {
            self.warn(line, format!("{} is garbled: the file mixes encodings; save its parts in one", Excerpt(text)));
        }
        match token {
            Token::Tag(name, value) => {
                self.enter(Stage::Tags);
                self.is_tagged |= text.starts_with('[');
                self.tag_names.insert(tag_key(name));
                self.record.tags.push(Tag { name: name.to_owned(), value, line });
            }
            Token::Number(number) => {
                self.number = Some((number, self.items().len(), gap));
                self.note(text);
            }
            Token::Move(squares) => {
                self.is_compact = text.bytes().all(|byte| byte.is_ascii_digit());
                self.push_move(squares, number, line);
            }
            Token::Setup(text) => {
                self.enter(Stage::Moves);
                self.plies = if self.is_in_brackets() { self.plies } else { 0 };
                self.items().push(Item::Setup { line, text: text.to_owned() });
            }
            Token::Strength => match self.items().iter_mut().rev().take(2).find(|item| !matches!(item, Item::Glyph(_)))
            {
                Some(Item::Move(written)) if written.strength.is_empty() => text.clone_into(&mut written.strength),
                _ => self.note(text),
            },
            Token::Glyph(glyph) => self.items().push(Item::Glyph(glyph)),
            Token::Comment(text) => {
                if gap == Gap::BlankLine && self.stage == Stage::Result {
                    self.heading.get_or_insert(self.record.items.len());
                }
                self.number = number;
                self.note(text);
            }
            Token::Open => self.brackets.open(line),
            Token::Close if self.is_in_brackets() => self.close_brackets(),
            Token::Close if number.is_none() && self.stage == Stage::Moves => {
                self.report(line, "')' closes no variation".to_owned());
            }
            Token::Close | Token::Punctuation | Token::End => self.number = number,
            Token::Result if self.takes_result() => {
                self.enter(Stage::Result);
                self.record.terminator = Some(text.to_owned());
            }
            Token::Result if text == "*" => {}
            Token::Result | Token::NoteMark => self.note(text),
            Token::Word => {
                if let Some(pair) = self.brackets.pairs.last_mut() {
                    let is_prose = !is_stuck && text.contains(char::is_alphabetic) && !resembles_move(text);
                    pair.prose = pair.prose.or(is_prose.then_some(pair.items.len()));
                } else if resembles_move(text) || text.starts_with('}') {
                    self.report(line, stray_text(text));
                }
                self.note(text);
            }
            Token::Prose => self.push_prose(text, place),
            Token::BrokenTag => {
                self.enter(Stage::Tags);
                self.report(line, format!("bad tag {}; the form is [Name \"value\"]", Excerpt(text)));
                self.note(text);
            }
            Token::UnclosedComment(text) => {
                self.report(line, "a comment is not closed with '}'".to_owned());
                self.note(text);
            }
        }
    }

    /// The game goes on, so the notes up to here were its own.
    fn enter(&mut self, stage: Stage) {
        if !self.is_in_brackets() {
            (self.stage, self.heading, self.line_start, self.prose) = (stage, None, None, None);
        }
    }

    fn push_move(&mut self, text: String, number: Option<(MoveNumber, usize, Gap)>, line: u64) {
        if let Some((_, index, _)) = number {
            self.items().remove(index);
        }
        let (number, gap) = number.map(|(number, _, gap)| (number, gap)).unzip();
        if !self.is_in_brackets() {
            // A move after prose may belong to a note. Only a line that counts on shows that it does not.
            let counts_on = number == self.next_number && gap >= Some(Gap::NewLine);
            if let Some(prose) = self.prose.take().filter(|_| self.plies > 0 && !counts_on) {
                let advice = "put a note in {braces} and a variation in (brackets)";
                self.report(line, format!("{} is not a move, and {text} comes after it; {advice}", Excerpt(&prose)));
            }
            self.next_number = number.or(self.next_number).map(MoveNumber::next);
            self.plies += 1;
        }
        self.enter(Stage::Moves);
        self.items().push(Item::Move(WrittenMove { number, text, strength: String::new(), line }));
    }

    fn takes_result(&self) -> bool {
        let has_game = self.stage != Stage::Before || !self.record.items.is_empty() && self.prose.is_none();
        has_game && self.stage != Stage::Result && !self.is_in_brackets()
    }

    fn push_prose(&mut self, text: &str, Place { line, gap }: Place) {
        let (is_aside, first) = (self.is_aside(gap), text.split_whitespace().next().unwrap_or(text));
        let is_title = self.stage == Stage::Result || self.stage != Stage::Before && self.is_next_title(text);
        if gap == Gap::BlankLine || gap == Gap::NewLine && is_title {
            self.heading.get_or_insert(self.record.items.len());
        }
        let has_letters = text.contains(char::is_alphabetic);
        let is_slip =
            first.contains(|next: char| next.is_numeric() || next == '}') && (gap < Gap::NewLine || !has_letters);
        let is_typed = self.purpose == Purpose::Typed && text != "moves";
        match hidden_move(text) {
            _ if is_typed || is_slip && !is_aside => self.report(line, stray_text(first)),
            Some(word) if !is_aside => self.report(line, stray_text(word)),
            Some(word) => self.warn(line, format!("{} stands in a title or note, so it is not played", Excerpt(word))),
            None => {}
        }
        // A sign such as `±` belongs to the move before it.
        if gap >= Gap::NewLine || text.contains(char::is_alphanumeric) {
            self.prose.get_or_insert_with(|| text.to_owned());
        }
        self.note(text);
    }

    fn close_brackets(&mut self) {
        let item = self.brackets.close();
        if matches!(item, Some(Item::Variation(_))) {
            (self.line_start, self.heading) = (None, None);
        }
        self.items().extend(item);
    }

    /// Only the first error is kept, since a replay ends there.
    fn report(&mut self, line: u64, cause: String) {
        if !mem::replace(&mut self.has_error, true) {
            self.record.items.push(Item::Error(ErrorKind::Syntax.at(line, cause)));
            (self.heading, self.line_start) = (None, None);
        }
    }

    fn warn(&mut self, line: u64, cause: String) {
        self.record.items.push(Item::Warning(ErrorKind::Syntax.at(line, cause)));
    }

    fn note(&mut self, text: &str) {
        self.items().push(Item::comment(text));
    }

    fn items(&mut self) -> &mut Vec<Item> {
        self.brackets.pairs.last_mut().map_or(&mut self.record.items, |pair| &mut pair.items)
    }
}

/// The same for all names that are written alike.
fn tag_key(name: &str) -> String {
    name.to_ascii_lowercase().replace(|character: char| !character.is_alphanumeric(), "_")
}

fn stray_text(text: &str) -> String {
    format!("{} is not a move; moves are written 11-15 or 9x18x27, and comments in {{braces}}", Excerpt(text))
}
