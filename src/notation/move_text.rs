//! Moves as text: `11-15`, `9x18x27` or `9x27`.

use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Error, Result, anyhow, bail};
use nom::branch::alt;
use nom::bytes::complete::is_a;
use nom::character::complete::{digit1, one_of, space0};
use nom::combinator::{all_consuming, recognize, verify};
use nom::multi::separated_list1;
use nom::{IResult, Parser};

use super::printable::Excerpt;
use crate::rules::{Game, Move, Position, Route, Rules, Square};

/// The hyphen, and what word processors make of it.
pub(super) const DASHES: &str = "-\u{2010}\u{2011}\u{2012}\u{2013}\u{2014}\u{2212}";
pub(super) const CROSSES: &str = "xX:\u{d7}";

impl fmt::Display for Route {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&join(self.squares(), self.to_move().is_capture()))
    }
}

/// Writes a sequence of moves from `start`, separated by spaces.
pub fn line_text(start: &Position, moves: &[Move]) -> String {
    start.steps(moves).map(|(before, mv)| before.route(mv).to_string()).collect::<Vec<_>>().join(" ")
}

/// Writes a move as PDN asks: by its two ends, unless another capture has the same.
pub(super) fn short_text(position: &Position, mv: Move) -> String {
    let is_rival = |other: &Move| *other != mv && (other.from(), other.to()) == (mv.from(), mv.to());
    if mv.is_capture() && position.moves(Rules::STANDARD).iter().any(is_rival) {
        position.route(mv).to_string()
    } else {
        join(&[mv.from(), mv.to()], mv.is_capture())
    }
}

/// Writes what [`divide`](crate::rules::divide) counted: a line for each route, then the total.
pub(crate) fn perft_text(counts: &[(Route, u64)]) -> String {
    let lines: String = counts.iter().map(|(route, leaves)| format!("{route}: {leaves}\n")).collect();
    format!("{lines}Nodes searched: {}", counts.iter().map(|(_, leaves)| leaves).sum::<u64>())
}

/// A move as someone wrote it, before it is checked against a position.
#[derive(Clone, PartialEq, Eq, Debug, derive_more::Display)]
#[display("{}", join(squares, *has_cross))]
pub struct MoveText {
    /// At least two.
    squares: Vec<Square>,
    /// Kept for messages only: either separator fits either kind of move.
    has_cross: bool,
}

#[derive(thiserror::Error, Debug)]
#[error("ambiguous move {written}: it could be {routes}")]
pub(super) struct Ambiguous {
    written: MoveText,
    routes: String,
}

impl MoveText {
    /// The squares that were written, in order.
    pub fn squares(&self) -> &[Square] {
        &self.squares
    }

    /// The one legal move that this names, or why there is none.
    pub fn resolve(&self, game: &Game) -> Result<Move> {
        let position = game.position();
        let legal = game.legal_moves();
        let (from, to) = (self.squares[0], self.squares[self.squares.len() - 1]);
        let mut same_ends = legal.iter().copied().filter(|mv| mv.from() == from && mv.to() == to);
        if self.squares.len() == 2
            && let (Some(only), None) = (same_ends.next(), same_ends.next())
        {
            return Ok(only);
        }

        let routes: Vec<Route> = legal.iter().flat_map(|&mv| position.routes(mv)).collect();
        if let Some(exact) = routes.iter().find(|route| route.squares() == self.squares) {
            return Ok(exact.to_move());
        }
        let mut fitting: Vec<&Route> = routes.iter().filter(|route| self.abbreviates(route)).collect();
        fitting.dedup_by_key(|route| route.to_move());
        match fitting[..] {
            [only] => Ok(only.to_move()),
            [] => bail!("illegal move {self}: {}", self.refusal(game, &routes)),
            _ => bail!(Ambiguous { written: self.clone(), routes: alternatives(fitting) }),
        }
    }

    /// Whether this is `route` with some landing squares on the way left out.
    fn abbreviates(&self, route: &Route) -> bool {
        let full = route.squares();
        let mut unseen = full.iter();
        self.squares.first() == full.first()
            && self.squares.last() == full.last()
            && self.squares.iter().all(|square| unseen.any(|landing| landing == square))
    }

    fn refusal(&self, game: &Game, legal: &[Route]) -> String {
        let position = game.position();
        let from = self.squares[0];
        let starting_with = |squares: &[Square]| -> Vec<&Route> {
            legal.iter().filter(|route| route.squares().starts_with(squares)).collect()
        };
        let (completions, of_this_piece) = (starting_with(&self.squares), starting_with(&[from]));
        if let Some(outcome) = game.outcome().filter(|_| legal.is_empty()) {
            format!("the game is over ({outcome})")
        } else if !completions.is_empty() {
            format!("you must complete the capture: {}", alternatives(completions))
        } else if position.opponent().contains(from) {
            format!("the piece on {from} is {}'s, and {} is to move", !position.turn(), position.turn())
        } else if !position.own().contains(from) {
            format!("there is no piece on {from}")
        } else if game.rules().forced_capture && position.has_capture() {
            format!("you must capture: {}", alternatives(starting_with(&[])))
        } else if of_this_piece.is_empty() {
            format!("the piece on {from} cannot move")
        } else {
            format!("the piece on {from} can play {}", alternatives(of_this_piece))
        }
    }
}

impl FromStr for MoveText {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (_, numbers) = all_consuming(numbers)
            .parse(text.trim().trim_end_matches(['!', '?', '*']))
            .map_err(|_| anyhow!("{} is not a move; the forms are 11-15 and 9x18x27", Excerpt(text)))?;
        let squares = numbers.into_iter().map(square).collect::<Result<_>>();
        Ok(Self {
            squares: squares.with_context(|| format!("bad move {}", Excerpt(text)))?,
            has_cross: text.contains(|character| CROSSES.contains(character)),
        })
    }
}

/// The square that these digits name.
pub(super) fn square(digits: &str) -> Result<Square> {
    let square = digits.parse().ok().and_then(Square::from_number);
    square.with_context(|| format!("square {digits:.20} is outside 1-32"))
}

fn numbers(input: &str) -> IResult<&str, Vec<&str>> {
    // A king can take nine pieces at most.
    const MOST_SQUARES: usize = 10;
    let list = separated_list1((space0, alt((is_a(DASHES), recognize(one_of(CROSSES)))), space0), digit1);
    verify(list, |numbers: &[&str]| (2..=MOST_SQUARES).contains(&numbers.len())).parse(input)
}

/// By hand, since formatting numbers would take an eighth of the time to write a collection.
fn join(squares: &[Square], is_capture: bool) -> String {
    let mut text = String::with_capacity(3 * squares.len());
    for number in squares.iter().map(|square| square.number()) {
        text.extend((!text.is_empty()).then_some(if is_capture { 'x' } else { '-' }));
        text.extend(char::from_digit(u32::from(number) / 10, 10).filter(|&tens| tens != '0'));
        text.extend(char::from_digit(u32::from(number) % 10, 10));
    }
    text
}

fn alternatives(mut routes: Vec<&Route>) -> String {
    routes.dedup_by_key(|route| route.to_move());
    routes.sort_by_key(|route| route.squares());
    routes.iter().map(ToString::to_string).collect::<Vec<_>>().join(" or ")
}
