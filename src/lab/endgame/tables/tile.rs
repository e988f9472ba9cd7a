//! The values of 64 armies against 64 others, two bits a position.

use std::hint::black_box;
use std::ops::BitAnd;

use bytemuck::{Pod, Zeroable};
use derive_more::{BitOrAssign, BitXorAssign};

use crate::endgame::Value;

/// The positions that are worked on at once, one in each bit of a word.
pub const LANES: usize = 64;

/// The values of `LANES` positions. Where the armies overlap both bits are clear, so that a
/// blocked move adds nothing when the cells of all moves are ORed together.
#[derive(Clone, Copy, PartialEq, Eq, Pod, Zeroable, BitOrAssign, BitXorAssign)]
#[repr(C)]
pub struct Cell {
    pub lost: u64,
    /// Lost, drawn or not yet decided.
    pub not_won: u64,
}

impl Cell {
    pub const CLEAR: Self = Self { lost: 0, not_won: 0 };
    pub const LOST: Self = Self { lost: u64::MAX, not_won: u64::MAX };

    #[inline(always)]
    pub fn value(self, lane: usize) -> Value {
        Value::ALL[2 - (self.lost >> lane & 1) as usize - (self.not_won >> lane & 1) as usize]
    }

    /// The lanes that have this value; impossible positions count as won.
    #[inline(always)]
    pub fn lanes_with(self, value: Value) -> u64 {
        [self.lost, self.not_won & !self.lost, !self.not_won][value as usize]
    }
}

impl BitAnd<u64> for Cell {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, lanes: u64) -> Self {
        Self { lost: self.lost & lanes, not_won: self.not_won & lanes }
    }
}

/// One block of armies, a row for each, against another.
pub type Tile = [Cell; LANES];

/// One bit for each position of a tile.
pub type Mask = [u64; LANES];

pub const CLEAR_TILE: Tile = [Cell::CLEAR; LANES];

/// The numbers of the bits that are set.
#[inline(always)]
pub fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(
        #[inline(always)]
        move || {
            let bit = (word != 0).then_some(word.trailing_zeros() as usize);
            word &= word.wrapping_sub(1);
            bit
        },
    )
}

/// A bit for each row that passes a test.
#[inline(always)]
pub fn rows_where<T>(rows: &[T; LANES], test: impl Fn(&T) -> bool) -> u64 {
    (0..LANES).fold(0, |mask, row| mask | u64::from(test(&rows[row])) << row)
}

/// Flips in `tile` the bits that `flips` has with rows and lanes swapped, and returns the rows that changed. `flips` has bits
/// only in `rows`, and is spoilt.
#[inline(always)]
pub fn flip_transposed(tile: &mut Tile, flips: &mut Tile, rows: u64) -> u64 {
    /// Up to so many are quicker bit by bit.
    const FEW_ROWS: u32 = 5;
    if rows.count_ones() > FEW_ROWS {
        transpose(flips);
        (0..LANES).for_each(|row| tile[row] ^= flips[row]);
        return rows_where(flips, |&cell| cell != Cell::CLEAR);
    }
    let mut changes = 0;
    for row in ones(rows) {
        let Cell { lost, not_won } = flips[row % LANES];
        for lane in ones(lost | not_won) {
            tile[lane % LANES] ^= Cell { lost: (lost >> lane & 1) << row, not_won: (not_won >> lane & 1) << row };
        }
        changes |= lost | not_won;
    }
    changes
}

/// Swaps rows and lanes, by swapping ever smaller squares across the diagonal.
#[inline(always)]
pub fn transpose(tile: &mut Tile) {
    #[inline(always)]
    fn swap_squares<const SIZE: usize>(tile: &mut Tile) {
        let low_lanes = u64::MAX / ((1 << SIZE) + 1);
        for rows in bytemuck::cast_mut::<Tile, [u64; 2 * LANES]>(tile).chunks_exact_mut(4 * SIZE) {
            // Vectorised across these chunks, with gathers and scatters, it takes four times as long.
            black_box(());
            let (uppers, lowers) = rows.split_at_mut(2 * SIZE);
            for word in 0..2 * SIZE {
                let difference = (uppers[word] >> SIZE ^ lowers[word]) & low_lanes;
                uppers[word] ^= difference << SIZE;
                lowers[word] ^= difference;
            }
        }
    }
    swap_squares::<32>(tile);
    swap_squares::<16>(tile);
    swap_squares::<8>(tile);
    swap_squares::<4>(tile);
    swap_squares::<2>(tile);
    swap_squares::<1>(tile);
}
