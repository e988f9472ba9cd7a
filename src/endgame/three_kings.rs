//! The wins of three kings against two, with their distances. Every beginner tries this ending, and it takes up to
//! thirty moves that no evaluation tells apart.

use std::sync::LazyLock;

use super::army::Army;
use super::built_in;
use super::value::Distance;
use crate::rules::{Bitboard, Position, Rules, Square};

pub const PIECES: u32 = 5;

/// The ways to place three kings.
pub const TRIOS: usize = 4960;

/// With the three kings to move, the plies to their win, or 0. It has a row for each of `PAIRS`, by `Army::number`.
/// Written by `crownhead endgame distances --three-kings`.
pub static TABLE: &[u8] = include_bytes!("three-kings.bin");

/// The placements of two kings that are the least of their images, ascending.
pub static PAIRS: LazyLock<Vec<u32>> = LazyLock::new(|| {
    let pairs = (0..32).flat_map(|high| (0..high).map(move |low| 1 << high | 1 << low));
    pairs.filter(|&pair| images(Bitboard(pair)).iter().all(|&image| image >= pair)).collect()
});

/// Whether `position` has the pieces of this ending, or is another of five kings.
#[inline(always)]
pub fn may_cover(position: &Position) -> bool {
    position.kings() == position.occupied() && position.kings().count() == PIECES
}

/// As [`built_in::distance`], and also where three kings beat two.
pub fn distance(position: &Position) -> Option<Distance> {
    look_up(TABLE, position)
}

pub fn look_up(table: &[u8], position: &Position) -> Option<Distance> {
    match position.own().count() {
        3 if may_cover(position) => {
            let plies = table[offset(position.own(), position.opponent())];
            (plies > 0).then_some(Distance::Win(plies.into()))
        }
        2 if may_cover(position) => {
            let longest = |most: u32, &mv| match look_up(table, &position.after(mv))? {
                Distance::Win(plies) => Some(most.max(plies + 1)),
                _ => None,
            };
            position.moves(Rules::STANDARD).iter().try_fold(0, longest).map(Distance::Loss)
        }
        _ => built_in::distance(position),
    }
}

pub fn offset(three: Bitboard, two: Bitboard) -> usize {
    let (pair, trio) = images(two).into_iter().zip(images(three)).min().expect("there are four images");
    PAIRS.partition_point(|&other| other < pair) * TRIOS + Army { men: Bitboard::EMPTY, kings: Bitboard(trio) }.number()
}

/// Kings play alike when the board is turned round, or mirrored in a diagonal.
fn images(kings: Bitboard) -> [u32; 4] {
    let mirror = |square: Square| Square::at(square.column(), square.row());
    let mirrored: Bitboard = kings.into_iter().filter_map(mirror).collect();
    [kings.0, kings.turned().0, mirrored.0, mirrored.turned().0]
}
