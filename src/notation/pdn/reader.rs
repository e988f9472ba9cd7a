//! Cutting a stream into games.

use std::io::{self, Read};

use super::draft::Draft;
use super::record::{GameResult, Record};
use super::title::title;
use super::token::{Token, is_space, token};
use super::window::{Gap, Window};

/// The numeric annotation glyph for "the only move".
const FORCED_MOVE: u32 = 7;

/// The games of a stream, in constant memory. It needs no `BufReader`, and takes UTF-8, UTF-16 and Windows-1252.
///
/// An `Err` means that the stream cannot be read, and is the last item. What is wrong with one game
/// shows when it is replayed.
pub struct Reader<R> {
    window: Window<R>,
    /// `None` after the last item.
    draft: Option<Draft>,
    games: u64,
}

impl<R: Read> Reader<R> {
    /// Reads the first few bytes, which tell the encoding.
    pub fn new(input: R) -> Self {
        Self { window: Window::new(input), draft: Some(Draft::default()), games: 0 }
    }

    fn read(&mut self) -> Option<Record> {
        while let Some(draft) = &mut self.draft {
            let (text, place) = self.window.ahead();
            let (rest, token) = next_token(text, place.gap, draft);
            let record = if matches!(token, Token::End) {
                // An error may have cut the game short.
                self.draft.take().filter(|draft| self.window.error.is_none() || draft.has_result())?.finish()
            } else if draft.is_ended_by(&token, place.gap) {
                draft.start_next()
            } else {
                let length = text.len() - rest.len();
                let refused = draft.push(token, place, length);
                self.window.advance(length);
                refused
            };
            if record.is_some() {
                return record;
            }
        }
        None
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = io::Result<Record>;

    fn next(&mut self) -> Option<Self::Item> {
        let Some(record) = self.read() else { return self.window.error.take().map(Err) };
        self.games += 1;
        Some(Ok(Record { number: self.games, ..record }))
    }
}

/// Settles what depends on context: titles, the label of a note, and what an asterisk means.
fn next_token<'a>(text: &'a str, gap: Gap, draft: &Draft) -> (&'a str, Token<'a>) {
    if draft.admits_title(text, gap)
        && let Some(title) = title(text)
    {
        return (&text[title.len()..], Token::Title(title));
    }
    if let [b'(', b'A'..=b'Z' | b'a'..=b'z', b')', b' ' | b'\t', ..] = text.as_bytes()
        && gap >= Gap::NewLine
        && draft.is_in_main_line()
    {
        return (&text[3..], Token::Word(&text[..3]));
    }
    match token(text) {
        (rest, Token::Result(GameResult::Unknown))
            if text.starts_with('*') && draft.touches_move(gap) && goes_on(rest) =>
        {
            (rest, Token::Glyph(FORCED_MOVE))
        }
        other => other,
    }
}

/// Books mark a forced move `11-15*`, so that asterisk ends no game that plainly goes on.
fn goes_on(text: &str) -> bool {
    let next = text.trim_start_matches(is_space);
    match token(next).1 {
        Token::Number(number) => number.number > 1,
        Token::Move(_) | Token::Comment(_) | Token::Open | Token::Close | Token::Punctuation => {
            !text[..text.len() - next.len()].contains('\n')
        }
        _ => false,
    }
}
