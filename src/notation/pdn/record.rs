//! A game as it is written down.

use std::fmt;

use super::error::Error;
use super::result::GameResult;
use crate::notation::move_text::short_text;
use crate::rules::{Color, Game, Move, Position, Rules};

/// Holds a FEN's `H` field, for which the standard has no place.
pub(super) const CLOCK_TAG: &str = "HalfMoveClock";
/// The tag of each house rule, and the rule.
pub(super) const HOUSE_RULE_TAGS: [(&str, RuleField); 3] = [
    ("ForcedCapture", |rules| &mut rules.forced_capture),
    ("Regicide", |rules| &mut rules.regicide),
    ("CountWins", |rules| &mut rules.count_wins),
];
type RuleField = fn(&mut Rules) -> &mut bool;

/// One game's tags and moves, not yet checked against the rules. `Display` writes it as PDN 3.0.
#[derive(Clone, Default, Debug)]
#[non_exhaustive]
pub struct Record {
    /// Its place in the file, from 1.
    pub number: u64,
    /// The line on which it starts.
    pub line: u64,
    /// In the order of the file.
    pub tags: Vec<Tag>,
    /// The moves, and what stands between them.
    pub items: Vec<Item>,
    /// The result or asterisk after the last move, as it is written.
    pub terminator: Option<String>,
}

/// `[Name "value"]`.
#[derive(Clone, Debug)]
pub struct Tag {
    /// In the letter case of the file.
    pub name: String,
    /// Without its quotes and escapes.
    pub value: String,
    pub(super) line: u64,
}

/// One part of a game's body.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Item {
    /// A move of the line that this item is in.
    Move(WrittenMove),
    /// The text between braces, or prose that had none.
    Comment(String),
    /// A numeric annotation glyph, such as `$7`.
    Glyph(u32),
    /// Another way to play, instead of the move before it.
    Variation(Vec<Item>),
    /// A new position in mid-game.
    Setup {
        /// Its line in the file.
        line: u64,
        /// The text between the two slashes.
        text: String,
    },
    /// The place of something that is not PDN. What stood there follows as a comment.
    Error(Error),
    /// The place of something that may not be meant as it was taken, such as a move in a title.
    Warning(Error),
}

/// A move as the file has it, which may be illegal.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct WrittenMove {
    /// The number before it, if any.
    pub number: Option<MoveNumber>,
    /// Its squares, with `-` or `x` between them.
    pub text: String,
    /// Such as `!` or `?!`; often empty.
    pub strength: String,
    /// Its line in the file.
    pub line: u64,
}

/// `12.`, or `12...` for White's reply.
#[derive(Clone, Copy, PartialEq, Eq, Debug, derive_more::Display)]
#[display("{number}{}", if *is_reply { "..." } else { "." })]
pub struct MoveNumber {
    /// From 1.
    pub number: u32,
    /// Whether it is the second move of that number.
    pub is_reply: bool,
}

impl Record {
    /// The moves of `game`, with the tags that are needed to replay them and the result if it is over.
    pub fn from_game(game: &Game) -> Self {
        let mut record = Self::default();
        record.push_tag("Result", game.outcome().map(GameResult::from).unwrap_or_default());
        record.push_tag("GameType", 21);
        if game.start() != Position::START {
            record.push_tag("SetUp", 1);
            record.push_tag("FEN", game.start());
        }
        if game.quiet_plies_at_start() > 0 {
            record.push_tag(CLOCK_TAG, game.quiet_plies_at_start());
        }
        let (mut rules, mut standard) = (game.rules(), Rules::STANDARD);
        for (name, rule) in HOUSE_RULE_TAGS {
            if rule(&mut rules) != rule(&mut standard) {
                record.push_tag(name, rule(&mut rules));
            }
        }
        record.items = Item::line(game.start(), game.played(), MoveNumber::first(game.start().turn()));
        record
    }

