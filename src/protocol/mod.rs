//! The engine's front ends: thin translations onto [`Engine`](crate::engine::Engine).
//!
//! The text dialects share one arrangement. A thread reads `lines` and posts them to the `inbox`,
//! which acts at once on the few that cannot wait; the calling thread carries out the rest in order.

pub mod checkerboard;
pub(crate) mod hub;
mod inbox;
mod lines;
mod output;
mod setup;
mod uci;

use std::io::{self, BufReader, IsTerminal};
use std::sync::Arc;
use std::{iter, thread};

use anyhow::{Context, Result};

use inbox::{Inbox, Item, Signal, Turn};
use lines::{Line, Lines};
use output::say;

const NAME: &str = "Crownhead";
const VERSION: &str = env!("CARGO_PKG_VERSION");
const AUTHOR: &str = "the Crownhead authors";

/// How a conversation on standard input starts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Start {
    /// The first line chooses the dialect.
    Detect,
    /// Hub from the first line.
    Hub,
}

/// A text protocol and the state of a conversation in it.
trait Dialect: Default + 'static {
    /// The answer to [`Signal::Ping`].
    const PONG: &str;

    /// The meaning of a line that cannot wait for a search to end.
    fn signal(line: &str) -> Option<Signal>;

    /// Carries out any other line, and reports what is wrong with it.
    fn execute(&mut self, line: &Line, turn: &Turn);
}

/// Is the engine on standard input and output, until `quit` or the end of input.
pub fn serve(start: Start) -> Result<()> {
    if start == Start::Detect && io::stdin().is_terminal() {
        say!("{NAME} {VERSION}, an English draughts engine. Type help for the commands, quit to leave.");
    }
    // Under a cap on memory, the 64 MB that glibc reserves for each thread can leave none for the others.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it only sets a limit of the allocator, and no other thread has started.
    unsafe {
        libc::mallopt(libc::M_ARENA_MAX, 1);
    }
    output::exit_when_closed();
    let mut lines = Lines::new(BufReader::new(io::stdin()));
    let Some(first) = lines.next() else { return Ok(()) };
    let is_hub = start == Start::Hub || first.as_ref().is_ok_and(|line| line.command().0 == "hub");
    let lines = iter::once(first).chain(lines);
    if is_hub { converse::<hub::Hub>(lines) } else { converse::<uci::Uci>(lines) }
}

fn converse<D: Dialect>(lines: impl Iterator<Item = io::Result<Line>> + Send + 'static) -> Result<()> {
    let inbox = Arc::new(Inbox::new(D::PONG));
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
    while let Some(item) = inbox.next() {
        match item {
            Item::Ping => say!("{}", D::PONG),
            Item::Line(line, turn) => dialect.execute(&line, &turn),
        }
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
