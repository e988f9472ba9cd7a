//! What can be wrong with a game.

use std::fmt;

/// What is wrong with a game, and where.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Error {
    /// The game's number in its file, or 0 if it is in none.
    pub game: u64,
    pub line: u64,
    pub cause: String,
}

impl Error {
    pub(super) fn new(line: u64, cause: String) -> Self {
        Self { game: 0, line, cause }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.game > 0 {
            write!(f, "game {}, line {}: ", self.game, self.line)?;
        }
        f.write_str(&self.cause)
    }
}

impl std::error::Error for Error {}
