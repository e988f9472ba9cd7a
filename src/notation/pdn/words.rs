//! Looking for moves among the words of a line.

use std::iter;

use super::token::{Token, is_space, starts_tag, token, word};
use crate::notation::move_text::{CROSSES, DASHES};

/// The tokens on the first line of `text`, each with the text from its start and the text after it.
pub fn line_tokens(mut text: &str) -> impl Iterator<Item = (&str, Token<'_>, &str)> {
    iter::from_fn(move || {
        let start = text.trim_start_matches(|next| next != '\n' && is_space(next));
        let (rest, token) = match start.chars().next().filter(|&first| first != '\n')? {
            // Among words only quotes make a tag.
            '[' if !starts_tag(start) => word(start),
            _ => token(start),
        };
        text = rest;
        Some((start, token, rest))
    })
}

/// The first word of `prose`, outside brackets, that is a move or could be a mistyped one or part of a FEN.
pub fn hidden_move(prose: &str) -> Option<&str> {
    let mut depth = 0_usize;
    line_tokens(prose).find_map(|(start, token, rest)| {
        depth = (depth + usize::from(token == Token::Open)).saturating_sub((token == Token::Close).into());
        let text = &start[..start.len() - rest.len()];
        (depth == 0 && (matches!(token, Token::Move(_)) || token == Token::Word && resembles_move(text)))
            .then_some(text)
    })
}

/// Such as `22-l8` and `see:11-15`, but not `1946-50` or `3-move`.
pub fn resembles_move(word: &str) -> bool {
    let characters = Vec::from_iter(word.chars());
    let is_short = characters.iter().filter(|next| next.is_alphabetic()).count() <= 2;
    let joins_squares = |three: &[char]| {
        let digits = three.iter().filter(|next| next.is_ascii_digit()).count();
        (DASHES.contains(three[1]) || CROSSES.contains(three[1])) && (digits == 2 || digits == 1 && is_short)
    };
    characters.windows(3).any(joins_squares) && !characters.windows(4).any(|four| four.iter().all(char::is_ascii_digit))
}

pub fn is_opening_move(text: &str) -> bool {
    matches!(text, "9-13" | "9-14" | "10-14" | "10-15" | "11-15" | "11-16" | "12-16")
}
