//! PDN FEN, such as `B:W21,22,K30:B1,2,K9`.

use std::fmt;
use std::str::FromStr;

use anyhow::{Error, Result, anyhow, ensure};
use nom::branch::alt;
use nom::bytes::complete::{tag_no_case, take_while};
use nom::character::complete::{char, digit1, one_of, u16, u32};
use nom::combinator::{cut, eof, opt, recognize, value};
use nom::multi::separated_list0;
use nom::sequence::{delimited, preceded, terminated};
use nom::{Finish, IResult, Parser};

use super::move_text::{DASHES, line_text, square};
use super::printable::Excerpt;
use crate::rules::{Color, Game, Piece, Position, Rank, Rules, Square};

/// Stands for the usual start in a list of openings, as in UCI.
pub(super) const START_WORD: &str = "startpos";

/// A position with the two counts that some sites add to it, as in `B:W18,K27:B6,K11:H12:F40`.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Fen {
    /// The pieces and the side to move.
    pub position: Position,
    /// `H`, the half-move clock: plies since the last capture or move of a man.
    pub quiet_plies: u16,
    /// `F`, the number of the next move.
    pub move_number: Option<u32>,
}

impl Fen {
    /// Where `game` starts. Few engines read the counts, so they are there only if they matter.
    pub(crate) fn of_start(game: &Game) -> Self {
        Self { quiet_plies: game.quiet_plies_at_start() as u16, ..game.start().into() }
    }

    /// A game that starts here, in which the half-move clock counts toward the 40-move rule.
    pub fn to_game(self, rules: Rules) -> Game {
        Game::new(self.position, rules).with_quiet_plies(self.quiet_plies.into())
    }
}

impl From<Position> for Fen {
    fn from(position: Position) -> Self {
        Self { position, quiet_plies: 0, move_number: None }
    }
}

impl FromStr for Fen {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        // One layer, since clap shows only the outermost.
        read(text).map_err(|cause| anyhow!("bad FEN {}: {cause:#}", Excerpt(text.trim())))
    }
}

/// Leaves out the counts that say nothing.
impl fmt::Display for Fen {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.position)?;
        if self.quiet_plies > 0 {
            write!(f, ":H{}", self.quiet_plies)?;
        }
        self.move_number.map_or(Ok(()), |number| write!(f, ":F{number}"))
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(letter(self.turn()))?;
        for color in [Color::White, Color::Black] {
            write!(f, ":{}", letter(color))?;
            for (index, square) in self.pieces(color).into_iter().enumerate() {
                let comma = if index == 0 { "" } else { "," };
                let crown = if self.kings().contains(square) { "K" } else { "" };
                write!(f, "{comma}{crown}{square}")?;
            }
        }
        Ok(())
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Position {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Ok(text.parse::<Fen>()?.position)
    }
}

/// The UCI command that sets up `game`.
pub(crate) fn position_command(game: &Game) -> String {
    let start = Fen::of_start(game);
    let setup = if start == Position::START.into() { "startpos".to_owned() } else { format!("fen {start}") };
    let moves = if game.played().is_empty() { "" } else { " moves " };
    format!("position {setup}{moves}{}", line_text(&game.start(), game.played()))
}

/// The FEN that `text` starts with, not yet checked.
pub(super) fn prefix(text: &str) -> Option<&str> {
    recognize(bare).parse(text).ok().map(|(_, fen)| fen)
}

fn letter(color: Color) -> &'static str {
    match color {
        Color::Black => "B",
        Color::White => "W",
    }
}

/// One entry of a side's list, not yet checked: `7`, `K7` or `K5-8`.
struct Entry<'a> {
    rank: Rank,
    first: &'a str,
    last: Option<&'a str>,
}

type List<'a> = (Color, Vec<Entry<'a>>);

type Fields<'a> = (Color, [List<'a>; 2], Option<u16>, Option<u32>);

fn read(text: &str) -> Result<Fen> {
    let (_, (turn, lists, clock, move_number)) =
        terminated(wrapped, token(eof)).parse(text).finish().map_err(|error| {
            let place = match error.input.trim() {
                "" => "it ends too soon".to_owned(),
                rest => format!("unexpected {}", Excerpt(rest)),
            };
            anyhow!("{place}; the form is B:W21,22,K30:B1,2,K9")
        })?;
    ensure!(lists[0].0 != lists[1].0, "it has two lists for {}", lists[0].0);

    let mut pieces = Vec::new();
    for (color, entries) in lists {
        for Entry { rank, first, last } in entries {
            let (first, last) = (square(first)?, square(last.unwrap_or(first))?);
            ensure!(first <= last, "the range {first}-{last} runs backwards");
            let range = Square::all().filter(|square| (first..=last).contains(square));
            pieces.extend(range.map(|square| (square, Piece { color, rank })));
            if pieces.len() > Square::all().count() {
                // Some square is used twice, and `from_pieces` will name it.
                break;
            }
        }
    }
    Ok(Fen { position: Position::from_pieces(turn, pieces)?, quiet_plies: clock.unwrap_or(0), move_number })
}

fn token<'a, P>(parser: P) -> impl Parser<&'a str, Output = P::Output, Error = P::Error>
where
    P: Parser<&'a str, Error = nom::error::Error<&'a str>>,
{
    preceded(take_while(|c: char| c.is_whitespace() || c == '\u{feff}'), parser)
}

fn wrapped(input: &str) -> IResult<&str, Fields<'_>> {
    let tag_start = (token(char('[')), token(tag_no_case("FEN")));
    alt((delimited(tag_start, quoted, cut(token(char(']')))), quoted)).parse(input)
}

fn quoted(input: &str) -> IResult<&str, Fields<'_>> {
    let quote = || token(one_of("\"'\u{201c}\u{201d}\u{2018}\u{2019}"));
    alt((delimited(quote(), cut(bare), cut(quote())), cut(bare))).parse(input)
}

fn bare(input: &str) -> IResult<&str, Fields<'_>> {
    let field = |letters| (token(char(':')), token(one_of(letters)));
    let counts = (opt(preceded(field("Hh"), token(u16))), opt(preceded(field("Ff"), token(u32))));
    (color, list, list, counts, opt(token(char('.'))))
        .map(|(turn, first, second, (clock, number), _)| (turn, [first, second], clock, number))
        .parse(input)
}

fn color(input: &str) -> IResult<&str, Color> {
    token(alt((value(Color::Black, one_of("Bb")), value(Color::White, one_of("Ww"))))).parse(input)
}

fn list(input: &str) -> IResult<&str, List<'_>> {
    preceded(token(char(':')), (color, separated_list0(token(char(',')), entry))).parse(input)
}

fn entry(input: &str) -> IResult<&str, Entry<'_>> {
    let rank = opt(token(one_of("Kk"))).map(|crown| crown.map_or(Rank::Man, |_| Rank::King));
    (rank, token(digit1), opt(preceded(token(one_of(DASHES)), token(digit1))))
        .map(|(rank, first, last)| Entry { rank, first, last })
        .parse(input)
}
