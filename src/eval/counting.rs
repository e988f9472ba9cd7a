//! The textbook evaluations, which count pieces.

use crate::rules::{Bitboard, Color, Position};

/// 100 a piece, king or man.
pub fn material(position: &Position) -> i32 {
    100 * (position.own().count() as i32 - position.opponent().count() as i32)
}

/// 100 a man in his own half, 140 in the far half, 200 a king.
pub fn advance(position: &Position) -> i32 {
    let worth = |color: Color| {
        let far_half = match color {
            Color::Black => Bitboard(0xffff_0000),
            Color::White => Bitboard(0x0000_ffff),
        };
        let kings = position.pieces(color) & position.kings();
        let men = position.pieces(color) & !kings;
        (100 * (men & !far_half).count() + 140 * (men & far_half).count() + 200 * kings.count()) as i32
    };
    worth(position.turn()) - worth(!position.turn())
}
