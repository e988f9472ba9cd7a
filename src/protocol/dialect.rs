//! What the text protocols have in common.

use anyhow::Result;

use super::inbox::{Signal, Turn};
use crate::engine::Analysis;

pub const NAME: &str = "Crownhead";
pub const VERSION: &str = env!("CARGO_PKG_VERSION");
pub const AUTHOR: &str = "the Crownhead authors";

/// A text protocol and the state of a conversation in it.
pub trait Dialect: Default + 'static {
    /// The answer to [`Signal::Ping`].
    const PONG: &str;

    /// The meaning of a line that cannot wait for a search to end.
    fn signal(line: &str) -> Option<Signal>;

    /// Carries out any other line, and reports what is wrong with it. `command` is its first word, in lower case.
    fn execute(&mut self, command: &str, rest: Result<&str>, turn: &Turn);
}

/// Tells once in a search that its best move is a proven draw, which a score of 0 cannot.
#[derive(Default)]
pub struct DrawNotice {
    is_given: bool,
}

impl DrawNotice {
    pub fn due(&mut self, report: &Analysis) -> Option<&'static str> {
        let is_due = !self.is_given && report.lines.first().is_some_and(|best| best.is_proven_draw);
        self.is_given |= is_due;
        is_due.then_some("proven draw")
    }
}
