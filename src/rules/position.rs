//! Pieces on the board and the side to move.

use std::fmt;
use std::ops::Not;

use anyhow::{Result, bail, ensure};

use super::bitboard::Bitboard;
use super::moves::Move;
use super::square::Square;

/// The most pieces that one side can have.
pub const MAX_PIECES: u32 = 12;

/// A side.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Color {
    /// Starts on squares 1 to 12 and moves first.
    Black,
    /// Starts on squares 21 to 32.
    White,
}

impl Color {
    /// The row where this side's men are crowned.
    pub const fn crowning_row(self) -> Bitboard {
        match self {
            Self::Black => Bitboard(0xf000_0000),
            Self::White => Bitboard(0x0000_000f),
        }
    }
}

impl Not for Color {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        match self {
            Self::Black => Self::White,
            Self::White => Self::Black,
        }
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Black => "Black",
            Self::White => "White",
        })
    }
}

/// The kind of a piece.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Rank {
    /// Moves and captures forward.
    Man,
    /// Moves and captures both ways.
    King,
}

/// What stands on a square.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Piece {
    /// Whose it is.
    pub color: Color,
    /// Man or king.
    pub rank: Rank,
}

impl Piece {
    /// As a diagram in text shows it.
    pub(crate) fn letter(self) -> char {
        let man = if self.color == Color::Black { 'b' } else { 'w' };
        if self.rank == Rank::King { man.to_ascii_uppercase() } else { man }
    }
}

/// A valid position. It is written and read as PDN FEN.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Position {
    own: Bitboard,
    opponent: Bitboard,
    kings: Bitboard,
    turn: Color,
}

impl Position {
    /// The position in which a game starts.
    pub const START: Self =
        Self::from_mover(Color::Black, Bitboard(0x0000_0fff), Bitboard(0xfff0_0000), Bitboard::EMPTY);

    /// Sets up a position, or says why it cannot exist.
    pub fn new(turn: Color, black: Bitboard, white: Bitboard, kings: Bitboard) -> Result<Self> {
        if let Some(square) = (black & white).first() {
            bail!("square {square} is used twice");
        }
        if let Some(square) = (kings & !(black | white)).first() {
            bail!("the king on square {square} belongs to neither side");
        }
        for (color, pieces) in [(Color::Black, black), (Color::White, white)] {
            let count = pieces.count();
            ensure!(count <= MAX_PIECES, "{color} has {count} pieces, more than {MAX_PIECES}");
            if let Some(square) = (pieces & !kings & color.crowning_row()).first() {
                bail!("{color}'s man on square {square} is on his crowning row and must be a king");
            }
        }
        Ok(match turn {
            Color::Black => Self::from_mover(turn, black, white, kings),
            Color::White => Self::from_mover(turn, white, black, kings),
        })
    }

    /// Sets up a position piece by piece, or says why it cannot exist.
    pub fn from_pieces(turn: Color, pieces: impl IntoIterator<Item = (Square, Piece)>) -> Result<Self> {
        let [mut black, mut white, mut kings] = [Bitboard::EMPTY; 3];
        for (square, piece) in pieces {
            ensure!(!(black | white).contains(square), "square {square} is used twice");
            match piece.color {
                Color::Black => black |= Bitboard::of(square),
                Color::White => white |= Bitboard::of(square),
            }
            if piece.rank == Rank::King {
                kings |= Bitboard::of(square);
            }
        }
        Self::new(turn, black, white, kings)
    }

    /// For callers that have already made sure of what `new` checks.
    #[inline(always)]
    pub(crate) const fn from_mover(turn: Color, own: Bitboard, opponent: Bitboard, kings: Bitboard) -> Self {
        Self { own, opponent, kings, turn }
    }

    /// The side to move.
    pub const fn turn(&self) -> Color {
        self.turn
    }

    /// The pieces of the side to move.
    pub const fn own(&self) -> Bitboard {
        self.own
    }

    /// The pieces of the side that waits.
    pub const fn opponent(&self) -> Bitboard {
        self.opponent
    }

    /// The kings of both sides.
    pub const fn kings(&self) -> Bitboard {
        self.kings
    }

    /// The pieces of both sides.
    pub const fn occupied(&self) -> Bitboard {
        Bitboard(self.own.0 | self.opponent.0)
    }

    /// The pieces of one side.
    pub fn pieces(&self, color: Color) -> Bitboard {
        if color == self.turn { self.own } else { self.opponent }
    }

    /// What stands on `square`.
    pub fn piece_at(&self, square: Square) -> Option<Piece> {
        let color = if self.own.contains(square) { self.turn } else { !self.turn };
        let rank = if self.kings.contains(square) { Rank::King } else { Rank::Man };
        self.occupied().contains(square).then_some(Piece { color, rank })
    }

    /// The position after `mv`, which must be one of this position's moves.
    #[must_use]
    #[inline(always)]
    pub fn after(&self, mv: Move) -> Self {
        let (from, to) = (Bitboard::of(mv.from()), Bitboard::of(mv.to()));
        let crowned = if self.kings.contains(mv.from()) { to } else { to & self.turn.crowning_row() };
        Self {
            own: self.opponent & !mv.captured(),
            opponent: self.own ^ from ^ to,
            kings: self.kings & !(from | mv.captured()) | crowned,
            turn: !self.turn,
        }
    }

    /// Each of `moves`, which start here, with the position before it.
    pub(crate) fn steps(self, moves: &[Move]) -> impl Iterator<Item = (Self, Move)> {
        moves.iter().scan(self, |position, &mv| Some((std::mem::replace(position, position.after(mv)), mv)))
    }

    /// Whether `mv` neither captures nor moves a man, and so counts towards the 40-move rule.
    #[inline(always)]
    pub fn is_reversible(&self, mv: Move) -> bool {
        !mv.is_capture() && self.kings.contains(mv.from())
    }

    /// The same pieces with the other side to move.
    #[must_use]
    #[inline(always)]
    pub fn passed(&self) -> Self {
        Self::from_mover(!self.turn, self.opponent, self.own, self.kings)
    }

    /// The same situation with the board turned round and the colours swapped.
    #[must_use]
    #[inline(always)]
    pub fn turned(&self) -> Self {
        Self::from_mover(!self.turn, self.own.turned(), self.opponent.turned(), self.kings.turned())
    }

    /// This position or its turned twin, whichever has Black to move.
    #[must_use]
    #[inline(always)]
    pub fn with_black_to_move(&self) -> Self {
        match self.turn {
            Color::Black => *self,
            Color::White => self.turned(),
        }
    }

    /// A well-mixed hash that is the same on every run and machine.
    #[inline(always)]
    pub(crate) fn key(&self) -> u64 {
        let fold = |bits: u64, odd: u64| bits.wrapping_mul(odd) ^ crate::system::cpu::high_product(bits, odd);
        let pieces = u64::from(self.own.0) << 32 | u64::from(self.opponent.0);
        let ranks = u64::from(self.kings.0) << 1 | self.turn as u64;
        fold(fold(pieces, 0x9e37_79b9_7f4a_7c15) ^ ranks, 0xd6e8_feb8_6659_fd93)
    }
}
