//! Making a table of the plies to conversion, from the sweeps in which an ending of kings is found to be lost.

use super::tables::table::Table;
use super::tables::tile::{LANES, ones};
use crate::endgame::conversion_table::{BLOCK_BYTES, FORMAT};
use crate::endgame::material::Material;
use crate::endgame::slice;

pub struct Recorder {
    pub material: Material,
    /// A row for each of the mover's least armies.
    plies: Vec<u8>,
}

impl Recorder {
    pub fn new(material: Material) -> Self {
        let positions = material.mover.least_armies().count() * material.waiter.army_count();
        Self { material, plies: vec![0; positions.next_multiple_of(BLOCK_BYTES)] }
    }

    /// Gives `plies` to the lost positions that have none yet. `values` has the mover's least armies as its lanes, and
    /// `news` the rows of each tile to look at. Without men, a slot is an army's number.
    pub fn add(&mut self, values: &Table, news: &[Vec<u64>], plies: u8) {
        let width = self.material.waiter.army_count();
        for (block, (column, news)) in values.columns.iter().zip(news).enumerate() {
            for waiter in (0..width).filter(|waiter| news[waiter / LANES] >> (waiter % LANES) & 1 == 1) {
                for lane in ones(column.as_flattened()[waiter].lost) {
                    let known = &mut self.plies[(block * LANES + lane) * width + waiter];
                    *known = if *known == 0 { plies } else { *known };
                }
            }
        }
    }

    pub fn into_bytes(self) -> Vec<u8> {
        let checksums = self.plies.chunks(BLOCK_BYTES).flat_map(|block| crc32fast::hash(block).to_le_bytes());
        [FORMAT.seal(slice::shape(self.material), &Vec::from_iter(checksums)), self.plies].concat()
    }
}
