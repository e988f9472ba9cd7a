//! The words of PDN, as far as they can be told without their context.

use nom::branch::alt;
use nom::bytes::complete::{is_a, tag, take_till, take_until, take_while, take_while_m_n, take_while1};
use nom::character::complete::{char, digit1, none_of, one_of, satisfy, space0, u32};
use nom::combinator::{consumed, not, opt, peek, recognize, rest, value, verify};
use nom::multi::{fold_many0, many_m_n, many1_count, separated_list1};
use nom::sequence::{delimited, preceded, terminated};
use nom::{IResult, Parser};

use super::record::MoveNumber;
use super::result::GameResult;
use crate::notation::fen;
use crate::notation::move_text::{CROSSES, DASHES};

const QUOTES: &str = "\"'\u{201c}\u{201d}\u{201e}\u{2018}\u{2019}";
/// The longest FEN or careless tag value.
const MOST_CHARACTERS: usize = 1000;

#[derive(Clone, PartialEq, Eq, Debug)]
pub enum Token<'a> {
    /// A bare position stands for its tag.
    Tag(&'a str, String),
    /// Starts as a tag does, but is none.
    BrokenTag,
    Number(MoveNumber),
    /// With `-` or `x` between its squares, and no spaces or leading zeros.
    Move(String),
    Strength,
    Glyph(u32),
    /// Points to a note in published play: `24-19---A`.
    NoteMark,
    Comment(&'a str),
    UnclosedComment(&'a str),
    Setup(&'a str),
    Open,
    Close,
    Result,
    /// What people put between the moves of a list.
    Punctuation,
    /// Anything else.
    Word,
    /// Words as far as they run on in their line; only [`super::context`] finds it.
    Prose,
    End,
}

type Parsed<'a, T> = IResult<&'a str, T, ()>;

/// The text after the first token, and that token. `input` starts with no space.
pub fn token(input: &str) -> (&str, Token<'_>) {
    let broken_tag = value(Token::BrokenTag, (tag_start, one_of(QUOTES), take_till(|next| next == '\n')));
    let parsed = match input.chars().next() {
        None => return (input, Token::End),
        Some('0'..='9' | '½') => alt((value(Token::Result, GameResult::score), number, move_)).parse(input),
        Some('[') => alt((tag_pair, broken_tag)).parse(input),
        Some('{') => Ok(comment(input)),
        Some(_) => alt((bare_fen, move_, mark)).parse(input),
    };
    parsed.unwrap_or_else(|_| word(input))
}

pub fn is_space(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2060}')
}

fn spaces(input: &str) -> Parsed<'_, &str> {
    take_while(is_space).parse(input)
}

pub fn word(input: &str) -> (&str, Token<'_>) {
    let mut characters = input.char_indices().skip(1);
    let end = characters.find(|&(index, next)| {
        let is_inside = || input[..index].ends_with(char::is_alphanumeric);
        is_space(next)
            || "{}()[".contains(next)
            || (next == '*' && is_inside())
            || (!is_inside() && starts_fen(&input[index..]))
    });
    (&input[end.map_or(input.len(), |(index, _)| index)..], Token::Word)
}

fn long_dash(input: &str) -> Parsed<'_, &str> {
    verify(is_a(DASHES), |dashes: &str| dashes.chars().count() > 1 || dashes == "\u{2014}").parse(input)
}

fn mark(input: &str) -> Parsed<'_, Token<'_>> {
    let strength = || take_while1(|character| matches!(character, '!' | '?'));
    let is_label = |label: &str| label.len() <= 2 && !label.ends_with('x');
    let label = (verify(take_while1(char::is_alphanumeric), is_label), not((one_of(DASHES), digit1)));
    let setup = verify(take_until("/"), |text: &str| text.trim().starts_with("FEN") || starts_fen(text.trim()));
    alt((
        value(Token::Strength, alt((strength(), recognize((char('('), strength(), char(')')))))),
        value(Token::Open, char('(')),
        value(Token::Close, char(')')),
        preceded(char('$'), u32).map(Token::Glyph),
        value(Token::Result, (char('*'), not(char('*')))),
        value(Token::NoteMark, (long_dash, separated_list1(char(','), label))),
        value(Token::Punctuation, one_of(",;.|…\"")),
        delimited(char('/'), setup, char('/')).map(Token::Setup),
    ))
    .parse(input)
}

/// `12.`, `12...` or `12. ...`. Without a dot, as in `12`, `12)` and `12:`, it needs its move or position.
fn number(input: &str) -> Parsed<'_, Token<'_>> {
    let ellipsis = || (spaces, alt((tag("..."), tag(".."), tag("…"))));
    let before_move = |input| (opt(char(')')), spaces, alt((move_, bare_fen))).parse(input);
    let undotted = alt((value((), (tag(": "), peek(before_move))), value((), peek(before_move))));
    let is_reply = alt((
        value(true, ellipsis()),
        preceded(char('.'), opt(ellipsis())).map(|it| it.is_some()),
        value(false, undotted),
    ));
    let (rest, (number, is_reply)) = (verify(u32, |&number| number < 1000), is_reply).parse(input)?;
    Ok((rest, Token::Number(MoveNumber { number, is_reply })))
}

