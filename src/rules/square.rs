//! The 32 dark squares and the four diagonals.
//!
//! Rows, columns and directions follow the usual diagram: Black at the top, playing down.

use std::fmt;

/// One of the 32 playing squares.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, derive_more::Display)]
#[display("{}", self.number())]
pub struct Square(u8);

impl Square {
    /// The square with this number, 1 to 32.
    pub const fn from_number(number: u32) -> Option<Self> {
        match number {
            1..=32 => Some(Self(number as u8 - 1)),
            _ => None,
        }
    }

    /// The square at a row and column of the diagram, both from 0, if it is dark.
    pub const fn at(row: u8, column: u8) -> Option<Self> {
        if row < 8 && column < 8 && (row + column) % 2 == 1 { Some(Self(row * 4 + column / 2)) } else { None }
    }

    /// The square of a bit of a bitboard; `index` is below 32.
    pub(crate) const fn from_index(index: u32) -> Self {
        debug_assert!(index < 32);
        Self(index as u8)
    }

    /// Every square, in ascending order.
    pub fn all() -> impl DoubleEndedIterator<Item = Self> {
        (0..32).map(Self)
    }

    /// The number in standard notation, 1 to 32.
    pub const fn number(self) -> u8 {
        self.0 + 1
    }

    /// The number less one.
    pub const fn index(self) -> usize {
        // The mask lets the compiler drop bounds checks.
        self.0 as usize & 31
    }

    /// The row, from 0 (squares 1 to 4) to 7.
    pub const fn row(self) -> u8 {
        self.0 / 4
    }

    /// The column, from 0 (the edge with square 5) to 7.
    pub const fn column(self) -> u8 {
        self.0 % 4 * 2 + 1 - self.row() % 2
    }

    /// The same square when the board is turned round.
    pub const fn turned(self) -> Self {
        Self(31 - self.0)
    }
}

impl fmt::Debug for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.number().fmt(f)
    }
}

/// A diagonal of the diagram. Black's men go down and White's go up.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Direction {
    /// From 10 to 14.
    DownLeft,
    /// From 10 to 15.
    DownRight,
    /// From 10 to 6.
    UpLeft,
    /// From 10 to 7.
    UpRight,
}

impl Direction {
    /// All four, Black's forward pair first.
    pub const ALL: [Self; 4] = [Self::DownLeft, Self::DownRight, Self::UpLeft, Self::UpRight];

    /// The way back.
    pub const fn opposite(self) -> Self {
        match self {
            Self::DownLeft => Self::UpRight,
            Self::DownRight => Self::UpLeft,
            Self::UpLeft => Self::DownRight,
            Self::UpRight => Self::DownLeft,
        }
    }

    /// Whether this is forward for Black.
    pub const fn is_down(self) -> bool {
        matches!(self, Self::DownLeft | Self::DownRight)
    }
}
