//! Retrograde analysis of kings alone. They can go back, so all their armies must be solved at once, and five against five
//! have ten million tiles. Symmetry leaves a quarter of those.
//!
//! A side's values have its least armies as lanes. So a sweep, which reads the other side's, finds the results of all its own
//! armies against the waiter's least. Those are the results of its least armies against the images of the waiter's.

use std::array::from_fn;
use std::mem;
use std::ops::Range;

use anyhow::Result;
use rayon::prelude::*;

use super::drafts::draft;
use super::{Segment, Turn};
use crate::endgame::Value;
use crate::endgame::symmetry::SYMMETRIES;
use crate::lab::endgame::conversions::Recorder;
use crate::lab::endgame::tables::images::Images;
use crate::lab::endgame::tables::layout::cut;
use crate::lab::endgame::tables::lineup::Meeting;
use crate::lab::endgame::tables::steps::Steps;
use crate::lab::endgame::tables::table::Table;
use crate::lab::endgame::tables::tile::{CLEAR_TILE, Cell, LANES, Mask, Tile, ones, rows_where, transpose};
use crate::lab::endgame::work::Shelf;
use crate::system::cpu::accelerated;

/// The waiter's blocks that are swept before their changes count, where memory is short.
const BATCH_BLOCKS: usize = 32;

/// The work with one side to move.
struct Work<'a> {
    mover: &'a Images,
    waiter: &'a Images,
    steps: Steps,
    /// Its rows are the waiter's usual slots. Clear ones follow, for what fills up the lists of steps.
    values: Table,
    /// For each tile of the values, the rows that the other side has not seen as they are now.
    news: Vec<Vec<u64>>,
    /// For each block of the waiter's least armies, and each of the mover's images as rows.
    open: Vec<Vec<Open>>,
}

struct Open {
    /// Those that have an open position.
    rows: u64,
    lanes: Mask,
}

/// What a sweep has decided for each block of the mover's images: a row, with the lanes that are lost and that are won.
type Results = Vec<Vec<(usize, Cell)>>;

pub fn solve(
    turns: &[Turn],
    shelf: &mut Shelf,
    mut recorder: Option<&mut Recorder>,
    mut visit: impl FnMut(&Segment) -> Result<()>,
) -> Result<()> {
    // For a recorder all is swept at once, so that each round sees only the last one's values and adds exactly one ply.
    let (sides_at_once, batch) = if recorder.is_some() { (2, usize::MAX / 2) } else { (1, BATCH_BLOCKS) };
    let images = Vec::from_iter(turns.iter().map(|turn| Images::new(turn.mover.graph.layout)));
    let start = |side: usize| Work::new(turns[side], [&images[side], &images[turns.len() - 1 - side]], shelf);
    let (mut works, mut plies) = ((0..turns.len()).map(start).collect::<Result<Vec<_>>>()?, 1_u8);
    while works.iter().flat_map(|work| &work.news).flatten().any(|&rows| rows != 0) {
        for (turn, work) in turns.iter().zip(&works) {
            if let Some(recorder) = recorder.as_mut().filter(|it| it.material == turn.material()) {
                recorder.add(&work.values, &work.news, plies);
            }
        }
        plies = plies.saturating_add(1);
        cut(0..turns.len(), sides_at_once).for_each(|sides| round(&mut works, sides, batch));
    }
    // Compressing needs the memory of all else.
    let tables = Vec::from_iter(works.into_iter().map(|work| work.values));
    for ((turn, images), values) in turns.iter().zip(&images).zip(tables) {
        for waiter in turn.waiter.spans() {
            let by_waiter = images.unfold(&values, &waiter);
            for mover in turn.mover.spans() {
                let table = &by_waiter.transposed(waiter.blocks.clone(), mover.blocks.clone());
                visit(&Segment { table, mover: &mover, waiter: &waiter })?;
            }
        }
    }
    Ok(())
}

/// Sweeps some `sides`, a `batch` of the waiter's blocks at a time.
fn round(works: &mut [Work], sides: Range<usize>, batch: usize) {
    let last = works.len() - 1;
    let take_news = |work: &mut Work| {
        let none = vec![vec![0; work.values.row_blocks.len()]; work.news.len()];
        mem::replace(&mut work.news, none)
    };
    let news = Vec::from_iter(sides.clone().map(|side| take_news(&mut works[last - side])));
    for waiters in cut(0..news.iter().map(Vec::len).max().unwrap_or(0), batch) {
        let sweep = |(side, news): (usize, &Vec<Vec<u64>>)| {
            let mut open = mem::take(&mut works[side].open);
            let strips = (&mut open, &works[last - side].values.columns, news).into_par_iter();
            let strips = strips.skip(waiters.start).take(waiters.len());
            let steps = &works[side].steps;
            let results = Vec::from_par_iter(strips.map(|(open, replies, news)| sweep(open, replies, news, steps)));
            works[side].open = open;
            results
        };
        for (side, results) in sides.clone().zip(Vec::from_iter(sides.clone().zip(&news).map(sweep))) {
            works[side].enter(waiters.start, &results);
        }
    }
}

