//! What the moves out of a pair of divisions decide: captures, crownings, and men's steps to later divisions.

use anyhow::Result;
use rayon::prelude::*;

use super::Turn;
use super::captures::Captures;
use crate::endgame::material::Material;
use crate::lab::endgame::tables::army_graph::Span;
use crate::lab::endgame::tables::layout::cut;
use crate::lab::endgame::tables::lineup::Meeting;
use crate::lab::endgame::tables::tile::{CLEAR_TILE, Cell, LANES, Mask, Tile, rows_where, transpose};
use crate::lab::endgame::work::Shelf;
use crate::system::cpu::accelerated;

/// The mover's blocks that are drafted between two looks at the memory.
const BATCH_BLOCKS: usize = 32;

/// What is still to be decided in a tile. A row is an army of the mover, and a lane an army of the waiter.
pub struct Draft {
    pub open: Mask,
    /// The positions in which a move out of the group secures at least a draw.
    pub safe: Mask,
}

/// One block of the mover against each of a span of the waiter.
pub struct Column {
    /// The values so far.
    pub tiles: Vec<Tile>,
    pub drafts: Vec<Drafted>,
}

/// A tile that has open positions.
pub struct Drafted {
    pub waiter: usize,
    /// Those that have one.
    pub rows: u64,
    pub draft: Draft,
}

/// Drafts each block of the mover against a span of the waiter.
pub fn draft(turn: Turn, span: &Span, shelf: &mut Shelf) -> Result<Vec<Column>> {
    let (graph, material) = (turn.mover.graph, turn.material());
    let (captures, mut columns) = (Captures::new(graph.layout, span), Vec::new());
    for batch in cut(turn.mover.blocks.clone(), BATCH_BLOCKS) {
        let later = shelf.table(material.passed());
        let crowned = material.mover.crowned().and_then(|waiter| shelf.table(Material { waiter, ..material.passed() }));
        let column = |mover: usize| {
            let (own, mut drafts) = (&graph.blocks[mover], Vec::with_capacity(span.blocks.len()));
            let mut tiles = accelerated!(captures.replies(own, shelf));
            accelerated!(for (waiter, tile) in span.blocks.clone().zip(&mut tiles) {
                let meeting = Meeting { rows: &own.lineup, lanes: &span.graph.blocks[waiter].lineup };
                let possible = meeting.possible();
                if possible == [0; LANES] {
                    *tile = CLEAR_TILE;
                    continue;
                }
                let mut exits = CLEAR_TILE;
                let is_later = |block| block >= turn.mover.blocks.end;
                own.exits.gather(&mut exits, |block| later.filter(|_| is_later(block))?.tile(waiter, block));
                own.crownings.gather(&mut exits, |block| crowned?.tile(waiter, block));
                let draft = Draft::new(meeting, &possible, &exits, tile);
                if let rows @ 1.. = rows_where(&draft.open, |&lanes| lanes != 0) {
                    drafts.push(Drafted { waiter, rows, draft });
                }
            });
            drafts.shrink_to_fit();
            Column { tiles, drafts }
        };
        columns.par_extend(batch.into_par_iter().with_max_len(1).map(column));
        shelf.settle()?;
    }
    Ok(columns)
}

impl Draft {
    /// Turns `tile` from the replies to the captures into the values so far. Its lanes are the mover's.
    #[inline(always)]
    fn new(meeting: Meeting, possible: &Mask, exits: &Tile, tile: &mut Tile) -> Self {
        let mut draft = Self { open: *possible, safe: [0; LANES] };
        meeting.remove_row_captures(&mut draft.open);
        transpose(tile);
        for row in 0..LANES {
            let (captures, replies) = (possible[row] & !draft.open[row], tile[row]);
            draft.open[row] &= !exits[row].lost;
            draft.safe[row] = exits[row].not_won;
            tile[row] = Cell { lost: captures & !replies.not_won, not_won: captures & !replies.lost | draft.open[row] };
        }
        transpose(tile);
        draft
    }

    /// Notes the draws that the OR of the positions after some `exits` secures, and leaves of it only what is open.
    #[inline(always)]
    pub fn take_exits(&mut self, exits: &mut Tile) {
        for (row, exit) in exits.iter_mut().enumerate() {
            self.safe[row] |= exit.not_won;
            *exit = *exit & self.open[row];
        }
    }

    /// Decides in a row what the OR of the positions after its `steps` allows, and returns the bits that this flips.
    #[inline(always)]
    pub fn decide(&mut self, row: usize, steps: Cell) -> Cell {
        let (won, lost) = (self.open[row] & steps.lost, self.open[row] & !steps.not_won & !self.safe[row]);
        self.open[row] ^= won | lost;
        Cell { lost, not_won: won }
    }
}
