//! The arguments of `position`, `setoption` and `moves`.

use anyhow::{Context, Result, bail, ensure};
use nom::branch::alt;
use nom::bytes::complete::{tag_no_case, take_while1};
use nom::combinator::{eof, not, opt, recognize};
use nom::multi::many0_count;
use nom::sequence::{preceded, terminated};
use nom::{IResult, Parser};

use crate::notation::Excerpt;
use crate::protocol::setup::{read_move, replay};
use crate::rules::{Game, Position, Rules, Square};

/// Reads `startpos|fen F [moves …]`.
///
/// Cute Games puts an opening's own line after `fen`, so `fen startpos` and a second `moves` are allowed.
pub fn game(text: &str, rules: Rules) -> Result<Game> {
    let (head, moves) = split_at_keyword(text, "moves");
    let fen = after_keyword(head, "fen");
    let start = match (fen, after_keyword(fen.unwrap_or(head), "startpos")) {
        (_, Some("")) => Position::START.into(),
        (_, Some(extra)) => bail!("expected moves after startpos, not {}", Excerpt(extra)),
        (Some(fen), None) => fen.parse()?,
        (None, None) => bail!("position needs startpos or fen, not {}", Excerpt(head)),
    };
    replay(start, rules, moves.split_whitespace().filter(|word| !word.eq_ignore_ascii_case("moves")), read_move)
}

/// Reads `name N [value V]`.
pub fn option(text: &str) -> Result<(&str, &str)> {
    const FORM: &str = "the form is setoption name N value V";
    let (name, value) = split_at_keyword(after_keyword(text, "name").context(FORM)?, "value");
    ensure!(!name.is_empty(), FORM);
    Ok((name, value))
}

/// Reads a square, if there is any text.
pub fn square(text: &str) -> Result<Option<Square>> {
    let square = text.parse().ok().and_then(Square::from_number);
    ensure!(square.is_some() || text.is_empty(), "moves needs a square from 1 to 32, not {}", Excerpt(text));
    Ok(square)
}

/// What follows `word`, if that is the first word of `text`.
pub fn after_keyword<'a>(text: &'a str, word: &str) -> Option<&'a str> {
    keyword(word).parse(text).ok().map(|(rest, _)| rest)
}

/// What comes before and after the first `word`; with no such word, all comes before.
fn split_at_keyword<'a>(text: &'a str, word: &str) -> (&'a str, &'a str) {
    let other_word = preceded(not(keyword(word)), (take_while1(|c: char| !c.is_whitespace()), gap));
    let split = terminated(recognize(many0_count(other_word)), opt(keyword(word))).parse(text);
    split.map_or((text, ""), |(after, before)| (before.trim_end(), after))
}

fn keyword<'a>(word: &str) -> impl Parser<&'a str, Output = &'a str, Error = ()> {
    terminated(tag_no_case(word), gap)
}

fn gap(input: &str) -> IResult<&str, &str, ()> {
    alt((take_while1(char::is_whitespace), eof)).parse(input)
}
