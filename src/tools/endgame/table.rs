//! The uncompressed values of one material, two bits a position.

use std::ops::BitOr;

use bytemuck::{Pod, Zeroable};
use rayon::prelude::*;

use crate::endgame::Value;
use crate::endgame::army::Placement;
use crate::endgame::material::{Force, Material};
use crate::endgame::slice::Counts;

/// The positions that are worked on at once, one in each bit of a word.
pub const LANES: usize = 64;

/// The values of `LANES` positions. Where the armies overlap both bits are clear, so that a
/// blocked move adds nothing when the cells of all moves are ORed together.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Cell {
    pub lost: u64,
    /// Lost, drawn or not yet decided.
    pub not_won: u64,
}

impl BitOr for Cell {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self { lost: self.lost | other.lost, not_won: self.not_won | other.not_won }
    }
}

impl Cell {
    #[inline(always)]
    pub fn value(self, lane: usize) -> Value {
        Value::ALL[2 - (self.lost >> lane & 1) as usize - (self.not_won >> lane & 1) as usize]
    }

    /// The lanes that have this value; impossible positions count as won.
    #[inline(always)]
    pub fn lanes_with(self, value: Value) -> u64 {
        [self.lost, self.not_won & !self.lost, !self.not_won][value as usize]
    }
}

/// One block of armies against another.
pub type Tile = [Cell; LANES];

/// Swaps rows and lanes, by swapping ever smaller squares across the diagonal.
#[inline(always)]
pub fn transposed(mut tile: Tile) -> Tile {
    #[inline(always)]
    fn swap_squares<const SIZE: usize>(tile: &mut Tile) {
        let low_lanes = u64::MAX / ((1 << SIZE) + 1);
        let swap = |upper: &mut u64, lower: &mut u64| {
            let difference = (*upper >> SIZE ^ *lower) & low_lanes;
            *upper ^= difference << SIZE;
            *lower ^= difference;
        };
        for rows in tile.chunks_exact_mut(2 * SIZE) {
            let (uppers, lowers) = rows.split_at_mut(SIZE);
            for (upper, lower) in uppers.iter_mut().zip(lowers) {
                swap(&mut upper.lost, &mut lower.lost);
                swap(&mut upper.not_won, &mut lower.not_won);
            }
        }
    }
    swap_squares::<32>(&mut tile);
    swap_squares::<16>(&mut tile);
    swap_squares::<8>(&mut tile);
    swap_squares::<4>(&mut tile);
    swap_squares::<2>(&mut tile);
    swap_squares::<1>(&mut tile);
    tile
}

impl Force {
    #[inline(always)]
    pub fn block_count(self) -> usize {
        self.army_count().div_ceil(LANES)
    }
}

impl Material {
    pub fn tile_count(self) -> usize {
        self.mover.block_count() * self.waiter.block_count()
    }

    pub fn table_bytes(self) -> u64 {
        self.tile_count() as u64 * size_of::<Tile>() as u64
    }
}

/// A lane is an army of the mover, and a row an army of the waiter: the one that has just moved.
pub struct Table {
    /// By the mover's block, then by the waiter's.
    pub tiles: Vec<Tile>,
    strip_tiles: usize,
}

impl Table {
    pub fn blank(material: Material) -> Self {
        Self {
            tiles: vec![[Cell::default(); LANES]; material.tile_count()],
            strip_tiles: material.waiter.block_count(),
        }
    }

    /// One block of lanes in every row.
    #[inline(always)]
    pub fn strip(&self, block: usize) -> &[Cell] {
        self.tiles[block * self.strip_tiles..][..self.strip_tiles].as_flattened()
    }

    #[inline(always)]
    pub fn value(&self, placement: Placement) -> Value {
        let mover = placement.mover.number();
        self.strip(mover / LANES)[placement.waiter.number()].value(mover % LANES)
    }

    /// The same values with the mover's armies as rows.
    pub fn transposed(&self) -> Self {
        let strips = self.tiles.len() / self.strip_tiles;
        let source = |index: usize| self.tiles[index % strips * self.strip_tiles + index / strips];
        let tiles = (0..self.tiles.len()).into_par_iter().map(|index| transposed(source(index))).collect();
        Self { tiles, strip_tiles: strips }
    }

    pub fn counts(&self, material: Material) -> Counts {
        let count = |value| {
            self.tiles.as_flattened().iter().map(|cell| u64::from(cell.lanes_with(value).count_ones())).sum::<u64>()
        };
        let (losses, draws) = (count(Value::Loss), count(Value::Draw));
        [losses, draws, material.position_count() - losses - draws]
    }
}
