//! Reading a window of a segment row after row, as the runs of its stored positions.

use std::mem;

use crate::endgame::Value;
use crate::endgame::army::Army;
use crate::endgame::segment::BLOCK_ROWS;
use crate::lab::endgame::tables::army_graph::Span;
use crate::lab::endgame::tables::lineup::{Lineup, Meeting};
use crate::lab::endgame::tables::table::Table;
use crate::lab::endgame::tables::tile::Cell;
use crate::system::cpu::accelerated;

/// One value, repeated.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Run {
    pub value: Value,
    pub length: u32,
}

/// The runs of each `BLOCK_ROWS` rows. `table` has the rows as its lanes, and `columns` come with their slots.
pub fn blocks(table: &Table, rows: &Span, columns: &[(usize, Army)]) -> Vec<Vec<Run>> {
    let words = Lineup::words(columns);
    let (mut blocks, mut tiles, mut runs, mut rows_left) = (Vec::new(), Vec::new(), Runs::new(), BLOCK_ROWS);
    accelerated!(for number in rows.blocks.clone() {
        let block = &rows.graph.blocks[number];
        tiles.clear();
        for (slots, lanes) in &words {
            tiles.push((table.gather_transposed(number, slots), Meeting { rows: &block.lineup, lanes }.stored()));
        }
        for row in 0..block.armies.len() {
            if rows_left == 0 {
                blocks.push(runs.finish());
                rows_left = BLOCK_ROWS;
            }
            rows_left -= 1;
            for (tile, stored) in &tiles {
                runs.extend(tile[row], stored[row]);
            }
        }
    });
    blocks.push(runs.finish());
    blocks
}

struct Runs {
    finished: Vec<Run>,
    last: Run,
}

impl Runs {
    fn new() -> Self {
        Self { finished: Vec::new(), last: Run { value: Value::Draw, length: 0 } }
    }

    #[inline(always)]
    fn extend(&mut self, cell: Cell, mut lanes: u64) {
        let mut last = self.last;
        loop {
            let others = lanes & !cell.lanes_with(last.value);
            let same = lanes & others.wrapping_sub(1) & !others;
            last.length += same.count_ones();
            if others == 0 {
                break;
            }
            self.finished.push(last);
            (last, lanes) = (Run { value: cell.value(others.trailing_zeros() as usize), length: 0 }, lanes ^ same);
        }
        self.last = last;
    }

    /// Leaves it empty. Only the first run can have no length.
    fn finish(&mut self) -> Vec<Run> {
        self.finished.push(mem::replace(&mut self.last, Self::new().last));
        let runs = self.finished[usize::from(self.finished[0].length == 0)..].to_vec();
        self.finished.clear();
        runs
    }
}
