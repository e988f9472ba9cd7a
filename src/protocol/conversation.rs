//! A conversation in a text protocol, from its first line to its end.

use std::io::{self, BufRead, BufReader, IsTerminal};
use std::sync::Arc;
use std::{iter, thread};

use anyhow::{Context, Result};

use super::dialect::{Dialect, NAME, VERSION};
use super::hub::Hub;
use super::inbox::{Inbox, Say, Signal};
use super::stdout;
use super::uci::Uci;
use crate::notation::{Line, Lines};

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
    let mut lines = Lines::new(input).filter(|line| !line.as_ref().is_ok_and(|line| matches!(line.text(), Ok(""))));
    let Some(first) = lines.next() else { return Ok(()) };
    let is_hub = start == Start::Hub || first.as_ref().is_ok_and(|line| split(line).0 == "hub");
    let lines = iter::once(first).chain(lines);
    if is_hub { converse_in::<Hub>(lines, Box::new(say)) } else { converse_in::<Uci>(lines, Box::new(say)) }
}

fn converse_in<D: Dialect>(lines: impl Iterator<Item = io::Result<Line>> + Send + 'static, say: Say) -> Result<()> {
    let inbox = Arc::new(Inbox::new(D::PONG, say));
    let reader = thread::Builder::new().spawn({
        let inbox = Arc::clone(&inbox);
        move || {
            let ending = read::<D>(lines, &inbox);
            inbox.close();
            ending
        }
    });
    let reader = reader.context("cannot start a thread")?;

    let mut dialect = D::default();
    while let Some((line, turn)) = inbox.next() {
        let (command, rest) = split(&line);
        dialect.execute(&command, rest, &turn);
    }
    reader.join().expect("the reader does not panic").context("cannot read standard input")
}

fn read<D: Dialect>(lines: impl Iterator<Item = io::Result<Line>>, inbox: &Inbox) -> io::Result<()> {
    for line in lines {
        let line = line?;
        match line.text().ok().and_then(D::signal) {
            None => inbox.post(line),
            Some(Signal::Ping) => inbox.ping(),
            Some(Signal::PonderHit) => inbox.ponder_hit(),
            Some(Signal::Stop) => inbox.stop(),
            Some(Signal::Quit) => {
                inbox.stop();
                break;
            }
        }
    }
    Ok(())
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
