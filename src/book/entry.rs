//! One move of a book, as the file has it. `docs/makers/formats.md` describes the format.

use bytemuck::{Pod, Zeroable};

use crate::eval::MAX_EVAL;
use crate::rules::{Bitboard, Color, Move, MoveList, Position, Rules};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct BookMove {
    pub mv: Move,
    /// For the mover, in hundredths of a man. A proven result counts as the greatest evaluation.
    pub score: i32,
}

/// Black's pieces, White's and the kings, on a board that is turned so that Black is to move.
type Key = [u32; 3];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Entry {
    key: Key,
    /// The move's place in `ranked_moves`.
    rank: u16,
    score: i16,
}

impl Entry {
    pub fn new(position: &Position, BookMove { mv, score }: BookMove) -> Self {
        let rank = ranked_moves(position).iter().take_while(|&&other| other != mv).count() as u16;
        Self { key: Self::key_of(position), rank, score: score.clamp(-MAX_EVAL, MAX_EVAL) as i16 }
    }

    pub fn key_of(position: &Position) -> Key {
        let position = position.with_black_to_move();
        [position.pieces(Color::Black), position.pieces(Color::White), position.kings()].map(|squares| squares.0)
    }

    pub fn key(&self) -> Key {
        self.key
    }

    pub fn order(&self) -> (Key, u16) {
        (self.key, self.rank)
    }

    /// The position, with Black to move, and the move; `None` if they cannot exist.
    pub fn decode(&self) -> Option<(Position, BookMove)> {
        let [black, white, kings] = self.key.map(Bitboard);
        let position = Position::new(Color::Black, black, white, kings).ok()?;
        Some((position, self.move_in(&position).filter(|choice| choice.score.abs() <= MAX_EVAL)?))
    }

    /// The move on the board of `position`, which has this entry's key.
    pub fn move_in(&self, position: &Position) -> Option<BookMove> {
        Some(BookMove { mv: *ranked_moves(position).get(usize::from(self.rank))?, score: self.score.into() })
    }
}

/// The legal moves in an order that depends neither on the colours nor on the move generator.
fn ranked_moves(position: &Position) -> MoveList {
    let mut moves = position.moves(Rules::STANDARD);
    moves.sort_by_key(|&mv| Entry::key_of(&position.after(mv)));
    moves
}
