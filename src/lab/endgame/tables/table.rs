//! The uncompressed values of a part of one material.

use std::ops::Range;

use rayon::prelude::*;

use super::tile::{CLEAR_TILE, LANES, Tile, transpose};
use crate::system::cpu::accelerated;

/// A lane is an army of the mover, and a row an army of the waiter: the one that has just moved.
pub struct Table {
    pub lane_blocks: Range<usize>,
    pub row_blocks: Range<usize>,
    /// For each block of lanes, its tiles by their rows.
    pub columns: Vec<Vec<Tile>>,
}

impl Table {
    pub fn from_fn(
        lane_blocks: Range<usize>,
        row_blocks: Range<usize>,
        tile: impl Fn(usize, usize) -> Tile + Sync,
    ) -> Self {
        let column = |lanes| row_blocks.clone().map(|rows| tile(lanes, rows)).collect();
        Self { columns: lane_blocks.clone().into_par_iter().map(column).collect(), lane_blocks, row_blocks }
    }

    #[inline(always)]
    pub fn tile(&self, lane_block: usize, row_block: usize) -> &Tile {
        &self.columns[lane_block - self.lane_blocks.start][row_block - self.row_blocks.start]
    }

    /// A copy of a part, with its rows as lanes and its lanes as rows.
    pub fn transposed(&self, lane_blocks: Range<usize>, row_blocks: Range<usize>) -> Self {
        Self::from_fn(row_blocks, lane_blocks, |rows, lanes| {
            let mut tile = *self.tile(lanes, rows);
            accelerated!(transpose(&mut tile));
            tile
        })
    }

    /// These lanes of some `rows`, at most `LANES` of them, transposed: a row for each lane.
    #[inline(always)]
    pub fn gather_transposed(&self, lane_block: usize, rows: &[usize]) -> Tile {
        let (mut tile, column) = (CLEAR_TILE, self.columns[lane_block - self.lane_blocks.start].as_flattened());
        for (cell, &row) in tile.iter_mut().zip(rows) {
            *cell = column[row - self.row_blocks.start * LANES];
        }
        transpose(&mut tile);
        tile
    }
}
