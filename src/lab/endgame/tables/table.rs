//! The uncompressed values of one material, or of a part of it.

use std::ops::Range;

use rayon::prelude::*;

use super::tile::{CLEAR_TILE, Cell, LANES, Tile, transpose};
use crate::system::cpu::accelerated;

/// A lane is an army of the mover, and a row an army of the waiter: the one that has just moved.
///
/// Each tile is allocated by itself, so that memory is held only for those that are still to be read.
pub struct Table {
    lane_blocks: Range<usize>,
    row_blocks: Range<usize>,
    /// By the block of rows, then by that of lanes. `None` reads as clear.
    tiles: Vec<Option<Box<Tile>>>,
}

impl Table {
    pub fn blank(lane_blocks: Range<usize>, row_blocks: Range<usize>) -> Self {
        Self { tiles: vec![None; lane_blocks.len() * row_blocks.len()], lane_blocks, row_blocks }
    }

    #[inline(always)]
    pub fn tile(&self, lane_block: usize, row_block: usize) -> &Tile {
        self.tiles[self.index(lane_block, row_block)].as_deref().unwrap_or(&CLEAR_TILE)
    }

    #[inline(always)]
    pub fn cell(&self, lane_block: usize, row: usize) -> Cell {
        self.tile(lane_block, row / LANES)[row % LANES]
    }

    pub fn set(&mut self, lane_block: usize, row_block: usize, tile: Option<Box<Tile>>) {
        let index = self.index(lane_block, row_block);
        self.tiles[index] = tile;
    }

    /// Frees the tiles from this block of lanes on.
    pub fn drop_lanes_from(&mut self, lane_block: usize) {
        let kept = lane_block - self.lane_blocks.start;
        self.tiles.chunks_mut(self.lane_blocks.len()).for_each(|tiles| tiles[kept..].fill(None));
    }

    /// Frees the tiles from this block of rows on.
    pub fn drop_rows_from(&mut self, row_block: usize) {
        let index = self.index(self.lane_blocks.start, row_block);
        self.tiles[index..].fill(None);
    }

    /// A copy of a part, with its rows as lanes and its lanes as rows.
    pub fn transposed(&self, lane_blocks: Range<usize>, row_blocks: Range<usize>) -> Self {
        let mut table = Self::blank(row_blocks.clone(), lane_blocks.clone());
        table.tiles.par_iter_mut().enumerate().for_each(|(index, tile)| {
            let (lanes, rows) = (index / row_blocks.len(), index % row_blocks.len());
            *tile = self.tiles[self.index(lane_blocks.start + lanes, row_blocks.start + rows)].clone();
            if let Some(tile) = tile {
                accelerated!(transpose(tile));
            }
        });
        table
    }

    /// These lanes of some `rows`, at most `LANES` of them, transposed: a row for each lane.
    #[inline(always)]
    pub fn gather_transposed(&self, lane_block: usize, rows: &[usize]) -> Tile {
        let mut tile = CLEAR_TILE;
        for (cell, &row) in tile.iter_mut().zip(rows) {
            *cell = self.cell(lane_block, row);
        }
        transpose(&mut tile);
        tile
    }

    #[inline(always)]
    fn index(&self, lane_block: usize, row_block: usize) -> usize {
        (row_block - self.row_blocks.start) * self.lane_blocks.len() + lane_block - self.lane_blocks.start
    }
}
