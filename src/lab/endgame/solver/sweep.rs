//! One side's turn in the retrograde analysis of two groups.
//!
//! A step changes only the mover's army. So one army's results against a whole block of enemies are the OR of one cell for
//! each of its steps, and can change only after one of those has.

use std::ops::Range;

use rayon::prelude::*;

use super::Turn;
use super::drafts::{Column, Draft, Drafted};
use crate::lab::endgame::tables::army_graph::ArmyGraph;
use crate::lab::endgame::tables::grid::Grid;
use crate::lab::endgame::tables::steps::Steps;
use crate::lab::endgame::tables::tile::{CLEAR_TILE, Cell, LANES, Tile, flip_transposed, ones, rows_where};
use crate::system::cpu::accelerated;

/// Fewer tiles are not worth sharing between threads.
const SHARED_TILES: usize = 256;

/// The values so far, borrowed tile by tile, so that any part can be handed to a thread.
pub type Values<'a> = Grid<&'a mut Tile>;

/// Some blocks with one side to move.
pub struct Work<'a> {
    /// The mover's.
    graph: &'a ArmyGraph,
    /// `None` once every position is decided.
    open: Grid<Open<'a>>,
    pub values: Values<'a>,
}

struct Open<'a> {
    /// Those of the draft that have an open position.
    rows: u64,
    draft: &'a mut Draft,
}

/// What a sweep has to take in.
#[derive(Clone, Copy)]
pub enum News<'a> {
    /// Every reply, also those in the later groups of the division.
    All(&'a Values<'a>),
    /// For each tile of the replies, the rows that have changed.
    Rows(&'a [u64]),
}

impl<'a> Work<'a> {
    /// `spans` has the columns of each span of the waiter.
    pub fn new(turn: Turn<'a>, spans: &'a mut [Vec<Column>]) -> Self {
        let mut work = Self { graph: turn.mover.graph, open: turn.blank(), values: turn.blank() };
        for (span, columns) in turn.waiter.spans().zip(spans) {
            for (mover, Column { tiles, drafts }) in turn.mover.blocks.clone().zip(columns) {
                for (waiter, tile) in span.blocks.clone().zip(tiles) {
                    *work.values.entry(mover, waiter) = Some(tile);
                }
                for Drafted { waiter, rows, draft } in drafts {
                    *work.open.entry(mover, *waiter) = Some(Open { rows: *rows, draft });
                }
            }
        }
        work
    }

    pub fn take(&mut self, movers: Range<usize>, waiters: Range<usize>) -> Self {
        let open = self.open.take(movers.clone(), waiters.clone());
        Self { graph: self.graph, open, values: self.values.take(movers, waiters) }
    }

    /// Improves every open row that has a step into something new. Returns the rows of each tile that changed.
    pub fn sweep(&mut self, steps: &Steps, replies: &Values, news: News) -> Vec<u64> {
        let (movers, first_waiter) =
            (&self.graph.blocks[self.values.lane_blocks.clone()], self.values.row_blocks.start);
        let (width, mut changes) = (movers.len(), vec![0; self.values.tiles.len()]);
        let (open, tiles) = (self.open.tiles.par_chunks_mut(width), self.values.tiles.par_chunks_mut(width));
        let strips = (open, tiles, changes.par_chunks_mut(width)).into_par_iter();
        let strips = strips.with_min_len(SHARED_TILES.div_ceil(width)).enumerate();
        // Each has a spare block, for what fills up the lists of steps.
        let room = || (vec![[false; LANES]; width + 1], vec![&CLEAR_TILE; width + 1]);
        strips.for_each_init(room, |(due, targets), (strip, (open, tiles, changes))| {
            let waiter = first_waiter + strip;
            accelerated!({
                let changed = |block| match news {
                    News::All(_) => u64::MAX,
                    News::Rows(rows) => rows[replies.index(waiter, block)],
                };
                let open_rows = open.iter().flatten().map(|open| open.rows);
                if !steps.mark_due(due, open_rows, replies.row_blocks.clone().map(changed)) {
                    return;
                }
                for (target, block) in targets.iter_mut().zip(replies.row_blocks.clone()) {
                    *target = replies.get(waiter, block).map_or(&CLEAR_TILE, |tile| tile);
                }
                for (mover, own) in movers.iter().enumerate() {
                    let Some(Open { rows, draft }) = &mut open[mover] else { continue };
                    let due @ 1.. = *rows & rows_where(&due[mover], |&is_due| is_due) else { continue };
                    let (mut flips, mut flipped) = (CLEAR_TILE, 0);
                    if let News::All(solved) = news {
                        own.exits.gather(&mut flips, |block| solved.get(waiter, block).map(|tile| &**tile));
                        draft.take_exits(&mut flips);
                    }
                    for row in ones(due).map(|row| row % LANES) {
                        let mut sum = flips[row];
                        for slot in steps.successors.of(mover * LANES + row) {
                            sum |= targets[slot / LANES][slot % LANES];
                        }
                        flips[row] = draft.decide(row, sum);
                        flipped |= u64::from(flips[row] != Cell::CLEAR) << row;
                        *rows ^= u64::from(draft.open[row] == 0) << row;
                    }
                    if let Some(tile) = &mut tiles[mover] {
                        changes[mover] = flip_transposed(tile, &mut flips, flipped);
                    }
                    open[mover].take_if(|open| open.rows == 0);
                }
            });
        });
        changes
    }
}
