//! The uncompressed values of one material, or of a part of it.

use std::ops::Range;

use rayon::prelude::*;

use super::tile::{CLEAR_TILE, LANES, Tile, transpose};
use crate::system::cpu::accelerated;

/// A lane is an army of the mover, and a row an army of the waiter: the one that has just moved.
///
/// Each tile is allocated by itself, so that a clear one takes no memory.
#[derive(Clone)]
pub struct Table<T = Box<Tile>> {
    pub lane_blocks: Range<usize>,
    pub row_blocks: Range<usize>,
    /// By the block of rows, then by that of lanes. `None` reads as clear.
    pub tiles: Vec<Option<T>>,
}

impl<T> Table<T> {
    pub fn blank(lane_blocks: Range<usize>, row_blocks: Range<usize>) -> Self {
        let tiles = (0..lane_blocks.len() * row_blocks.len()).map(|_| None).collect();
        Self { tiles, lane_blocks, row_blocks }
    }

    #[inline(always)]
    pub fn get(&self, lane_block: usize, row_block: usize) -> Option<&T> {
        self.tiles[self.index(lane_block, row_block)].as_ref()
    }

    #[inline(always)]
    pub fn entry(&mut self, lane_block: usize, row_block: usize) -> &mut Option<T> {
        let index = self.index(lane_block, row_block);
        &mut self.tiles[index]
    }

    /// The block of lanes and the block of rows of each tile.
    pub fn places(&self) -> impl Iterator<Item = (usize, usize)> + use<T> {
        let lane_blocks = self.lane_blocks.clone();
        self.row_blocks.clone().flat_map(move |rows| lane_blocks.clone().map(move |lanes| (lanes, rows)))
    }

    /// Takes a part out.
    pub fn take(&mut self, lane_blocks: Range<usize>, row_blocks: Range<usize>) -> Self {
        let mut part = Self { lane_blocks, row_blocks, tiles: Vec::new() };
        part.tiles.extend(part.places().map(|(lanes, rows)| self.entry(lanes, rows).take()));
        part
    }

    pub fn put(&mut self, part: Self) {
        part.places().zip(part.tiles).for_each(|((lanes, rows), tile)| *self.entry(lanes, rows) = tile);
    }

    #[inline(always)]
    pub fn index(&self, lane_block: usize, row_block: usize) -> usize {
        (row_block - self.row_blocks.start) * self.lane_blocks.len() + lane_block - self.lane_blocks.start
    }
}

impl Table {
    #[inline(always)]
    pub fn tile(&self, lane_block: usize, row_block: usize) -> &Tile {
        self.get(lane_block, row_block).map_or(&CLEAR_TILE, |tile| tile)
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
            *cell = self.tile(lane_block, row / LANES)[row % LANES];
        }
        transpose(&mut tile);
        tile
    }
}
