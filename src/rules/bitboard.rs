//! Sets of squares.

use std::fmt;

use derive_more::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not};

use super::square::{Direction, Square};

/// A set of squares; bit 0 is square 1.
#[derive(
    Clone, Copy, PartialEq, Eq, Hash, Default, Not, BitAnd, BitOr, BitXor, BitAndAssign, BitOrAssign, BitXorAssign,
)]
pub struct Bitboard(pub u32);

const EVEN_ROWS: u32 = 0x0f0f_0f0f;
const ODD_ROWS: u32 = !EVEN_ROWS;
const EVEN_ROWS_OFF_EDGE: u32 = 0x0707_0707;
const ODD_ROWS_OFF_EDGE: u32 = 0xe0e0_e0e0;

impl Bitboard {
    /// No square.
    pub const EMPTY: Self = Self(0);

    /// One square.
    pub const fn of(square: Square) -> Self {
        Self(1 << square.index())
    }

    /// Whether the set has no square.
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether the set has a square.
    pub const fn any(self) -> bool {
        self.0 != 0
    }

    /// The number of squares.
    pub const fn count(self) -> u32 {
        self.0.count_ones()
    }

    /// Whether `square` is in the set.
    pub const fn contains(self, square: Square) -> bool {
        self.0 >> square.index() & 1 != 0
    }

    /// The square with the lowest number.
    pub const fn first(self) -> Option<Square> {
        match self.0 {
            0 => None,
            bits => Some(Square::from_index(bits.trailing_zeros())),
        }
    }

    /// The same set when the board is turned round.
    pub const fn turned(self) -> Self {
        Self(self.0.reverse_bits())
    }

    /// Every square moved one step; those that leave the board are dropped.
    #[inline(always)]
    pub const fn step(self, direction: Direction) -> Self {
        let bits = self.0;
        Self(match direction {
            Direction::DownLeft => (bits & EVEN_ROWS) << 4 | (bits & ODD_ROWS_OFF_EDGE) << 3,
            Direction::DownRight => (bits & EVEN_ROWS_OFF_EDGE) << 5 | (bits & ODD_ROWS) << 4,
            Direction::UpLeft => (bits & EVEN_ROWS) >> 4 | (bits & ODD_ROWS_OFF_EDGE) >> 5,
            Direction::UpRight => (bits & EVEN_ROWS_OFF_EDGE) >> 3 | (bits & ODD_ROWS) >> 4,
        })
    }

    /// Every square moved by the length of a jump; those that leave the board are dropped.
    #[inline(always)]
    pub const fn leap(self, direction: Direction) -> Self {
        const HAS_ROOM_LEFT: u32 = 0xeeee_eeee;
        const HAS_ROOM_RIGHT: u32 = 0x7777_7777;
        Self(match direction {
            Direction::DownLeft => (self.0 & HAS_ROOM_LEFT) << 7,
            Direction::DownRight => (self.0 & HAS_ROOM_RIGHT) << 9,
            Direction::UpLeft => (self.0 & HAS_ROOM_LEFT) >> 9,
            Direction::UpRight => (self.0 & HAS_ROOM_RIGHT) >> 7,
        })
    }
}

/// Yields the squares in ascending order.
#[derive(Clone, Debug)]
pub struct Squares(Bitboard);

impl Iterator for Squares {
    type Item = Square;

    #[inline(always)]
    fn next(&mut self) -> Option<Square> {
        let square = self.0.first()?;
        self.0.0 &= self.0.0 - 1;
        Some(square)
    }
}

impl IntoIterator for Bitboard {
    type Item = Square;
    type IntoIter = Squares;

    fn into_iter(self) -> Squares {
        Squares(self)
    }
}

impl FromIterator<Square> for Bitboard {
    fn from_iter<I: IntoIterator<Item = Square>>(squares: I) -> Self {
        squares.into_iter().fold(Self::EMPTY, |set, square| set | Self::of(square))
    }
}

impl fmt::Debug for Bitboard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(*self).finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shifts_agree_with_rows_and_columns() {
        let offsets = [(1, -1), (1, 1), (-1, -1), (-1, 1)];
        for square in Square::all() {
            for (direction, (down, right)) in Direction::ALL.into_iter().zip(offsets) {
                let at = |distance: i8| {
                    Square::at(
                        square.row().wrapping_add_signed(down * distance),
                        square.column().wrapping_add_signed(right * distance),
                    )
                };
                assert_eq!(Bitboard::of(square).step(direction).first(), at(1));
                assert_eq!(Bitboard::of(square).leap(direction).first(), at(2));
            }
        }
    }
}
