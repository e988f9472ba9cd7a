//! Retrograde analysis of kings alone. They can go back, so all their armies must be solved at once, and five against five
//! have ten million tiles. So tiles are kept without their clear rows, and there are no drafts.

use std::mem;
use std::ops::Range;

use anyhow::Result;
use rayon::prelude::*;

use super::drafts::{Column, draft};
use super::{Segment, Turn};
use crate::lab::endgame::conversions::Recorder;
use crate::lab::endgame::tables::grid::Grid;
use crate::lab::endgame::tables::layout::cut;
use crate::lab::endgame::tables::lineup::Meeting;
use crate::lab::endgame::tables::table::Table;
use crate::lab::endgame::tables::tile::{CLEAR_TILE, Cell, LANES, Tile, ones, rows_where, transpose};
use crate::lab::endgame::work::Shelf;
use crate::system::cpu::accelerated;

/// The waiter's blocks that are swept before their changes count, where memory is short.
const BATCH_BLOCKS: usize = 32;

/// The rows of a tile that are not clear.
struct Packed {
    rows: u64,
    cells: Box<[Cell]>,
}

impl Packed {
    #[inline(always)]
    fn new(tile: &Tile) -> Option<Self> {
        let rows = rows_where(tile, |&cell| cell != Cell::CLEAR);
        let mut cells = Vec::with_capacity(rows.count_ones() as usize);
        cells.extend(ones(rows).map(|row| tile[row]));
        (rows != 0).then(|| Self { rows, cells: cells.into() })
    }

    #[inline(always)]
    fn cells(&self) -> impl Iterator<Item = (usize, Cell)> {
        ones(self.rows).zip(self.cells.iter().copied())
    }

    #[inline(always)]
    fn unpacked(&self) -> Tile {
        let mut tile = CLEAR_TILE;
        self.cells().for_each(|(row, cell)| tile[row % LANES] = cell);
        tile
    }

    /// A clear row has nothing left to decide, so `flips` has no others.
    fn flip(&mut self, flips: &Self) {
        for (row, cell) in flips.cells() {
            self.cells[(self.rows & ((1 << row) - 1)).count_ones() as usize] ^= cell;
        }
    }
}

/// Something about a tile, with the mover's block and the waiter's.
type Placed = (usize, usize, Packed);

/// The work with one side to move.
struct Work<'a> {
    turn: Turn<'a>,
    values: Grid<Packed>,
    /// For each tile, the rows that the other side has not seen as they are now.
    news: Vec<u64>,
    recorder: Option<&'a mut Recorder>,
}

pub fn solve(
    turns: &[Turn],
    shelf: &mut Shelf,
    mut recorder: Option<&mut Recorder>,
    mut visit: impl FnMut(&Segment) -> Result<()>,
) -> Result<()> {
    // For a recorder all is swept at once, so that each round sees only the last one's values and adds exactly one ply.
    let (sides_at_once, batch) = if recorder.is_some() { (2, usize::MAX / 2) } else { (1, BATCH_BLOCKS) };
    let start = |&turn| Work::new(turn, shelf, recorder.take_if(|it| it.material == turn.material()));
    let (mut works, mut plies) = (turns.iter().map(start).collect::<Result<Vec<_>>>()?, 1_u8);
    while works.iter().flat_map(|work| &work.news).any(|&rows| rows != 0) {
        plies = plies.saturating_add(1);
        cut(0..turns.len(), sides_at_once).for_each(|sides| round(&mut works, sides, batch, plies));
    }
    for Work { turn, values, .. } in works {
        for mover in turn.mover.spans() {
            for waiter in turn.waiter.spans() {
                let tile = |lanes, rows| values.get(lanes, rows).map_or(CLEAR_TILE, Packed::unpacked);
                let table = Table::from_fn(mover.blocks.clone(), waiter.blocks.clone(), tile);
                visit(&Segment { table: &table, mover: &mover, waiter: &waiter })?;
            }
        }
    }
    Ok(())
}

