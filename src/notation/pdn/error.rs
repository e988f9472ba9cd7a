//! What can be wrong with a game.

use std::fmt;

/// What is wrong with a game, and where.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Error {
    /// The game's number in its file, or 0 if it is in none.
    pub game: u64,
    /// The line of the text, from 1.
    pub line: u64,
    /// For a program to match on.
    pub kind: ErrorKind,
    /// For a person to read, such as `illegal move 9-13: you must capture: 15x22`.
    pub cause: String,
}

/// The kinds of [`Error`].
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
pub enum ErrorKind {
    /// Text that is not PDN, or moves that stand where they cannot be played.
    Syntax,
    /// A move that the rules forbid.
    IllegalMove,
    /// A short capture that fits more than one legal move.
    AmbiguousMove,
    /// A FEN that cannot be read, or an impossible position.
    BadPosition,
    /// A house rule, half-move clock or result with a value that it cannot have.
    BadTag,
    /// Another game than English draughts.
    OtherVariant,
    /// Over 1 MiB of text, or variations over 100 deep.
    TooLarge,
}

impl ErrorKind {
    pub(super) fn at(self, line: u64, cause: String) -> Error {
        Error { game: 0, line, kind: self, cause }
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
