//! Retrograde analysis of one group of armies against another, 64 positions at a time.
//!
//! A step changes only the mover's army. So one army's results against a whole block of enemies are
//! the OR of one cell for each of its steps. Sweeps repeat that until nothing changes.

use std::ops::Range;

use anyhow::Result;
use rayon::prelude::*;

use super::drafts::{Draft, draft};
use super::{Segment, Turn};
use crate::lab::endgame::tables::table::Table;
use crate::lab::endgame::tables::tile::{CLEAR_TILE, LANES, Tile, transpose};
use crate::lab::endgame::work::Shelf;
use crate::system::cpu::accelerated;

/// Fewer tiles are not worth sharing between threads.
const SHARED_TILES: usize = 256;

/// Some blocks with one side to move.
#[derive(Clone)]
struct Work<'a> {
    turn: Turn<'a>,
    /// `None` once every position is decided.
    drafts: Table<Box<Draft>>,
    /// The values so far.
    values: Table,
}

pub fn solve(turns: &[Turn], shelf: &mut Shelf, mut visit: impl FnMut(&Segment) -> Result<()>) -> Result<()> {
    let mut wholes = turns.iter().map(|&turn| Work::new(turn, shelf)).collect::<Result<Vec<_>>>()?;
    let last = wholes.len() - 1;
    for wave in waves(turns[0]) {
        let take = |[first, second]: [Range<usize>; 2]| {
            let work = wholes[0].take(first.clone(), second.clone());
            let reply = if last == 0 && first == second { work.clone() } else { wholes[last].take(second, first) };
            [work, reply]
        };
        let mut pairs = Vec::from_iter(wave.into_iter().map(take));
        pairs.par_iter_mut().for_each(|pair| solve_groups(pair, [&wholes[last].values, &wholes[0].values]));
        for [work, reply] in pairs {
            wholes[0].values.put(work.values);
            wholes[last].values.put(reply.values);
        }
    }
    wholes.into_iter().try_for_each(|Work { turn, values, .. }| {
        turn.try_each_segment(|mover, waiter| visit(&Segment { table: &values, mover, waiter }))
    })
}

/// The blocks of each pair of groups. The pairs of one wave lead only to earlier waves, so can be solved at once.
fn waves(Turn { mover, waiter }: Turn) -> Vec<Vec<[Range<usize>; 2]>> {
    let layouts = [mover, waiter].map(|division| division.graph.layout);
    let [firsts, seconds] = [mover, waiter].map(|it| Vec::from_iter(it.groups.clone().zip(it.depths())));
    let mut waves = Vec::new();
    for &(first, first_depth) in &firsts {
        // With the same forces, a pair also solves its mirror image.
        for &(second, depth) in
            seconds.iter().filter(|(second, _)| layouts[0].force != layouts[1].force || *second <= first)
        {
            let wave = first_depth + depth;
            waves.resize_with(waves.len().max(wave + 1), Vec::new);
            waves[wave]
                .push([layouts[0].blocks_of_groups(first..first + 1), layouts[1].blocks_of_groups(second..second + 1)]);
        }
    }
    waves
}

/// For each side, `solved` has what its men's steps within the division lead to.
fn solve_groups(pair: &mut [Work; 2], solved: [&Table; 2]) {
    let [mut work, mut reply] = pair.each_mut();
    work.sweep(&reply.values, News::All(solved[0]));
    let mut changes = reply.sweep(&work.values, News::All(solved[1]));
    while changes.iter().any(|&rows| rows != 0) {
        changes = work.sweep(&reply.values, News::Rows(&changes));
        (work, reply) = (reply, work);
    }
    for work in pair {
        work.drafts.tiles.clear();
        work.values.tiles.iter_mut().for_each(|tile| drop(tile.take_if(|tile| **tile == CLEAR_TILE)));
    }
}

/// What a sweep has to take in.
#[derive(Clone, Copy)]
enum News<'a> {
    /// Every reply, also those in later groups.
    All(&'a Table),
    /// For each tile of the replies, the rows that have changed.
    Rows(&'a [u64]),
}

impl<'a> Work<'a> {
    fn new(turn: Turn<'a>, shelf: &mut Shelf) -> Result<Self> {
        let mut work = Self { turn, drafts: turn.blank(), values: turn.blank() };
        let prepare = |draft: &Draft, tile: &Tile| {
            ((draft.open != [0; LANES]).then(|| draft.clone().into()), (*tile != CLEAR_TILE).then(|| (*tile).into()))
        };
        draft(turn, shelf, prepare, |mover, waiter, tile| {
            (*work.drafts.entry(mover, waiter), *work.values.entry(mover, waiter)) = tile;
        })?;
        Ok(work)
    }

    fn take(&mut self, movers: Range<usize>, waiters: Range<usize>) -> Self {
        let drafts = self.drafts.take(movers.clone(), waiters.clone());
        Self { turn: self.turn, drafts, values: self.values.take(movers, waiters) }
    }

    /// Improves every draft that has a step into something new. Returns the rows of each tile that changed.
    fn sweep(&mut self, replies: &Table, news: News) -> Vec<u64> {
        let (division, first_waiter) = (self.turn.mover, self.values.row_blocks.start);
        let movers = &division.graph.blocks[self.values.lane_blocks.clone()];
        let (width, mut changes) = (movers.len(), vec![0; self.values.tiles.len()]);
        let (drafts, tiles) = (self.drafts.tiles.par_chunks_mut(width), self.values.tiles.par_chunks_mut(width));
        let strips = (drafts, tiles, changes.par_chunks_mut(width)).into_par_iter();
        strips.with_min_len(SHARED_TILES.div_ceil(width)).enumerate().for_each(|(strip, (drafts, tiles, changes))| {
            let waiter = first_waiter + strip;
            accelerated!(for (mover, own) in movers.iter().enumerate() {
                let Some(draft) = &mut drafts[mover] else { continue };
                if let News::Rows(rows) = news
                    && own.steps.bundles.iter().all(|it| rows[replies.index(waiter, it.block)] & it.targets == 0)
                {
                    continue;
                }
                let mut steps = CLEAR_TILE;
                if let News::All(solved) = news {
                    let tile = |block| (block < division.blocks.end).then(|| solved.tile(waiter, block));
                    own.exits.gather(&mut steps, tile);
                    (0..LANES).for_each(|row| draft.safe[row] |= steps[row].not_won);
                }
                own.steps.gather(&mut steps, |block| replies.get(waiter, block).map(Box::as_ref));
                let is_open;
                (changes[mover], is_open) = draft.decide(&mut steps);
                if let Some(tile) = tiles[mover].as_mut().filter(|_| changes[mover] != 0) {
                    transpose(&mut steps);
                    (0..LANES).for_each(|row| tile[row] ^= steps[row]);
                }
                drafts[mover].take_if(|_| !is_open);
            });
        });
        changes
    }
}
