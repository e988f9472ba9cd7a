//! Some columns of a segment, square by square, to find which of them a row has values for.
//!
//! Files spend nothing on the positions that they leave out. So a probe has to count the stored positions
//! before its own, and does that for all columns of a window at once.

use super::army::Army;
use crate::rules::Direction;

pub const MAX_COLUMNS: usize = 512;
const WORDS: usize = MAX_COLUMNS / 64;

/// A bit for each column.
type Columns = [u64; WORDS];

#[derive(Default)]
pub struct Window {
    /// As the row's army sees the board.
    pieces_on: [Columns; 32],
    kings_on: [Columns; 32],
    present: Columns,
}

impl Window {
    /// Takes each army with its place, which is below `MAX_COLUMNS`.
    pub fn new(columns: impl Iterator<Item = (usize, Army)>) -> Self {
        let mut window = Self::default();
        for (place, army) in columns {
            let (word, bit) = (place / 64, 1 << (place % 64));
            window.present[word] |= bit;
            army.squares().into_iter().for_each(|square| window.pieces_on[square.turned().index()][word] |= bit);
            army.kings.into_iter().for_each(|square| window.kings_on[square.turned().index()][word] |= bit);
        }
        window
    }

    /// How many of the columns before `place` are stored with `row`.
    #[inline(always)]
    pub fn rank(&self, row: Army, place: usize) -> u32 {
        let (stored, mut rank) = (self.stored(row), 0);
        for (word, columns) in stored.into_iter().enumerate() {
            let later = u64::MAX.unbounded_shl(place.saturating_sub(64 * word) as u32);
            rank += (columns & !later).count_ones();
        }
        rank
    }

    /// The columns that share no square with `row`, and against which neither side could capture.
    #[inline(always)]
    fn stored(&self, row: Army) -> Columns {
        let (mut stored, free) = (self.present, !row.squares());
        let mut remove = |occupied: &Columns, unless: &Columns| {
            for word in 0..WORDS {
                stored[word] &= !occupied[word] | unless[word];
            }
        };
        for square in row.squares() {
            remove(&self.pieces_on[square.index()], &[0; WORDS]);
        }
        for direction in Direction::ALL {
            let landings = row.facing(direction).leap(direction) & free;
            for (landing, victim) in landings.into_iter().zip(landings.step(direction.opposite())) {
                remove(&self.pieces_on[victim.index()], &self.pieces_on[landing.index()]);
            }
            let jumpers_on = if direction.is_down() { &self.kings_on } else { &self.pieces_on };
            let jumpers = (row.squares().step(direction) & free).leap(direction.opposite());
            for (jumper, landing) in jumpers.into_iter().zip(jumpers.leap(direction)) {
                remove(&jumpers_on[jumper.index()], &self.pieces_on[landing.index()]);
            }
        }
        stored
    }
}
