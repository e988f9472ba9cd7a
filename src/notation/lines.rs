//! Cutting a stream into lines, in bounded memory.

use std::io::{self, BufRead, ErrorKind};
use std::mem;

use anyhow::{Result, bail};

use super::printable::Excerpt;

const MAX_LINE_BYTES: usize = 1 << 20;
/// How much of a refused line is kept: enough to tell which command was meant.
const REFUSED_BYTES: usize = 80;

/// One line, without the space and byte-order marks around it.
#[derive(Debug)]
pub(crate) struct Line {
    text: Box<str>,
    fault: Option<&'static str>,
}

impl Line {
    fn new(mut bytes: &[u8]) -> Self {
        let fault = match str::from_utf8(bytes) {
            _ if bytes.len() > MAX_LINE_BYTES => Some("too long, over 1 MiB"),
            Ok(_) => None,
            Err(_) => Some("not UTF-8 (it may be UTF-16 or Windows-1252)"),
        };
        if fault.is_some() {
            bytes = bytes.trim_ascii_start().chunks(REFUSED_BYTES).next().unwrap_or_default();
        }
        let is_padding = |character: char| character.is_whitespace() || character == '\u{feff}';
        Self { text: String::from_utf8_lossy(bytes).trim_matches(is_padding).into(), fault }
    }

    /// The whole line, or why it cannot be read.
    pub fn text(&self) -> Result<&str> {
        match self.fault {
            None => Ok(&self.text),
            Some(fault) => bail!("the line is {fault}: {}", Excerpt(&self.text)),
        }
    }

    /// Whether a list passes over it, as blank or as a comment.
    pub fn is_remark(&self) -> bool {
        self.fault.is_none() && (self.text.is_empty() || self.text.starts_with(['#', ';', '%']))
    }

    /// The whole line or, if it cannot be read, its start.
    pub fn lossy(&self) -> &str {
        &self.text
    }
}

/// The lines of `input`, blank ones too, each as soon as LF, CRLF, CR or the end has ended it.
pub(crate) struct Lines<R> {
    input: R,
    follows_carriage_return: bool,
    /// A terminal would let us read on past its end.
    has_ended: bool,
}

impl<R: BufRead> Lines<R> {
    pub fn new(input: R) -> Self {
        Self { input, follows_carriage_return: false, has_ended: false }
    }
}

impl<R: BufRead> Iterator for Lines<R> {
    type Item = io::Result<Line>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut kept = Vec::new();
        while !self.has_ended {
            let available = match self.input.fill_buf() {
                Ok(available) => available,
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                Err(error) => {
                    self.has_ended = true;
                    return Some(Err(error));
                }
            };
            self.has_ended = available.is_empty();
            let length = available.iter().position(|byte| b"\r\n".contains(byte)).unwrap_or(available.len());
            let end = available.get(length).copied();
            kept.extend(available[..length].iter().take(MAX_LINE_BYTES + 1 - kept.len()));
            self.input.consume(length + usize::from(end.is_some()));
            let follows_return = mem::replace(&mut self.follows_carriage_return, end == Some(b'\r'));
            if end.is_some() && !(follows_return && length == 0 && end == Some(b'\n')) {
                return Some(Ok(Line::new(&kept)));
            }
        }
        (!kept.is_empty()).then(|| Ok(Line::new(&kept)))
    }
}
