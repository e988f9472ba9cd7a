//! A conversation in a text protocol, from its first line to its end.

use std::io::{self, BufRead, BufReader, IsTerminal};
use std::iter;
use std::sync::Arc;

use anyhow::{Context, Result};

use super::dialect::{Dialect, NAME, VERSION};
use super::hub::Hub;
use super::inbox::{Inbox, Say, Signal};
use super::stdout;
use super::uci::Uci;
use crate::notation::{Line, Lines};
use crate::system::memory;

/// How a conversation starts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Start {
    /// The first line chooses the dialect.
    Detect,
    /// Hub from the first line.
    Hub,
}

/// Is the engine on standard input and output, until `quit` or the end of input.
pub fn serve(start: Start) -> Result<()> {
    if start == Start::Detect && io::stdin().is_terminal() {
        stdout::say(&format!(
            "{NAME} {VERSION}, an English draughts engine. Type help for the commands, quit to leave."
        ));
    }
    // Under a cap on memory, the 64 MB that glibc reserves for each thread can leave none for the others.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it only sets a limit of the allocator, and no other thread has started.
    unsafe {
        libc::mallopt(libc::M_ARENA_MAX, 1);
    }
    stdout::exit_when_closed();
    converse(start, BufReader::new(io::stdin()), stdout::say)
}

/// Is the engine on `input`, until `quit` or its end. `say` gets each answer, without the last line end.
pub fn converse(
    start: Start,
    input: impl BufRead + Send + 'static,
    say: impl Fn(&str) + Send + Sync + 'static,
) -> Result<()> {
    let mut lines = lines(input);
    let Some(first) = lines.next() else { return Ok(()) };
    let conversation = Arc::new(Conversation::new(start, first.as_ref().ok(), Box::new(say)));
    let reader = memory::spawn({
        let conversation = Arc::clone(&conversation);
        move || {
            let ending = conversation.read(iter::once(first).chain(lines));
            conversation.inbox.close();
            ending
        }
    })?;
    conversation.work();
    reader.join().expect("the reader does not panic").map(drop).context("cannot read standard input")
}

/// The lines of `input` that are not blank.
pub fn lines(input: impl BufRead) -> impl Iterator<Item = io::Result<Line>> {
    Lines::new(input).filter(|line| !line.as_ref().is_ok_and(|line| matches!(line.text(), Ok(""))))
}

/// An inbox, with the dialect of those who read into it and work from it.
pub struct Conversation {
    pub inbox: Inbox,
    signal: fn(&str) -> Option<Signal>,
    work: fn(&Inbox),
}

impl Conversation {
    pub fn new(start: Start, first: Option<&Line>, say: Say) -> Self {
        let is_hub = start == Start::Hub || first.is_some_and(|line| split(line).0 == "hub");
        if is_hub { Self::in_dialect::<Hub>(say) } else { Self::in_dialect::<Uci>(say) }
    }

    fn in_dialect<D: Dialect>(say: Say) -> Self {
        let work = |inbox: &Inbox| {
            let mut dialect = D::default();
            while let Some((line, turn)) = inbox.next(|turn| dialect.get_ready(turn)) {
                let (command, rest) = split(&line);
                dialect.execute(&command, rest, &turn);
            }
        };
        Self { inbox: Inbox::new(D::PONG, say), signal: D::signal, work }
    }

    /// Posts `lines` to the inbox, or signals it. Tells whether one of them was `quit`.
    pub fn read(&self, lines: impl Iterator<Item = io::Result<Line>>) -> io::Result<bool> {
        for line in lines {
            let line = line?;
            match line.text().ok().and_then(self.signal) {
                None => self.inbox.post(line),
                Some(Signal::Ping) => self.inbox.ping(),
                Some(Signal::PonderHit) => self.inbox.ponder_hit(),
                Some(Signal::Stop) => self.inbox.stop(),
                Some(Signal::Quit) => {
                    self.inbox.stop();
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// Carries out the inbox's lines, until it is closed and empty.
    pub fn work(&self) {
        (self.work)(&self.inbox);
    }
}

/// The first word in lower case, and the rest or why it cannot be read.
///
/// Even an unreadable line has a first word, so that it is refused as the command that it was meant to be.
fn split(line: &Line) -> (String, Result<&str>) {
    let text = line.text();
    let is_junk = |character| text.is_err() && character == char::REPLACEMENT_CHARACTER;
    let words = line.lossy().trim_start_matches(is_junk);
    let (word, rest) = words.split_once(|c: char| c.is_whitespace() || is_junk(c)).unwrap_or((words, ""));
    (word.to_ascii_lowercase(), text.map(|_| rest.trim_start()))
}
