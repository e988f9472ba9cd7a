//! Hub's `name=value` arguments.

use std::fmt::Display;

use anyhow::{Context, Result, bail, ensure};
use nom::branch::alt;
use nom::bytes::complete::{take_till, take_till1, take_while};
use nom::character::complete::char;
use nom::combinator::{cut, opt};
use nom::multi::many_m_n;
use nom::sequence::{delimited, preceded, terminated};
use nom::{IResult, Parser};

use crate::notation::{Excerpt, Printable};

/// Far more than any command has.
const MAX_ARGUMENTS: usize = 100;

/// The arguments of one line. A flag's value is empty.
pub struct Arguments<'a>(Vec<(&'a str, &'a str)>);

impl<'a> Arguments<'a> {
    pub fn read(text: &'a str) -> Result<Self> {
        let (rest, arguments) = many_m_n(0, MAX_ARGUMENTS, argument)
            .parse(text)
            .ok()
            .with_context(|| format!("a quote is not closed in {}", Excerpt(text)))?;
        ensure!(rest.is_empty(), "unexpected {}", Excerpt(rest));
        // Unknown names are for later versions of the protocol, but this is the tail of a list of moves.
        if let Some((stray, _)) = arguments.iter().find(|(name, _)| !name.starts_with(char::is_alphabetic)) {
            bail!("unexpected {}; a value with spaces needs double quotes", Excerpt(stray));
        }
        Ok(Self(arguments))
    }

    pub fn get(&self, name: &str) -> Option<&'a str> {
        self.0.iter().rev().find(|(given, _)| given.eq_ignore_ascii_case(name)).map(|&(_, value)| value)
    }

    pub fn names(&self) -> impl Iterator<Item = &'a str> {
        self.0.iter().map(|&(name, _)| name)
    }

    pub fn require(&self, name: &str) -> Result<&'a str> {
        self.get(name).with_context(|| format!("the argument {name} is missing"))
    }

    /// The value of `name` as `read` understands it, if it is given.
    pub fn parse<T>(&self, name: &str, read: fn(&str, &str) -> Result<T>) -> Result<Option<T>> {
        self.get(name).map(|text| read(name, text)).transpose()
    }
}

/// A value in quotes. Hub has no escapes and pydraughts splits at every `=`, so those characters are replaced.
pub fn quoted(value: &(impl Display + ?Sized)) -> String {
    format!("\"{}\"", format!("{:#}", Printable(value)).replace('"', "'").replace('=', ":"))
}

/// An option's name in Hub's style: `Move Overhead` is `move-overhead` and `MultiPV` is `multi-pv`.
pub fn parameter_name(option: &str) -> String {
    let mut name = String::new();
    let mut follows_lower_case = false;
    for letter in option.replace('_', "-").chars().filter(|&letter| letter != ' ') {
        if follows_lower_case && letter.is_uppercase() {
            name.push('-');
        }
        follows_lower_case = letter.is_lowercase();
        name.push(letter.to_ascii_lowercase());
    }
    name
}

fn argument(input: &str) -> IResult<&str, (&str, &str), ()> {
    let spaces = || take_while(char::is_whitespace);
    let name = take_till1(|c: char| c.is_whitespace() || c == '=' || c == '"');
    let in_quotes = delimited(char('"'), take_till(|c| c == '"'), cut(char('"')));
    let value = preceded((char('='), spaces()), alt((in_quotes, take_till(char::is_whitespace))));
    terminated((terminated(name, spaces()), opt(value).map(Option::unwrap_or_default)), spaces()).parse(input)
}
