//! Moves, apart from any position.

use arrayvec::ArrayVec;

use super::bitboard::Bitboard;
use super::square::Square;

/// More moves than any valid position has, even counting every capture route.
pub const MAX_MOVES: usize = 128;

/// The moves of one position.
pub type MoveList = ArrayVec<Move, MAX_MOVES>;

/// A move as its effect: capture routes that take the same pieces are one move.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Move {
    from: Square,
    to: Square,
    captured: Bitboard,
}

impl Move {
    pub(crate) const fn new(from: Square, to: Square, captured: Bitboard) -> Self {
        Self { from, to, captured }
    }

    /// Where the piece starts.
    pub const fn from(self) -> Square {
        self.from
    }

    /// Where the piece ends; after a king's round trip, where it started.
    pub const fn to(self) -> Square {
        self.to
    }

    /// The squares of the pieces that it takes.
    pub const fn captured(self) -> Bitboard {
        self.captured
    }

    /// Whether it takes a piece.
    pub const fn is_capture(self) -> bool {
        self.captured.any()
    }
}
