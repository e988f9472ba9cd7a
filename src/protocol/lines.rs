//! Cutting any bytes into lines, in bounded memory.

use std::io::{self, BufRead, ErrorKind};

use anyhow::{Result, bail};

use crate::notation::Excerpt;

const MAX_LINE_BYTES: usize = 1 << 20;

/// How much of a refused line is kept: enough to tell which command was meant.
const REFUSED_BYTES: usize = 80;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
enum Fault {
    TooLong,
    NotUtf8,
    Utf16,
}

/// A line that is not blank.
#[derive(Debug)]
pub struct Line {
    text: Box<str>,
    fault: Option<Fault>,
}

impl Line {
    fn new(bytes: &[u8], is_too_long: bool) -> Option<Self> {
        let trim = |text: &str| text.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}').into();
        let fault = match (str::from_utf8(bytes), bytes) {
            _ if is_too_long => Fault::TooLong,
            (Ok(text), _) => return Some(Self { text: trim(text), fault: None }).filter(|line| line.bytes() > 0),
            (_, [0xff, 0xfe, ..] | [0xfe, 0xff, ..]) => Fault::Utf16,
            _ => Fault::NotUtf8,
        };
        let bytes = bytes.trim_ascii_start();
        Some(Self {
            text: trim(&String::from_utf8_lossy(&bytes[..bytes.len().min(REFUSED_BYTES)])),
            fault: Some(fault),
        })
    }

    /// The whole line, or why it cannot be read.
    pub fn text(&self) -> Result<&str> {
        match self.fault {
            None => Ok(&self.text),
            Some(Fault::TooLong) => bail!("the line is too long, over 1 MiB: {}", Excerpt(&self.text)),
            Some(Fault::NotUtf8) => bail!("the line is not valid UTF-8: {}", Excerpt(&self.text)),
            Some(Fault::Utf16) => bail!("the input is UTF-16, not UTF-8"),
        }
    }

    /// The first word in lower case, and the rest or why it cannot be read.
    ///
    /// Even an unreadable line has a first word, so that it is refused as the command that it was meant to be.
    pub fn command(&self) -> (String, Result<&str>) {
        let is_junk = |character| self.fault.is_some() && character == char::REPLACEMENT_CHARACTER;
        let text = self.text.trim_start_matches(is_junk);
        let (word, rest) = text.split_once(|c: char| c.is_whitespace() || is_junk(c)).unwrap_or((text, ""));
        (word.to_ascii_lowercase(), self.text().map(|_| rest.trim_start()))
    }

    /// The memory that its text takes.
    pub fn bytes(&self) -> usize {
        self.text.len()
    }
}

/// The lines of `input`, each ended by LF, CR or the end.
pub struct Lines<R> {
    input: R,
    /// A terminal would let us read on past its end.
    has_ended: bool,
}

impl<R: BufRead> Lines<R> {
    pub fn new(input: R) -> Self {
        Self { input, has_ended: false }
    }

    /// Reads to the next line end; `None` for a blank line.
    fn read_line(&mut self) -> io::Result<Option<Line>> {
        let (mut kept, mut is_too_long) = (Vec::new(), false);
        while !self.has_ended {
            let available = match self.input.fill_buf() {
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                result => result?,
            };
            self.has_ended = available.is_empty();
            let end = available.iter().position(|&byte| byte == b'\n' || byte == b'\r');
            let length = end.unwrap_or(available.len());
            is_too_long |= kept.len() + length > MAX_LINE_BYTES;
            if !is_too_long {
                kept.extend_from_slice(&available[..length]);
            }
            self.input.consume(length + usize::from(end.is_some()));
            if end.is_some() {
                break;
            }
        }
        Ok(Line::new(&kept, is_too_long))
    }
}

impl<R: BufRead> Iterator for Lines<R> {
    type Item = io::Result<Line>;

    fn next(&mut self) -> Option<Self::Item> {
        while !self.has_ended {
            if let Some(line) = self.read_line().transpose() {
                return Some(line);
            }
        }
        None
    }
}
