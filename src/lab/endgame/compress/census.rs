//! Counting the wins, draws and losses of a segment.

use rayon::prelude::*;

use crate::endgame::slice::Counts;
use crate::lab::endgame::solver::Segment;
use crate::lab::endgame::tables::lineup::Meeting;
use crate::lab::endgame::tables::tile::{LANES, Mask, Tile};
use crate::system::cpu::accelerated;

/// The counts of all positions, and of those in which the mover cannot capture.
pub type Tally = [Counts; 2];

pub fn sum(a: Tally, b: Tally) -> Tally {
    [0, 1].map(|kind| [0, 1, 2].map(|value| a[kind][value] + b[kind][value]))
}

pub fn tally(&Segment { table, mover, waiter }: &Segment) -> Tally {
    let strip = |rows: usize| {
        let mut tally = Tally::default();
        accelerated!(for lanes in mover.blocks.clone() {
            let meeting = Meeting { rows: &waiter.graph.blocks[rows].lineup, lanes: &mover.graph.blocks[lanes].lineup };
            let (tile, mut mask) = (table.tile(lanes, rows), meeting.possible());
            count(tile, &mask, &mut tally[0]);
            meeting.remove_lane_captures(&mut mask);
            count(tile, &mask, &mut tally[1]);
        });
        tally
    };
    waiter.blocks.clone().into_par_iter().map(strip).reduce(Tally::default, sum)
}

#[inline(always)]
fn count(tile: &Tile, mask: &Mask, [losses, draws, wins]: &mut Counts) {
    let (mut lost, mut not_won, mut all) = (0, 0, 0);
    for row in 0..LANES {
        let cell = tile[row] & mask[row];
        lost += u64::from(cell.lost.count_ones());
        not_won += u64::from(cell.not_won.count_ones());
        all += u64::from(mask[row].count_ones());
    }
    (*losses, *draws, *wins) = (*losses + lost, *draws + not_won - lost, *wins + all - not_won);
}
