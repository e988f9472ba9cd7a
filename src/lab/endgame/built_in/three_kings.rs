//! Making the built-in table of three kings against two.

use crate::endgame::Distance;
use crate::endgame::army::Army;
use crate::endgame::material::Force;
use crate::endgame::three_kings::{PAIRS, TRIOS, look_up, offset};
use crate::rules::{Bitboard, Color, Position, Rules};

/// The bytes of `src/endgame/three-kings.bin`.
pub fn table() -> Vec<u8> {
    let mut table = vec![0; PAIRS.len() * TRIOS];
    while improve(&mut table) {}
    table
}

/// Gives each position the fastest win that its moves lead to, and tells whether that changed anything.
fn improve(table: &mut [u8]) -> bool {
    let mut has_changed = false;
    for two in PAIRS.iter().copied().map(Bitboard) {
        for Army { kings: three, .. } in (Force { kings: 3, men: 0 }).armies_from(0) {
            let Ok(position) = Position::new(Color::Black, three, two, three | two) else { continue };
            let win_after = |mv| match look_up(table, &position.after(mv))? {
                Distance::Loss(plies) => u8::try_from(plies + 1).ok(),
                _ => None,
            };
            let plies = position.moves(Rules::STANDARD).into_iter().filter_map(win_after).min().unwrap_or(0);
            has_changed |= std::mem::replace(&mut table[offset(three, two)], plies) != plies;
        }
    }
    has_changed
}

/// Only the true distances do.
#[test]
fn every_built_in_distance_follows_from_the_moves() {
    assert!(!improve(&mut crate::endgame::three_kings::TABLE.to_vec()));
}
