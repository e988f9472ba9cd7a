//! A square of a work table's tiles in memory.

use arrayvec::ArrayVec;

use crate::lab::endgame::tables::tile::{CLEAR_TILE, Tile};

/// A chunk has so many blocks of lanes, and of rows.
pub const SIDE: usize = 16;

pub struct Chunk {
    /// Where each tile is, by the block of rows and then by that of lanes. A clear one is beyond the last.
    places: [[u16; SIDE]; SIDE],
    /// All of one size, so that they fit the holes that forgotten chunks leave in the heap.
    pages: ArrayVec<Vec<Tile>, SIDE>,
}

impl Chunk {
    pub fn new() -> Self {
        Self { places: [[u16::MAX; SIDE]; SIDE], pages: ArrayVec::new() }
    }

    /// `None` is clear.
    #[inline(always)]
    pub fn tile(&self, lanes: usize, rows: usize) -> Option<&Tile> {
        let place = usize::from(self.places[rows][lanes]);
        self.pages.get(place / SIDE)?.get(place % SIDE)
    }

    #[inline(always)]
    pub fn insert(&mut self, lanes: usize, rows: usize, tile: &Tile) {
        if *tile == CLEAR_TILE {
            return;
        }
        if self.pages.last().is_none_or(|page| page.len() == SIDE) {
            self.pages.push(Vec::with_capacity(SIDE));
        }
        let last = self.pages.len() - 1;
        self.places[rows][lanes] = (last * SIDE + self.pages[last].len()) as u16;
        self.pages[last].push(*tile);
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>() + self.pages.len() * SIDE * size_of::<Tile>()
    }
}
