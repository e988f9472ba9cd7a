//! The symmetries of positions without men.

use std::array::from_fn;
use std::sync::LazyLock;

use super::army::Army;
use super::material::Force;
use crate::rules::{Bitboard, Square};

pub const SYMMETRIES: usize = 4;

/// Kings play alike when the board is turned round, or mirrored in a diagonal. The first image is `kings`, and each symmetry
/// undoes itself.
#[inline]
pub fn images(kings: Bitboard) -> [Bitboard; SYMMETRIES] {
    /// By byte of a bitboard, then by its value.
    static MIRRORED: LazyLock<[[u32; 256]; 4]> = LazyLock::new(|| {
        let mirror = |squares: Bitboard| {
            Bitboard::from_iter(squares.into_iter().flat_map(|it| Square::at(it.column(), it.row())))
        };
        from_fn(|byte| from_fn(|value| mirror(Bitboard((value as u32) << (8 * byte))).0))
    });
    let bytes = MIRRORED.iter().zip(kings.0.to_le_bytes());
    let mirrored = Bitboard(bytes.fold(0, |all, (table, byte)| all | table[usize::from(byte)]));
    [kings, mirrored, kings.turned(), mirrored.turned()]
}

pub fn least_image(sides: [Bitboard; 2]) -> [Bitboard; 2] {
    let [firsts, seconds] = sides.map(images);
    let both = firsts.into_iter().zip(seconds).map(|(first, second)| u64::from(first.0) << 32 | u64::from(second.0));
    let least = both.fold(u64::MAX, u64::min);
    [Bitboard((least >> 32) as u32), Bitboard(least as u32)]
}

impl Force {
    /// Of its armies that are images of each other, the least, in order. It has no men.
    pub fn least_armies(self) -> impl Iterator<Item = Army> {
        self.armies_from(0).filter(|army| images(army.kings).iter().all(|image| army.kings.0 <= image.0))
    }
}
