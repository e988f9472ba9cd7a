//! A game's result, in the ways that people write it.

use std::fmt;

use nom::branch::alt;
use nom::bytes::complete::tag;
use nom::character::complete::{digit1, one_of, space0};
use nom::combinator::{map_opt, not, opt, value};
use nom::sequence::terminated;
use nom::{IResult, Parser};

use crate::notation::move_text::DASHES;
use crate::rules::{Color, Outcome};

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
    pub(crate) fn read(text: &str) -> Option<Self> {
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
