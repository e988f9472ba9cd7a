//! Something for each of some tiles of a table.

use std::ops::Range;

pub struct Grid<T> {
    pub lane_blocks: Range<usize>,
    pub row_blocks: Range<usize>,
    /// By the block of rows, then by that of lanes.
    pub tiles: Vec<Option<T>>,
}

impl<T> Grid<T> {
    pub fn blank(lane_blocks: Range<usize>, row_blocks: Range<usize>) -> Self {
        let tiles = (0..lane_blocks.len() * row_blocks.len()).map(|_| None).collect();
        Self { tiles, lane_blocks, row_blocks }
    }

    /// `None` also for rows beyond the last.
    #[inline(always)]
    pub fn get(&self, lane_block: usize, row_block: usize) -> Option<&T> {
        self.tiles.get(self.index(lane_block, row_block))?.as_ref()
    }

    #[inline(always)]
    pub fn entry(&mut self, lane_block: usize, row_block: usize) -> &mut Option<T> {
        let index = self.index(lane_block, row_block);
        &mut self.tiles[index]
    }

    /// The block of lanes and the block of rows of each tile.
    fn places(&self) -> impl Iterator<Item = (usize, usize)> + use<T> {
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
