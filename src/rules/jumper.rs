//! Following one piece through the jumps of a capture.

use super::bitboard::Bitboard;
use super::moves::Move;
use super::square::{Direction, Square};

/// A piece in the middle of a capture. A man stays a man until the move is over, so reaching
/// the far row ends it.
pub struct Jumper {
    pub from: Square,
    /// A bit for each of `Direction::ALL` that the piece may go in.
    pub directions: u8,
    pub prey: Bitboard,
    pub empty: Bitboard,
}

#[derive(Clone, Copy)]
pub struct Jump {
    /// Empty if the jump would leave the board.
    pub victim: Bitboard,
    pub landing: Square,
}

/// By origin, then by direction.
static JUMPS: [[Jump; 4]; 32] = {
    let mut table = [[Jump { victim: Bitboard::EMPTY, landing: Square::from_index(0) }; 4]; 32];
    let mut entry = 0;
    while entry < 128 {
        let (origin, direction) = (Bitboard(1 << (entry / 4)), Direction::ALL[entry % 4]);
        if let Some(landing) = origin.leap(direction).first() {
            table[entry / 4][entry % 4] = Jump { victim: origin.step(direction), landing };
        }
        entry += 1;
    }
    table
};

impl Jumper {
    /// The jumps that the piece has from `at`, having taken `taken` so far.
    #[inline(always)]
    pub fn jumps(&self, at: Square, taken: Bitboard) -> Jumps {
        let candidates = &JUMPS[at.index()];
        let prey = self.prey & !taken;
        let mut open = 0;
        // Most squares have no prey beside them, so these branches beat computing all four.
        for (bit, jump) in candidates.iter().enumerate() {
            if self.directions >> bit & 1 != 0 && (jump.victim & prey).any() && self.empty.contains(jump.landing) {
                open |= 1 << bit;
            }
        }
        Jumps { candidates, open }
    }

    /// Visits every way to complete the capture.
    pub fn extend(&self, at: Square, taken: Bitboard, visit: &mut impl FnMut(Move)) {
        let jumps = self.jumps(at, taken);
        if jumps.is_empty() {
            visit(Move::new(self.from, at, taken));
        }
        for jump in jumps {
            self.extend(jump.landing, taken | jump.victim, visit);
        }
    }
}

pub struct Jumps {
    candidates: &'static [Jump; 4],
    open: u8,
}

impl Jumps {
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.open == 0
    }
}

impl Iterator for Jumps {
    type Item = Jump;

    #[inline(always)]
    fn next(&mut self) -> Option<Jump> {
        let &jump = self.candidates.get(self.open.trailing_zeros() as usize)?;
        self.open &= self.open - 1;
        Some(jump)
    }
}