    /// Sets a tag. A new one goes before `Result`, so that tags stand in the order in which they were set.
    #[must_use]
    pub fn with_tag(mut self, name: &str, value: impl fmt::Display) -> Self {
        let place_of = |name: &str| self.tags.iter().position(|tag| tag.name.eq_ignore_ascii_case(name));
        let tag = Tag { name: name.to_owned(), value: value.to_string(), line: self.line };
        match (place_of(name), place_of("Result")) {
            (Some(index), _) => self.tags[index] = tag,
            (None, result) => self.tags.insert(result.unwrap_or(self.tags.len()), tag),
        }
        self
    }

    /// Puts one comment after each move of the main line, in order. An empty one is left out.
    #[must_use]
    pub fn with_comments(mut self, comments: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let mut comments = comments.into_iter();
        for item in std::mem::take(&mut self.items) {
            let comment = matches!(item, Item::Move(_)).then(|| comments.next()).flatten();
            self.items.push(item);
            self.items
                .extend(comment.filter(|text| !text.as_ref().is_empty()).map(|text| Item::comment(text.as_ref())));
        }
        self
    }

    /// The value of a tag, named in any letter case, unless it is missing or empty.
    pub fn tag(&self, name: &str) -> Option<&str> {
        self.find_tag(name).map(|tag| tag.value.trim())
    }

    /// The name of the player of `color`. Some files call Black Red.
    pub fn player(&self, color: Color) -> Option<&str> {
        match color {
            Color::Black => self.tag("Black").or(self.tag("Red")),
            Color::White => self.tag("White"),
        }
    }

    /// The players, the event and the date, as far as the tags give them.
    pub fn title(&self) -> String {
        let is_known = |value: &&str| value.contains(char::is_alphanumeric);
        let players = match [Color::Black, Color::White].map(|color| self.player(color).filter(is_known)) {
            [None, None] => None,
            [black, white] => Some(format!("{} v {}", black.unwrap_or("?"), white.unwrap_or("?"))),
        };
        let parts = [players.as_deref(), self.tag("Event"), self.tag("Date")];
        parts.into_iter().flatten().filter(is_known).collect::<Vec<_>>().join(", ")
    }

    pub(super) fn find_tag(&self, name: &str) -> Option<&Tag> {
        self.tags.iter().find(|tag| tag.name.eq_ignore_ascii_case(name) && !tag.value.trim().is_empty())
    }

    /// The moves of the main line.
    pub fn moves(&self) -> impl Iterator<Item = &WrittenMove> {
        self.items.iter().filter_map(Item::as_move)
    }

    fn push_tag(&mut self, name: &str, value: impl fmt::Display) {
        self.tags.push(Tag { name: name.to_owned(), value: value.to_string(), line: self.line });
    }
}

impl Item {
    pub(crate) fn comment(text: &str) -> Self {
        Self::Comment(text.trim().to_owned())
    }

    /// The text, if this is a comment.
    pub fn as_comment(&self) -> Option<&str> {
        if let Self::Comment(text) = self { Some(text) } else { None }
    }

    pub(super) fn as_move(&self) -> Option<&WrittenMove> {
        if let Self::Move(written) = self { Some(written) } else { None }
    }

    /// Whether this is a move with no mark such as `!`.
    pub(crate) fn is_bare_move(&self) -> bool {
        matches!(self, Self::Move(written) if written.strength.is_empty())
    }

    /// `moves` played from `position`, numbered from `number`.
    pub(crate) fn line(mut position: Position, moves: &[Move], mut number: MoveNumber) -> Vec<Self> {
        let write = |(index, &mv)| {
            let (text, shown) = (short_text(&position, mv), Some(number).filter(|_| index == 0 || !number.is_reply));
            (position, number) = (position.after(mv), number.next());
            Self::Move(WrittenMove { number: shown, text, strength: String::new(), line: 0 })
        };
        moves.iter().enumerate().map(write).collect()
    }
}

impl MoveNumber {
    /// The number of a game's first move.
    pub(crate) fn first(turn: Color) -> Self {
        Self { number: 1, is_reply: turn == Color::White }
    }

    #[must_use]
    pub(crate) fn next(self) -> Self {
        Self { number: self.number.saturating_add(self.is_reply.into()), is_reply: !self.is_reply }
    }
}