fn letter_square(input: &str) -> Parsed<'_, &str> {
    recognize((one_of("abcdefgh"), one_of("12345678"), not(digit1))).parse(input)
}

fn square(input: &str) -> Parsed<'_, &str> {
    let digits = verify(digit1, |digits: &str| digits.len() <= 2);
    let number = digits.map(|digits: &str| digits.strip_prefix('0').filter(|n| !n.is_empty()).unwrap_or(digits));
    alt((number, letter_square)).parse(input)
}

/// A separator and the square after it.
fn leg(input: &str) -> Parsed<'_, (char, &str)> {
    let separator = alt((value('-', many1_count(one_of(DASHES))), value('x', one_of(CROSSES))));
    let inline_spaces = take_while(|next| next != '\n' && is_space(next));
    alt(((delimited(inline_spaces, separator, spaces), square), letter_square.map(|square| ('-', square)))).parse(input)
}

fn move_(input: &str) -> Parsed<'_, Token<'_>> {
    let (mut rest, mut from) = terminated(square, peek(leg)).parse(input)?;
    let mut text = from.to_owned();
    // A long dash that is unlike the move's first one starts a note mark.
    let dash = |input| preceded(spaces, long_dash).parse(input).ok().map(|(_, dash)| dash);
    let first_dash = dash(rest);
    let leg = |input| leg(input).ok().filter(|_| dash(input).is_none_or(|dash| Some(dash) == first_dash));
    while let Some((after, (separator, to))) = leg(rest) {
        text.push(separator);
        text.push_str(to);
        // `9x18 18x27` is one move, since the other side has no piece where a jump has just landed.
        let same_square = (not(GameResult::score), verify(square, |same: &str| same == to));
        let mut again = (take_while(|next| next == ',' || is_space(next)), same_square);
        rest = match again.parse(after) {
            Ok((next, _)) if is_jump(from, to) && leg(next).is_some_and(|(_, (_, end))| is_jump(to, end)) => next,
            _ => after,
        };
        from = to;
    }
    // Otherwise a capture that is cut short would pass for a whole one.
    not(one_of("xX")).parse(rest)?;
    // `01-1` is no move, and tidied up it would end the game.
    not(GameResult::score).parse(&text)?;
    Ok((rest, Token::Move(text)))
}

/// Tells by the squares, since either separator fits either kind of move.
fn is_jump(from: &str, to: &str) -> bool {
    match (from.parse::<u8>(), to.parse()) {
        (Ok(from), Ok(to)) => !(3..=5).contains(&from.abs_diff(to)),
        _ => from.as_bytes()[0].abs_diff(to.as_bytes()[0]) != 1,
    }
}

/// Whether a FEN, right or wrong, starts here.
fn starts_fen(input: &str) -> bool {
    let first_piece = preceded(opt(one_of("Kk")), preceded(space0, alt((digit1, letter_square, tag(":")))));
    let lists = preceded((space0, one_of("BWbw"), space0), first_piece);
    (one_of("BWbw?"), space0, char(':'), alt((lists, tag(":")))).parse(input).is_ok()
}

/// A position that cannot be read takes the rest of its line, to be refused in the replay.
fn bare_fen(input: &str) -> Parsed<'_, Token<'_>> {
    if let Some(rest) = input.strip_prefix(fen::START_WORD).filter(|rest| !rest.starts_with(char::is_alphanumeric)) {
        return Ok((rest, Token::Tag("FEN", fen::START_WORD.to_owned())));
    }
    verify(rest, starts_fen).parse(input)?;
    let (_, line) = take_while_m_n(1, MOST_CHARACTERS, |next| next != '\n').parse(input)?;
    let goes_on = |next: char| next.is_alphanumeric() || ",:".contains(next) || DASHES.contains(next);
    let fen = fen::prefix(line).filter(|fen| fen.ends_with('.') || !line[fen.len()..].starts_with(goes_on));
    let fen = fen.unwrap_or(line);
    let rest = input[fen.len()..].trim_start_matches(|next| QUOTES.contains(next));
    Ok((rest, Token::Tag("FEN", fen.trim_end_matches(['.', ' ']).to_owned())))
}

/// A name may have up to three words, if its value is quoted.
fn tag_start(input: &str) -> Parsed<'_, &str> {
    let word = || (satisfy(char::is_alphabetic), take_while(is_name_character));
    let words = (word(), many_m_n(1, 2, (char(' '), word())), peek((space0, char('"'))));
    delimited((char('['), spaces), alt((recognize(words), recognize(word()))), (opt(one_of(":=")), spaces)).parse(input)
}

fn is_name_character(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '-' | '.' | '/' | '\'' | '’' | '\u{300}'..='\u{36f}')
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
    let end = || (one_of(QUOTES), space0, char(']'));
    let inside = recognize(many_m_n(0, MOST_CHARACTERS, preceded(not(end()), value((), none_of("\n")))));
    let unquoted = take_while_m_n(1, MOST_CHARACTERS, |next| !"\"[]\n".contains(next));
    alt((delimited(one_of(QUOTES), inside, end()), terminated(unquoted, char(']')))).parse(input)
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

/// Whether a tag with a quoted value starts here.
pub fn starts_tag(input: &str) -> bool {
    (tag_start, one_of(QUOTES)).parse(input).is_ok()
}
