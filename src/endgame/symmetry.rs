//! The symmetries of positions without men.

use std::array::from_fn;
use std::sync::LazyLock;

use crate::rules::{Bitboard, Square};

/// Kings play alike when the board is turned round, or mirrored in a diagonal.
pub fn least_image(sides: [Bitboard; 2]) -> [Bitboard; 2] {
    /// By byte of a bitboard, then by its value.
    static MIRRORED: LazyLock<[[u32; 256]; 4]> = LazyLock::new(|| {
        let mirror = |squares: Bitboard| {
            Bitboard::from_iter(squares.into_iter().flat_map(|it| Square::at(it.column(), it.row())))
        };
        from_fn(|byte| from_fn(|value| mirror(Bitboard((value as u32) << (8 * byte))).0))
    });
    let mirrored = sides.map(|side| {
        Bitboard(MIRRORED.iter().zip(side.0.to_le_bytes()).fold(0, |all, (table, byte)| all | table[usize::from(byte)]))
    });
    let images = [sides, mirrored, sides.map(Bitboard::turned), mirrored.map(Bitboard::turned)];
    let least = images
        .map(|[first, second]| u64::from(first.0) << 32 | u64::from(second.0))
        .into_iter()
        .fold(u64::MAX, u64::min);
    [Bitboard((least >> 32) as u32), Bitboard(least as u32)]
}
