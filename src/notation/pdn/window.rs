//! A window of fixed size on a stream of text, which keeps count of lines.

use std::io::{self, Read};

use super::token::is_space;
use crate::notation::Decoder;

/// The most text that one game may have.
pub const MAX_GAME_BYTES: usize = 1 << 20;

/// What lies between a token and the one before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Gap {
    None,
    Space,
    NewLine,
    BlankLine,
}

/// Where a token stands.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    pub line: u64,
    pub gap: Gap,
}

pub struct Window<R> {
    decoder: Decoder<R>,
    has_more: bool,
    /// Why the text ends before the stream does.
    pub error: Option<io::Error>,
    text: String,
    start: usize,
    place: Place,
}

impl<R: Read> Window<R> {
    pub fn new(input: R) -> Self {
        let place = Place { line: 1, gap: Gap::BlankLine };
        Self { decoder: Decoder::new(input), has_more: true, error: None, text: String::new(), start: 0, place }
    }

    /// The text from the next token on: all that is left, or more than a game may have.
    pub fn ahead(&mut self) -> (&str, Place) {
        loop {
            self.fill();
            let text = &self.text[self.start..];
            let space = &text[..text.len() - text.trim_start_matches(is_space).len()];
            self.place.gap = self.place.gap.max(if space.is_empty() { Gap::None } else { Gap::Space });
            for _ in 0..count_lines(space) {
                self.place.line += 1;
                self.place.gap = if self.place.gap < Gap::NewLine { Gap::NewLine } else { Gap::BlankLine };
            }
            self.start += space.len();
            if !self.is_short() {
                return (&self.text[self.start..], self.place);
            }
        }
    }

    /// Moves past a token of this many bytes.
    pub fn advance(&mut self, length: usize) {
        let line = self.place.line + count_lines(&self.text[self.start..][..length]);
        self.place = Place { line, gap: Gap::None };
        self.start += length;
    }

    fn is_short(&self) -> bool {
        self.has_more && self.text.len() - self.start <= MAX_GAME_BYTES
    }

    fn fill(&mut self) {
        if self.is_short() {
            self.text.drain(..self.start);
            self.start = 0;
            while self.has_more && self.text.len() < 2 * MAX_GAME_BYTES {
                let piece = self.decoder.next_piece().map_err(|error| self.error = Some(error)).unwrap_or_default();
                self.has_more = piece.is_some();
                self.text.extend(piece);
            }
        }
    }
}

fn count_lines(text: &str) -> u64 {
    text.bytes().filter(|&byte| byte == b'\n').count() as u64
}