/// Improves every open row that has a step to one of the `replies` with `news`.
fn sweep(open: &mut [Open], replies: &[Tile], news: &[u64], steps: &Steps) -> Results {
    let (mut due, mut results) = (vec![[false; LANES]; open.len() + 1], vec![Vec::new(); open.len()]);
    let replies = replies.as_flattened();
    accelerated!(if steps.mark_due(&mut due, open.iter().map(|open| open.rows), news.iter().copied()) {
        let mut decided = [(0, Cell::CLEAR); LANES];
        for (block, open) in open.iter_mut().enumerate() {
            let mut count = 0;
            for row in ones(open.rows & rows_where(&due[block], |&is_due| is_due)).map(|row| row % LANES) {
                let mut sum = Cell::CLEAR;
                steps.successors.of(block * LANES + row).for_each(|slot| sum |= replies[slot]);
                let result = Cell { lost: !sum.not_won, not_won: sum.lost } & open.lanes[row];
                open.lanes[row] ^= result.lost | result.not_won;
                open.rows ^= u64::from(open.lanes[row] == 0) << row;
                decided[count % LANES] = (row, result);
                count += usize::from(result != Cell::CLEAR);
            }
            results[block] = decided[..count].to_vec();
        }
    });
    results
}

impl<'a> Work<'a> {
    fn new(turn: Turn, [mover, waiter]: [&'a Images; 2], shelf: &mut Shelf) -> Result<Self> {
        let (least, height) = (mover.least(), waiter.slots.len() + 1);
        let mut columns = Vec::from_iter(least.blocks.clone().map(|_| Vec::with_capacity(height)));
        for span in turn.waiter.spans() {
            let parts = draft(Turn { mover: &least, waiter: turn.waiter }, &span, shelf)?;
            columns.iter_mut().zip(parts).for_each(|(column, part)| column.extend(part.tiles));
        }
        columns.iter_mut().for_each(|column| column.resize(height, CLEAR_TILE));
        let values = Table { lane_blocks: least.blocks, row_blocks: turn.waiter.blocks.clone(), columns };
        let open = (0..waiter.least_blocks).into_par_iter().map(|block| Open::strip(&values, [mover, waiter], block));
        let (open, news) = (open.collect(), vec![vec![u64::MAX; values.row_blocks.len()]; mover.least_blocks]);
        Ok(Self { mover, waiter, steps: Steps::new(&mover.graph, 0..mover.slots.len()), values, news, open })
    }

    /// Enters the results against the waiter's least blocks from `first` on.
    fn enter(&mut self, first: usize, strips: &[Results]) {
        let columns = (&mut self.values.columns, &mut self.news).into_par_iter().enumerate();
        columns.for_each(|(movers, (column, news))| {
            accelerated!(for (waiters, results) in (first..).zip(strips) {
                for symmetry in 0..SYMMETRIES {
                    let slots = &self.waiter.slots[self.waiter.block(symmetry, waiters)];
                    enter_rows(&results[self.mover.block(symmetry, movers)], slots, column.as_flattened_mut(), news);
                }
            });
        });
    }
}

/// Enters some rows of `results` as lanes of `column`. Their own lanes have these `slots`.
#[inline(always)]
fn enter_rows(results: &[(usize, Cell)], slots: &[usize], column: &mut [Cell], news: &mut [u64]) {
    if results.is_empty() {
        return;
    }
    let (mut tile, mut lanes) = (CLEAR_TILE, 0);
    for &(row, cell) in results {
        tile[row % LANES] = cell;
        lanes |= cell.lost | cell.not_won;
    }
    transpose(&mut tile);
    for lane in ones(lanes) {
        let (slot, Cell { lost, not_won: won }) = (slots[lane], tile[lane % LANES]);
        // Not a flip: against an army that is its own image, a result comes twice.
        column[slot] = Cell { lost: column[slot].lost | lost, not_won: column[slot].not_won & !won };
        news[slot / LANES] |= 1 << (slot % LANES);
    }
}

impl Open {
    /// What captures leave undecided against one block of the waiter's least armies.
    fn strip(values: &Table, [mover, waiter]: [&Images; 2], block: usize) -> Vec<Self> {
        let mut strip = Vec::with_capacity(mover.slots.len());
        accelerated!(for waiters in (0..SYMMETRIES).map(|symmetry| waiter.block(symmetry, block)) {
            for movers in 0..mover.least_blocks {
                let tile = values.gather_transposed(movers, &waiter.slots[waiters]);
                let mut lanes = from_fn(|row| tile[row].lanes_with(Value::Draw));
                let (own, other) = (&mover.graph.blocks[movers], &waiter.graph.blocks[waiters]);
                Meeting { rows: &own.lineup, lanes: &other.lineup }.remove_row_captures(&mut lanes);
                strip.push(Self { rows: rows_where(&lanes, |&lanes| lanes != 0), lanes });
            }
        });
        strip
    }
}
