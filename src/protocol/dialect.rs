//! What the text protocols have in common.

use anyhow::Result;

use super::inbox::{Signal, Turn};

pub const NAME: &str = "Crownhead";
pub const VERSION: &str = env!("CARGO_PKG_VERSION");
pub const AUTHOR: &str = "the Crownhead authors";

/// A text protocol and the state of a conversation in it.
pub trait Dialect: Default + 'static {
    /// The answer to [`Signal::Ping`].
    const PONG: &str;

    /// The meaning of a line that cannot wait for a search to end.
    fn signal(line: &str) -> Option<Signal>;

    /// Does what is slow and has been put off, before the answer to a ping.
    fn get_ready(&mut self, _: &Turn) {}

    /// Carries out any other line, and reports what is wrong with it. `command` is its first word, in lower case.
    fn execute(&mut self, command: &str, rest: Result<&str>, turn: &Turn);
}
