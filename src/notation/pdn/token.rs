//! The words of PDN.

use nom::branch::alt;
use nom::bytes::complete::{is_a, tag, take_till, take_until, take_while, take_while_m_n, take_while1};
use nom::character::complete::{
    alphanumeric1, char, digit1, multispace1, none_of, one_of, satisfy, space0, space1, u32,
};
use nom::combinator::{consumed, not, opt, peek, recognize, value, verify};
use nom::multi::{fold_many0, many_m_n, many1_count};
use nom::sequence::{delimited, preceded, terminated};
use nom::{IResult, Parser};

use super::record::{GameResult, MoveNumber};
use crate::notation::fen;
use crate::notation::move_text::{CROSSES, DASHES};

const QUOTES: &str = "\"'\u{201c}\u{201d}\u{201e}\u{2018}\u{2019}";

#[derive(Clone, PartialEq, Eq, Debug)]
pub enum Token<'a> {
    Tag(&'a str, String),
    /// Starts as a tag does, but is none.
    BrokenTag(&'a str),
    Number(MoveNumber),
    /// A number with no dot, which is a move number only if a move follows.
    Numeral(u32),
    /// With `-` or `x` between its squares, and no spaces or leading zeros.
    Move(String),
    Strength(&'a str),
    Glyph(u32),
    Ellipsis,
    Comment(&'a str),
    UnclosedComment(&'a str),
    Setup(&'a str),
    Open,
    Close,
    Result(GameResult),
    /// What people put between the moves of a list.
    Punctuation,
    /// Anything else.
    Word(&'a str),
    /// Prose between games; only [`super::title`] finds it.
    Title(&'a str),
    End,
}

type Parsed<'a, T> = IResult<&'a str, T, ()>;

/// The text after the first token, and that token. `input` starts with no space.
pub fn token(input: &str) -> (&str, Token<'_>) {
    let parsed = match input.chars().next() {
        None => return (input, Token::End),
        Some('0'..='9' | '½') => alt((tidy_move, number, result, move_, numeral)).parse(input),
        Some('[') => alt((tag_pair, broken_tag)).parse(input),
        Some('{') => Ok(comment(input)),
        Some(_) => alt((bare_fen, move_, mark)).parse(input),
    };
    parsed.unwrap_or_else(|_| word(input))
}

/// Each token of `input`, with its text.
pub fn tokens(mut input: &str) -> impl Iterator<Item = (Token<'_>, &str)> {
    std::iter::from_fn(move || {
        let start = input.trim_start_matches(is_space);
        let (rest, token) = token(start);
        input = rest;
        (token != Token::End).then(|| (token, &start[..start.len() - rest.len()]))
    })
}

pub fn is_space(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2060}')
}

fn spaces(input: &str) -> Parsed<'_, &str> {
    take_while(is_space).parse(input)
}

fn rest_of_line(input: &str) -> Parsed<'_, &str> {
    take_till(|character| character == '\n').parse(input)
}

fn word(input: &str) -> (&str, Token<'_>) {
    let mut characters = input.char_indices().skip(1);
    let end = characters.find(|&(index, next)| {
        is_space(next) || "{}()[".contains(next) || starts_fen(&input[..index], &input[index..])
    });
    let (word, rest) = input.split_at(end.map_or(input.len(), |(index, _)| index));
    (rest, Token::Word(word))
}

/// Published play points to its notes with `24-19---A` or `9-13---1`.
pub fn is_note_mark(word: &str) -> bool {
    (long_dash, alphanumeric1)
        .parse(word.trim_end_matches([',', '.', ';']))
        .is_ok_and(|(rest, (_, label))| rest.is_empty() && label.len() <= 2)
}

fn long_dash(input: &str) -> Parsed<'_, &str> {
    verify(is_a(DASHES), |dashes: &str| dashes.chars().count() > 1 || dashes == "\u{2014}").parse(input)
}

fn mark(input: &str) -> Parsed<'_, Token<'_>> {
    let strength = || take_while1(|character| matches!(character, '!' | '?'));
    alt((
        alt((strength(), recognize((char('('), strength(), char(')'))))).map(Token::Strength),
        value(Token::Open, char('(')),
        value(Token::Close, char(')')),
        preceded(char('$'), u32).map(Token::Glyph),
        value(Token::Result(GameResult::Unknown), (char('*'), not(char('*')))),
        value(Token::Ellipsis, alt((tag("..."), tag(".."), tag("…")))),
        value(Token::Punctuation, one_of(",;.|")),
        preceded(char('%'), rest_of_line).map(Token::Comment),
        delimited(char('/'), verify(take_until("/"), |setup: &str| setup.contains(':')), char('/')).map(Token::Setup),
    ))
    .parse(input)
}

fn number(input: &str) -> Parsed<'_, Token<'_>> {
    let dots = alt((take_while_m_n(1, 3, |next| next == '.'), tag("…"), terminated(tag(":"), peek((space1, move_)))));
    (u32, dots).map(|(number, dots)| Token::Number(MoveNumber { number, is_reply: dots.len() > 1 })).parse(input)
}

fn numeral(input: &str) -> Parsed<'_, Token<'_>> {
    let end = peek(satisfy(|next| is_space(next) || next == ')'));
    terminated(verify(u32, |&number| number < 1000), end).map(Token::Numeral).parse(input)
}

fn result(input: &str) -> Parsed<'_, Token<'_>> {
    GameResult::parse.map(Token::Result).parse(input)
}

fn letter_square(input: &str) -> Parsed<'_, &str> {
    recognize((satisfy(|file| matches!(file, 'a'..='h')), satisfy(|rank| matches!(rank, '1'..='8')))).parse(input)
}

fn square(input: &str) -> Parsed<'_, &str> {
    let digits = verify(digit1, |digits: &str| digits.len() <= 2);
    alt((
        digits.map(|digits: &str| digits.strip_prefix('0').filter(|n| !n.is_empty()).unwrap_or(digits)),
        letter_square,
    ))
    .parse(input)
}

/// Nearly every move is already in the form that `move_` would give it, and this takes those much faster.
fn tidy_move(input: &str) -> Parsed<'_, Token<'_>> {
    let digit = |least| satisfy(move |digit| (least..='9').contains(&digit));
    let square = || (digit('1'), opt(digit('0')));
    let squares = recognize((square(), many1_count((satisfy(|next| matches!(next, '-' | 'x')), square()))));
    let end = peek((multispace1, alt((digit('0'), char('{')))));
    let text = verify(terminated(squares, end), |text: &str| !text.starts_with("1-1"));
    text.map(|text: &str| Token::Move(text.to_owned())).parse(input)
}

fn move_(input: &str) -> Parsed<'_, Token<'_>> {
    let step = |input| {
        let separator = alt((value('-', many1_count(one_of(DASHES))), value('x', one_of(CROSSES))));
        alt(((delimited(spaces, separator, spaces), square), letter_square.map(|square| ('-', square)))).parse(input)
    };
    let (mut rest, from) = terminated(square, peek(step)).parse(input)?;
    let mut text = String::with_capacity(8);
    text.push_str(from);
    // A long dash that is unlike the move's first one starts a note mark.
    let dash = |input| preceded(spaces, long_dash).parse(input).ok().map(|(_, dash)| dash);
    let first_dash = dash(rest);
    while let Ok((after, (separator, square))) = step(rest)
        && dash(rest).is_none_or(|dash| Some(dash) == first_dash)
    {
        text.push(separator);
        text.push_str(square);
        rest = after;
    }
    // Otherwise a capture that is cut short would pass for a whole one.
    not(one_of("xX")).parse(rest)?;
    // `01-1` is no move, and tidied up it would end the game.
    not(result).parse(&text)?;
    Ok((rest, Token::Move(text)))
}

/// Whether a FEN, right or wrong, starts between these two texts.
pub fn starts_fen(before: &str, after: &str) -> bool {
    let first_piece = preceded(opt(one_of("Kk")), preceded(space0, alt((digit1, letter_square, tag(":")))));
    let mut start = (one_of("BWbw?"), space0, char(':'), space0, one_of("BWbw"), space0, first_piece);
    !before.ends_with(char::is_alphanumeric) && start.parse(after).is_ok()
}

/// A position stands for its tag. One that cannot be read takes the rest of its line, to be refused in the replay.
fn bare_fen(input: &str) -> Parsed<'_, Token<'_>> {
    verify(nom::combinator::rest, |text: &str| starts_fen("", text)).parse(input)?;
    const MOST_CHARACTERS: usize = 1000;
    let (_, line) = take_while_m_n(1, MOST_CHARACTERS, |next| next != '\n').parse(input)?;
    let goes_on = |next: char| next.is_alphanumeric() || ",:".contains(next) || DASHES.contains(next);
    let fen = fen::prefix(line).filter(|fen| fen.ends_with('.') || !line[fen.len()..].starts_with(goes_on));
    let fen = fen.unwrap_or(line);
    Ok((
        input[fen.len()..].trim_start_matches(|next| QUOTES.contains(next)),
        Token::Tag("FEN", fen.trim_end_matches(['.', ' ']).to_owned()),
    ))
}

fn tag_start(input: &str) -> Parsed<'_, &str> {
    let name =
        (satisfy(|first| first.is_ascii_alphabetic()), take_while(|c: char| c.is_ascii_alphanumeric() || c == '_'));
    delimited((char('['), spaces), recognize(name), spaces).parse(input)
}

