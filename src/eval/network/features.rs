//! What the network sees. The engine and the trainer both take it from here.

use crate::rules::{Bitboard, Color, Direction, Move, Position};

/// 32 squares for each of: the mover's men and kings, the opponent's kings and men.
pub const FEATURES: usize = 128;
pub const BUCKETS: usize = 8;
/// The value has one head for quiet positions, and one for those in which a capture is threatened.
pub const HEADS: usize = 2;
/// 32 origins for each of four directions.
pub const STEP_SLOTS: usize = 128;
/// A step that forces a capture is good for other reasons than one that does not, so it has an output of its own.
pub const POLICY_SLOTS: usize = 2 * STEP_SLOTS;

/// The features of a position as Black sees it. The order of the planes makes White's view the
/// same bits backwards, so that no board has to be turned round.
#[inline(always)]
pub fn black_features(position: &Position) -> u128 {
    let (black, white, kings) = (position.pieces(Color::Black), position.pieces(Color::White), position.kings());
    let plane = |squares: Bitboard, index: u32| u128::from(squares.0) << (32 * index);
    plane(black & !kings, 0) | plane(black & kings, 1) | plane(white & kings, 2) | plane(white & !kings, 3)
}

/// XORed into Black's index of a feature or step slot, this gives the index for `viewer`.
#[inline(always)]
pub fn view_mask(viewer: Color) -> usize {
    match viewer {
        Color::Black => 0,
        Color::White => 127,
    }
}

/// Which of the network's sets of weights judges this stage of the game.
#[inline(always)]
pub fn bucket(position: &Position) -> usize {
    /// By the number of pieces, without kings and with some.
    static TABLE: [[u8; 2]; 33] = {
        let (mut table, mut pieces) = ([[0; 2]; 33], 0);
        while pieces < table.len() {
            table[pieces] = match pieces {
                ..=7 => [0, 0],
                8..=9 => [1, 1],
                10..=11 => [2, 2],
                12..=13 => [5, 3],
                14..=16 => [5, 4],
                17..=19 => [6, 6],
                _ => [7, 7],
            };
            pieces += 1;
        }
        table
    };
    usize::from(TABLE[position.occupied().count() as usize][usize::from(position.kings().any())]) % BUCKETS
}

#[inline(always)]
pub fn head(position: &Position) -> usize {
    usize::from(position.is_threatened())
}

/// The policy's output for `step`.
#[inline(always)]
pub fn policy_slot(position: &Position, step: Move) -> usize {
    step_slot(position.turn(), step) + STEP_SLOTS * usize::from(position.after(step).has_capture())
}

/// The number of a move without a capture, as its mover sees it.
#[inline(always)]
pub fn step_slot(mover: Color, step: Move) -> usize {
    static SLOTS: [[u8; 32]; 32] = {
        let mut table = [[0; 32]; 32];
        let mut slot = 0;
        while slot < STEP_SLOTS {
            if let Some(to) = Bitboard(1 << (slot % 32)).step(Direction::ALL[slot / 32]).first() {
                table[slot % 32][to.index()] = slot as u8;
            }
            slot += 1;
        }
        table
    };
    (usize::from(SLOTS[step.from().index()][step.to().index()]) ^ view_mask(mover)) % STEP_SLOTS
}

/// The count that the network's output corrects.
#[inline(always)]
pub fn material(position: &Position) -> i32 {
    let worth = |pieces: Bitboard| (100 * pieces.count() + 30 * (pieces & position.kings()).count()) as i32;
    worth(position.own()) - worth(position.opponent())
}
