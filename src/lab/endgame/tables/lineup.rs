//! Up to 64 armies stored square by square, so that one operation asks a question of them all.

use std::sync::LazyLock;

use super::tile::{LANES, Mask};
use crate::endgame::army::Army;
use crate::rules::{Bitboard, Direction, Square};

/// One jump on an empty board, as the jumper sees it.
#[derive(Clone, Copy)]
pub struct Jump {
    pub from: Square,
    pub victim: Square,
    pub landing: Square,
    /// Whether a man may make it.
    pub is_forward: bool,
}

pub static JUMPS: LazyLock<Vec<Jump>> = LazyLock::new(|| {
    let jump = |from: Square, direction: Direction| {
        let (victim, landing) = (Bitboard::of(from).step(direction), Bitboard::of(from).leap(direction));
        Some(Jump { from, victim: victim.first()?, landing: landing.first()?, is_forward: direction.is_down() })
    };
    Square::all().flat_map(|from| Direction::ALL.map(|direction| jump(from, direction))).flatten().collect()
});

/// Each mask has a bit for each army. Squares are as those armies see the board.
#[derive(Default)]
pub struct Lineup {
    pub present: u64,
    pieces_on: [u64; 32],
    kings_on: [u64; 32],
    /// Where any of the armies has one.
    pieces: Bitboard,
    kings: Bitboard,
}

impl Lineup {
    pub fn of(armies: impl IntoIterator<Item = Army>) -> Self {
        let mut lineup = Self::default();
        armies.into_iter().enumerate().for_each(|(lane, army)| lineup.add(lane, army));
        lineup
    }

    /// The slots and the lineup of each `LANES` of `armies`.
    pub fn words(armies: &[(usize, Army)]) -> Vec<(Vec<usize>, Self)> {
        let word =
            |word: &[(usize, Army)]| (word.iter().map(|it| it.0).collect(), Self::of(word.iter().map(|it| it.1)));
        armies.chunks(LANES).map(word).collect()
    }

    #[inline(always)]
    pub fn add(&mut self, lane: usize, army: Army) {
        self.present |= 1 << lane;
        (self.pieces, self.kings) = (self.pieces | army.squares(), self.kings | army.kings);
        army.squares().into_iter().for_each(|square| self.pieces_on[square.index()] |= 1 << lane);
        army.kings.into_iter().for_each(|square| self.kings_on[square.index()] |= 1 << lane);
    }

    /// The armies with a piece on any of `squares`.
    #[inline(always)]
    pub fn on_any(&self, squares: Bitboard) -> u64 {
        squares.into_iter().fold(0, |mask, square| mask | self.pieces_on[square.index()])
    }

    /// The armies with a piece on `square` that may move forward or, if not `is_forward`, back.
    #[inline(always)]
    pub fn movers_from(&self, square: Square, is_forward: bool) -> u64 {
        (if is_forward { &self.pieces_on } else { &self.kings_on })[square.index()]
    }

    /// The armies that an opponent could take a piece from by `jump`, for all they can do about it.
    #[inline(always)]
    pub fn exposed_to(&self, jump: &Jump) -> u64 {
        self.pieces_on[jump.victim.turned().index()] & !self.pieces_on[jump.landing.turned().index()]
    }

    #[inline(always)]
    fn able_to(&self, jump: &Jump) -> u64 {
        self.movers_from(jump.from, jump.is_forward) & !self.pieces_on[jump.landing.index()]
    }
}

/// The armies of a tile's rows against those of its lanes.
#[derive(Clone, Copy)]
pub struct Meeting<'a> {
    pub rows: &'a Lineup,
    pub lanes: &'a Lineup,
}

impl Meeting<'_> {
    /// Where the armies share no square.
    #[inline(always)]
    pub fn possible(self) -> Mask {
        let Self { rows, lanes } = self;
        let mut mask = [lanes.present; LANES];
        remove(&mut mask, !rows.present, u64::MAX);
        for square in rows.pieces & lanes.pieces.turned() {
            remove(&mut mask, rows.pieces_on[square.index()], lanes.pieces_on[square.turned().index()]);
        }
        mask
    }

    /// Removes from `mask` the positions in which the row's army could capture.
    #[inline(always)]
    pub fn remove_row_captures(self, mask: &mut Mask) {
        remove_captures::<true>(mask, self.rows, self.lanes);
    }

    /// Removes from `mask` the positions in which the lane's army could capture.
    #[inline(always)]
    pub fn remove_lane_captures(self, mask: &mut Mask) {
        remove_captures::<false>(mask, self.lanes, self.rows);
    }

    /// The positions that a file has the value of.
    #[inline(always)]
    pub fn stored(self) -> Mask {
        let mut mask = self.possible();
        self.remove_row_captures(&mut mask);
        self.remove_lane_captures(&mut mask);
        mask
    }
}

#[inline(always)]
fn remove_captures<const BY_ROWS: bool>(mask: &mut Mask, jumpers: &Lineup, victims: &Lineup) {
    let mut left = *mask;
    for direction in Direction::ALL {
        let (is_forward, back) = (direction.is_down(), direction.opposite());
        let starts = if is_forward { jumpers.pieces } else { jumpers.kings };
        let landings = (starts.step(direction) & victims.pieces.turned()).step(direction);
        for ((from, victim), landing) in landings.leap(back).into_iter().zip(landings.step(back)).zip(landings) {
            let jump = Jump { from, victim, landing, is_forward };
            let (able, exposed) = (jumpers.able_to(&jump), victims.exposed_to(&jump));
            if BY_ROWS { remove(&mut left, able, exposed) } else { remove(&mut left, exposed, able) }
        }
    }
    *mask = left;
}

/// Removes the positions of some rows against some lanes.
#[inline(always)]
fn remove(mask: &mut Mask, rows: u64, lanes: u64) {
    for (row, word) in mask.iter_mut().enumerate() {
        *word &= if rows & 1 << row == 0 { u64::MAX } else { !lanes };
    }
}