/// Sweeps some `sides`, a `batch` of the waiter's blocks at a time.
fn round(works: &mut [Work], sides: Range<usize>, batch: usize, plies: u8) {
    let last = works.len() - 1;
    let take_news = |work: &mut Work| mem::replace(&mut work.news, vec![0; work.values.tiles.len()]);
    let news = Vec::from_iter(sides.clone().map(|side| take_news(&mut works[last - side])));
    let most_blocks = works.iter().map(|work| work.values.row_blocks.end).max().unwrap_or(0);
    for waiters in cut(0..most_blocks, batch) {
        let sweep =
            |(side, news): (usize, &Vec<u64>)| sweep(&works[side], &works[last - side].values, news, waiters.clone());
        for (side, flips) in sides.clone().zip(Vec::from_iter(sides.clone().zip(&news).map(sweep))) {
            flips.iter().for_each(|flips| works[side].flip(flips, plies));
        }
    }
}

impl<'a> Work<'a> {
    fn new(turn: Turn<'a>, shelf: &mut Shelf, recorder: Option<&'a mut Recorder>) -> Result<Self> {
        let values = turn.blank();
        let mut work = Self { turn, news: vec![u64::MAX; values.tiles.len()], values, recorder };
        let pack = |column: Column| Vec::from_iter(column.tiles.iter().map(Packed::new));
        for span in turn.waiter.spans() {
            for (mover, column) in turn.mover.blocks.clone().zip(draft(turn, &span, shelf, pack)?) {
                for (waiter, tile) in span.blocks.clone().zip(column) {
                    tile.iter().for_each(|tile| work.record(mover, waiter, tile, 1));
                    *work.values.entry(mover, waiter) = tile;
                }
            }
        }
        Ok(work)
    }

    fn flip(&mut self, &(mover, waiter, ref flips): &Placed, plies: u8) {
        self.record(mover, waiter, flips, plies);
        self.news[self.values.index(mover, waiter)] |= flips.rows;
        self.values.entry(mover, waiter).iter_mut().for_each(|tile| tile.flip(flips));
    }

    fn record(&mut self, mover: usize, waiter: usize, tile: &Packed, plies: u8) {
        if let Some(recorder) = &mut self.recorder {
            tile.cells().for_each(|(row, cell)| recorder.add(mover, cell.lost, waiter * LANES + row, plies));
        }
    }
}

/// The bits that flip in the tiles of some blocks of the waiter. `news` has the rows of each reply that have changed.
fn sweep(
    Work { turn, values: own, .. }: &Work,
    replies: &Grid<Packed>,
    news: &[u64],
    waiters: Range<usize>,
) -> Vec<Placed> {
    let movers = &turn.mover.graph.blocks;
    let strip = |waiter: usize| {
        let mut unpacked: Vec<Option<Box<Tile>>> = vec![None; movers.len()];
        let news = Vec::from_iter((0..movers.len()).map(|block| news[replies.index(waiter, block)]));
        let (mut strip, has_news) = (Vec::new(), news.iter().any(|&rows| rows != 0));
        accelerated!(for (mover, block) in movers.iter().enumerate().filter(|_| has_news) {
            let is_due = block.steps.bundles.iter().any(|bundle| news[bundle.block] & bundle.targets != 0);
            let Some(tile) = own.get(mover, waiter).filter(|_| is_due) else { continue };
            let mut open = [0; LANES];
            tile.cells().for_each(|(row, cell)| open[row % LANES] = cell.not_won & !cell.lost);
            let meeting = Meeting { rows: &turn.waiter.graph.blocks[waiter].lineup, lanes: &block.lineup };
            meeting.remove_lane_captures(&mut open);
            if open == [0; LANES] {
                continue;
            }
            for bundle in &block.steps.bundles {
                if unpacked[bundle.block].is_none() {
                    unpacked[bundle.block] = replies.get(waiter, bundle.block).map(|tile| tile.unpacked().into());
                }
            }
            let mut steps = CLEAR_TILE;
            block.steps.gather(&mut steps, |block| unpacked[block].as_deref());
            transpose(&mut steps);
            let flips =
                std::array::from_fn(|row| Cell { lost: !steps[row].not_won, not_won: steps[row].lost } & open[row]);
            strip.extend(Packed::new(&flips).map(|flips| (mover, waiter, flips)));
        });
        strip
    };
    let waiters = (waiters.start..waiters.end.min(own.row_blocks.end)).into_par_iter();
    waiters.flat_map_iter(strip).collect()
}