fn tag_pair(input: &str) -> Parsed<'_, Token<'_>> {
    let on_one_line = verify(consumed(escaped_value), |(text, _)| !text.contains('\n')).map(|(_, value)| value);
    let value = alt((on_one_line, careless_value.map(str::to_owned), escaped_value));
    (tag_start, value).map(|(name, value)| Token::Tag(name, value)).parse(input)
}

fn escaped_value(input: &str) -> Parsed<'_, String> {
    let character = alt((preceded(char('\\'), one_of("\\\"")), none_of("\"")));
    let text = fold_many0(character, String::new, |mut text, character| {
        text.push(character);
        text
    });
    delimited(char('"'), text, (char('"'), spaces, char(']'))).parse(input)
}

/// A value with typographic quotes, quotes inside it, or none at all.
fn careless_value(input: &str) -> Parsed<'_, &str> {
    const MOST_CHARACTERS: usize = 1000;
    let end = || (one_of(QUOTES), space0, char(']'));
    let inside = recognize(many_m_n(0, MOST_CHARACTERS, preceded(not(end()), value((), none_of("\n")))));
    let unquoted = take_while_m_n(1, MOST_CHARACTERS, |next| !"\"[]\n".contains(next));
    alt((delimited(one_of(QUOTES), inside, end()), terminated(unquoted, char(']')))).parse(input)
}

fn broken_tag(input: &str) -> Parsed<'_, Token<'_>> {
    recognize((tag_start, one_of(QUOTES), rest_of_line)).map(Token::BrokenTag).parse(input)
}

/// A comment that runs over a tag and into another comment lacks its brace, and must not swallow those games.
fn comment(input: &str) -> (&str, Token<'_>) {
    let text = &input[1..];
    let mut first_tag = None;
    for (index, found) in text.match_indices(['{', '}', '\n']) {
        match (found, first_tag) {
            ("}", _) => return (&text[index + 1..], Token::Comment(&text[..index])),
            ("{", Some(_)) => break,
            ("\n", None) if starts_tag(text[index + 1..].trim_start_matches([' ', '\t'])) => first_tag = Some(index),
            _ => {}
        }
    }
    let (inside, rest) = text.split_at(first_tag.unwrap_or(text.len()));
    (rest, Token::UnclosedComment(inside))
}

pub fn starts_tag(input: &str) -> bool {
    (tag_start, one_of(QUOTES)).parse(input).is_ok()
}
