//! A game's result: as its record states it, and as its board shows it.

use std::fmt;

use nom::branch::alt;
use nom::bytes::complete::tag;
use nom::character::complete::{digit1, one_of, space0};
use nom::combinator::{map_opt, not, opt, value};
use nom::sequence::terminated;
use nom::{IResult, Parser};

use super::error::{Error, ErrorKind};
use super::record::Record;
use crate::notation::Excerpt;
use crate::notation::move_text::DASHES;
use crate::rules::{Color, Game, Outcome};

/// The result that a record states.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Default, Debug)]
#[non_exhaustive]
pub enum GameResult {
    /// `1-0` for Black, who moves first, and `0-1` for White.
    Win(Color),
    /// `1/2-1/2`.
    Draw,
    /// `0-0`, a double forfeit.
    BothLost,
    /// `*`: unfinished, or not recorded.
    #[default]
    Unknown,
}

impl Record {
    /// The result that the record states, unless its moves end in a win that says otherwise.
    pub fn result(&self) -> GameResult {
        self.replay().result
    }

    /// The result that the `Result` tag gives, or else the one after the last move.
    pub fn stated_result(&self) -> GameResult {
        self.statements().find_map(|(_, result)| result).unwrap_or_default()
    }

    fn statements(&self) -> impl Iterator<Item = (&str, Option<GameResult>)> {
        let texts = self.tag("Result").into_iter().chain(self.terminator.as_deref());
        texts.filter(|text| text.contains(|next| !"*?- ".contains(next))).map(|text| (text, GameResult::read(text)))
    }

    /// The result, and a warning for each statement of it that does not count. `game` is the main line, if it is legal.
    pub(super) fn settle_result(&self, game: Option<&Game>) -> (GameResult, Vec<Error>) {
        // Only a win decides, since players may play on after a draw by the rules.
        let winner = game.and_then(|game| game.outcome()?.winner);
        let (line, stated) = (self.find_tag("Result").map_or(self.line, |tag| tag.line), self.stated_result());
        let mut statements = Vec::from_iter(self.statements());
        statements.dedup_by_key(|(_, result)| *result);
        let warnings = statements.into_iter().filter_map(|(text, result)| {
            let cause = match (result, winner) {
                (None, _) => "cannot be read; the forms are 1-0, 0-1 and 1/2-1/2".to_owned(),
                (Some(result), Some(winner)) if result != GameResult::Win(winner) => {
                    format!("does not count, since {winner} has won on the board; 1-0 is a win for Black")
                }
                (Some(result), None) if result != stated => {
                    "does not count, since the Result tag gives another".to_owned()
                }
                _ => return None,
            };
            Some(ErrorKind::BadTag.at(line, format!("the result {} {cause}", Excerpt(text))))
        });
        (winner.filter(|_| stated != GameResult::Unknown).map_or(stated, GameResult::Win), warnings.collect())
    }
}

impl GameResult {
    /// Reads a score, where a game is worth one point or two.
    pub(super) fn score(input: &str) -> IResult<&str, Self, ()> {
        let points = || alt((value("½", alt((tag("1/2"), tag("½"), tag("0.5"), tag("0,5")))), digit1));
        let separator = || (space0, alt((one_of(DASHES), one_of(":"))), space0);
        let result = |(black, white): (_, Option<_>)| match (black, white.map(|(_, white)| white)) {
            ("1" | "2", Some("0")) => Some(Self::Win(Color::Black)),
            ("0", Some("1" | "2")) => Some(Self::Win(Color::White)),
            ("½", None | Some("½")) | ("1", Some("1")) => Some(Self::Draw),
            ("0", Some("0")) => Some(Self::BothLost),
            _ => None,
        };
        let more = (opt(one_of("-x/")), digit1);
        terminated(map_opt((points(), opt((separator(), points()))), result), not(more)).parse(input)
    }

    /// Reads a score and verdicts such as `Black wins`, among any other words, if all agree and none casts doubt.
    fn read(text: &str) -> Option<Self> {
        let text = text.to_lowercase();
        let words = Vec::from_iter(text.split(|next: char| !next.is_alphanumeric()).filter(|word| !word.is_empty()));
        let side = |word: &str| match word {
            "black" | "red" | "b" => Some(Color::Black),
            "white" | "w" => Some(Color::White),
            _ => None,
        };
        let verdicts = (0..words.len()).filter_map(|index| match words[index..] {
            ["draw" | "drawn", ..] | ["tie"] => Some(Self::Draw),
            ["win" | "won", "for" | "by", winner, ..] | [winner, "wins" | "win" | "won", ..] => {
                side(winner).map(Self::Win)
            }
            [loser, "loses" | "lost" | "resigns" | "resigned", ..] => side(loser).map(|loser| Self::Win(!loser)),
            _ => None,
        });
        let score = Self::score(&text).ok().map(|(_, result)| result).or((text == "=").then_some(Self::Draw));
        let mut results = score.into_iter().chain(verdicts);
        let is_doubt = |word: &&str| matches!(*word, "not" | "t" | "or" | "if" | "offered" | "declined");
        let is_sure = words.first() != Some(&"no") && !words.iter().any(is_doubt);
        results.next().filter(|&first| is_sure && results.all(|other| other == first))
    }
}

impl From<Outcome> for GameResult {
    fn from(outcome: Outcome) -> Self {
        outcome.winner.map_or(Self::Draw, Self::Win)
    }
}

impl fmt::Display for GameResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Win(Color::Black) => "1-0",
            Self::Win(Color::White) => "0-1",
            Self::Draw => "1/2-1/2",
            Self::BothLost => "0-0",
            Self::Unknown => "*",
        })
    }
}
