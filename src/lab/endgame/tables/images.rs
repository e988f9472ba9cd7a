//! The armies of a force without men, sorted by symmetry.
//!
//! A position has the value of its images. So a table needs only the lanes of the *least* armies, a quarter of all.

use rayon::prelude::*;

use super::army_graph::{ArmyGraph, Division, Span};
use super::layout::Layout;
use super::table::Table;
use super::tile::{CLEAR_TILE, LANES};
use crate::endgame::army::Army;
use crate::endgame::symmetry::{SYMMETRIES, images};
use crate::system::cpu::accelerated;

pub struct Images {
    /// For each symmetry, the images of the least armies. An army that is its own image is there more than once.
    pub graph: ArmyGraph,
    /// For each of those blocks, the usual slots of its armies.
    pub slots: Vec<Vec<usize>>,
    pub least_blocks: usize,
}

impl Images {
    pub fn new(layout: Layout) -> Self {
        let least = Vec::from_iter(layout.force.least_armies());
        let blocks = Vec::from_iter(least.chunks(LANES));
        let armies = |number| images_of(blocks[number % blocks.len()], number / blocks.len()).collect();
        let graph = ArmyGraph::of_blocks(layout, SYMMETRIES * blocks.len(), armies);
        let slots = graph.blocks.iter().map(|block| block.armies.iter().map(|&army| layout.slot(army)).collect());
        Self { slots: slots.collect(), graph, least_blocks: blocks.len() }
    }

    pub fn least(&self) -> Division<'_> {
        Division { graph: &self.graph, number: 0, groups: 0..1, blocks: 0..self.least_blocks }
    }

    /// The block that has the images of a block of the least armies.
    #[inline(always)]
    pub fn block(&self, symmetry: usize, least: usize) -> usize {
        symmetry * self.least_blocks + least
    }

    /// Of a table with the least armies as its lanes, makes one with all armies in their usual slots as its rows, and
    /// `waiter` as its lanes.
    pub fn unfold(&self, table: &Table, waiter: &Span) -> Table {
        let row_blocks = 0..self.graph.layout.block_count();
        let column = |block: usize| {
            let mut column = vec![CLEAR_TILE; row_blocks.len()];
            let rows: [Vec<usize>; SYMMETRIES] = std::array::from_fn(|symmetry| {
                images_of(&waiter.graph.blocks[block].armies, symmetry).map(|it| waiter.graph.layout.slot(it)).collect()
            });
            accelerated!(for least in 0..self.least_blocks {
                for (symmetry, rows) in rows.iter().enumerate() {
                    let tile = table.gather_transposed(least, rows);
                    for (&slot, cell) in self.slots[self.block(symmetry, least)].iter().zip(tile) {
                        column.as_flattened_mut()[slot] = cell;
                    }
                }
            });
            column
        };
        let columns = waiter.blocks.clone().into_par_iter().map(column).collect();
        Table { lane_blocks: waiter.blocks.clone(), row_blocks, columns }
    }
}

fn images_of(armies: &[Army], symmetry: usize) -> impl Iterator<Item = Army> {
    armies.iter().map(move |&army| Army { kings: images(army.kings)[symmetry], ..army })
}
