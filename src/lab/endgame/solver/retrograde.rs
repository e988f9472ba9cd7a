//! Retrograde analysis of one group of armies against another, 64 positions at a time.
//!
//! A step changes only the mover's army. So one army's results against a whole block of enemies are
//! the OR of one cell for each of its steps. Sweeps repeat that until nothing changes.

use std::ops::Range;

use rayon::prelude::*;

use super::captures::Replies;
use crate::lab::endgame::tables::army_graph::{ArmyGraph, Block};
use crate::lab::endgame::tables::lineup::Meeting;
use crate::lab::endgame::tables::table::Table;
use crate::lab::endgame::tables::tile::{CLEAR_TILE, Cell, LANES, Mask, Tile, transpose};
use crate::system::cpu::accelerated;

/// The memory that solving takes for each tile.
pub const TILE_BYTES: usize = size_of::<Draft>() + size_of::<Tile>();

/// Fewer tiles are not worth sharing between threads.
const SHARED_TILES: usize = 256;

/// One side, with what is known about its moves out of the group.
pub struct Side<'a> {
    pub graph: &'a ArmyGraph,
    pub captures: &'a Replies,
    /// The table with the other side to move, solved for later groups.
    pub replies: &'a Table,
    /// The same after a crowning.
    pub crowned: Option<&'a Table>,
}

/// A tile of a table, with its block of lanes and its block of rows. `None` is clear.
pub type Solved = (usize, usize, Option<Box<Tile>>);

/// The tiles with the first side to move, and those with the second. `blocks` are each side's group.
pub fn solve(sides: &[Side; 2], [first, second]: [Range<usize>; 2]) -> [Vec<Solved>; 2] {
    let mut turns = [
        Turn::start(&sides[0], first.clone(), sides[1].graph, second.clone()),
        Turn::start(&sides[1], second, sides[0].graph, first),
    ];
    let [mut turn, mut reply] = turns.each_mut();
    turn.sweep(reply, true);
    let mut has_changed = reply.sweep(turn, true);
    while has_changed {
        has_changed = turn.sweep(reply, false);
        (turn, reply) = (reply, turn);
    }
    turns.map(Turn::finish)
}

/// The work with one side to move. Its vectors go by the waiter's block, then by the mover's.
struct Turn<'a> {
    movers: &'a [Block],
    mover_blocks: Range<usize>,
    waiter_blocks: Range<usize>,
    /// `None` once every position is decided.
    drafts: Vec<Option<Box<Draft>>>,
    /// The values so far, as a table has them.
    tiles: Vec<Option<Box<Tile>>>,
    /// The rows of each tile that the last sweep changed.
    changes: Vec<u64>,
}

impl<'a> Turn<'a> {
    fn start(side: &Side<'a>, mover_blocks: Range<usize>, enemy: &ArmyGraph, waiter_blocks: Range<usize>) -> Self {
        let start = |index: usize| {
            let (mover, waiter) = (index % mover_blocks.len(), index / mover_blocks.len());
            accelerated!(Draft::start(side, mover_blocks.start + mover, enemy, waiter_blocks.start + waiter))
        };
        let count = mover_blocks.len() * waiter_blocks.len();
        let (drafts, tiles) = (0..count).into_par_iter().with_min_len(SHARED_TILES).map(start).unzip();
        let movers = &side.graph.blocks[mover_blocks.clone()];
        Self { movers, mover_blocks, waiter_blocks, drafts, tiles, changes: vec![0; count] }
    }

