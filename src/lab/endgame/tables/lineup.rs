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

const JUMP_COUNT: usize = 72;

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
        let mut overlaps = Rectangles::new();
        overlaps.add(!rows.present, u64::MAX);
        for square in Square::all() {
            overlaps.add(rows.pieces_on[square.index()], lanes.pieces_on[square.turned().index()]);
        }
        let mut mask = [lanes.present; LANES];
        overlaps.remove_from(&mut mask);
        mask
    }

    /// Removes from `mask` the positions in which the row's army could capture.
    #[inline(always)]
    pub fn remove_row_captures(self, mask: &mut Mask) {
        let mut captures = Rectangles::new();
        for jump in JUMPS.iter() {
            captures.add(self.rows.able_to(jump), self.lanes.exposed_to(jump));
        }
        captures.remove_from(mask);
    }

    /// Removes from `mask` the positions in which the lane's army could capture.
    #[inline(always)]
    pub fn remove_lane_captures(self, mask: &mut Mask) {
        let mut captures = Rectangles::new();
        for jump in JUMPS.iter() {
            captures.add(self.rows.exposed_to(jump), self.lanes.able_to(jump));
        }
        captures.remove_from(mask);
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

/// Sets of positions that are each some rows against some lanes.
struct Rectangles {
    all: [(u64, u64); JUMP_COUNT],
    count: usize,
}

impl Rectangles {
    #[inline(always)]
    fn new() -> Self {
        Self { all: [(0, 0); _], count: 0 }
    }

    /// Most are empty, and are dropped without a branch that could be mispredicted.
    #[inline(always)]
    fn add(&mut self, rows: u64, lanes: u64) {
        self.all[self.count] = (rows, lanes);
        self.count += usize::from((rows != 0) & (lanes != 0));
    }

    #[inline(always)]
    fn remove_from(&self, mask: &mut Mask) {
        for &(rows, lanes) in &self.all[..self.count] {
            for (row, word) in mask.iter_mut().enumerate() {
                *word &= if rows & 1 << row == 0 { u64::MAX } else { !lanes };
            }
        }
    }
}
