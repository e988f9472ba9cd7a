//! The distance of every position of up to four pieces, as one byte each in the program itself.

use super::army::Placement;
use super::material::Material;
use super::value::Distance;
use crate::rules::Position;

/// The most pieces for which [`distance`] has an answer.
pub const DISTANCE_PIECES: u32 = 4;

/// Written by `crownhead endgame distances`.
static TABLE: &[u8] = include_bytes!("distances.bin");

/// Where the bytes of each material start, by slot.
static STARTS: [u32; Material::SLOTS] = {
    let mut starts = [0; Material::SLOTS];
    let mut slot = 1;
    while slot < Material::SLOTS {
        let before = Material::from_slot(slot - 1);
        let length = if before.is_endgame_of(DISTANCE_PIECES) { before.index_count() as u32 } else { 0 };
        starts[slot] = starts[slot - 1] + length;
        slot += 1;
    }
    starts
};

/// The result of best play, if the position has at most four pieces.
#[inline(always)]
pub fn distance(position: &Position) -> Option<Distance> {
    (position.occupied().count() <= DISTANCE_PIECES).then(
        #[inline(always)]
        || look_up(TABLE, position),
    )
}

/// Reads a position of at most four pieces from a table that is laid out as the built-in one.
#[inline(always)]
pub fn look_up(table: &[u8], position: &Position) -> Distance {
    if position.own().is_empty() {
        return Distance::Loss(0);
    }
    if position.opponent().is_empty() {
        // So few pieces cannot block themselves.
        return Distance::Win(1);
    }
    // A byte is 0 for a draw, or the plies plus one. The winner makes the last move.
    match u32::from(table[offset(Placement::of(position))]).checked_sub(1) {
        None => Distance::Draw,
        Some(plies) if plies % 2 == 1 => Distance::Win(plies),
        Some(plies) => Distance::Loss(plies),
    }
}

/// Where a placement's byte is.
#[inline(always)]
pub fn offset(placement: Placement) -> usize {
    let (material, [mover, waiter]) = (placement.material(), placement.numbers());
    STARTS[material.slot()] as usize + mover * material.waiter.army_count() + waiter
}