    /// Improves every draft that has a step into something new, and tells whether any changed.
    fn sweep(&mut self, reply: &Self, is_first: bool) -> bool {
        let (movers, first_block, waiters) = (self.movers, self.mover_blocks.start, self.waiter_blocks.len());
        let width = movers.len();
        let strips =
            (self.drafts.par_chunks_mut(width), self.tiles.par_chunks_mut(width), self.changes.par_chunks_mut(width));
        let strips = strips.into_par_iter().with_min_len(SHARED_TILES.div_ceil(width)).enumerate();
        strips.for_each(|(waiter, (drafts, tiles, changes))| {
            let index = |block: usize| (block - first_block) * waiters + waiter;
            accelerated!(for (mover, own) in movers.iter().enumerate() {
                changes[mover] = 0;
                let Some(draft) = &mut drafts[mover] else { continue };
                let mut bundles = own.steps.bundles.iter();
                if is_first || bundles.any(|bundle| reply.changes[index(bundle.block)] & bundle.targets != 0) {
                    let mut steps = CLEAR_TILE;
                    own.steps.gather(&mut steps, |block| reply.tiles[index(block)].as_deref().unwrap_or(&CLEAR_TILE));
                    let is_open;
                    (changes[mover], is_open) = draft.decide(&mut steps);
                    if let Some(tile) = tiles[mover].as_mut().filter(|_| changes[mover] != 0) {
                        transpose(&mut steps);
                        (0..LANES).for_each(|row| tile[row] ^= steps[row]);
                    }
                    drafts[mover].take_if(|_| !is_open);
                }
            });
        });
        self.changes.iter().any(|&rows| rows != 0)
    }

    fn finish(self) -> Vec<Solved> {
        let places = self.waiter_blocks.flat_map(|rows| self.mover_blocks.clone().map(move |lanes| (lanes, rows)));
        let unless_clear = |tile: Option<Box<Tile>>| tile.filter(|tile| **tile != CLEAR_TILE);
        places.zip(self.tiles).map(|((lanes, rows), tile)| (lanes, rows, unless_clear(tile))).collect()
    }
}

/// What is still to be decided in a tile. A row is an army of the mover, and a lane an army of the waiter.
struct Draft {
    open: Mask,
    /// The positions in which a move out of the group secures at least a draw.
    safe: Mask,
}

impl Draft {
    /// Takes in the moves that leave the group, and gives the tile as far as they decide it.
    #[inline(always)]
    fn start(side: &Side, mover: usize, enemy: &ArmyGraph, waiter: usize) -> (Option<Box<Self>>, Option<Box<Tile>>) {
        let own = &side.graph.blocks[mover];
        let meeting = Meeting { rows: &own.lineup, lanes: &enemy.blocks[waiter].lineup };
        let possible = meeting.possible();
        if possible == [0; LANES] {
            return (None, None);
        }
        let mut draft = Self { open: possible, safe: [0; LANES] };
        meeting.remove_row_captures(&mut draft.open);
        let mut exits = CLEAR_TILE;
        own.exits.gather(&mut exits, |block| side.replies.tile(waiter, block));
        if let Some(crowned) = side.crowned {
            own.crownings.gather(&mut exits, |block| crowned.tile(waiter, block));
        }
        let mut tile = side.captures.tile(mover, waiter);
        for row in 0..LANES {
            let (captures, replies) = (possible[row] & !draft.open[row], tile[row]);
            draft.open[row] &= !exits[row].lost;
            draft.safe[row] = exits[row].not_won;
            tile[row] = Cell { lost: captures & !replies.not_won, not_won: captures & !replies.lost | draft.open[row] };
        }
        transpose(&mut tile);
        (Some(Box::new(draft)), Some(Box::new(tile)))
    }

    /// Decides what the OR of the positions after each step allows, and leaves in `steps` the bits that this
    /// flips. Returns the lanes that changed, and whether any position is still open.
    #[inline(always)]
    fn decide(&mut self, steps: &mut Tile) -> (u64, bool) {
        let (mut changes, mut left) = (0, 0);
        for (row, step) in steps.iter_mut().enumerate() {
            let (won, lost) = (self.open[row] & step.lost, self.open[row] & !step.not_won & !self.safe[row]);
            *step = Cell { lost, not_won: won };
            self.open[row] ^= won | lost;
            (changes, left) = (changes | won | lost, left | self.open[row]);
        }
        (changes, left != 0)
    }
}
