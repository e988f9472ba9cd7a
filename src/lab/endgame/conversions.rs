//! Making a table of the plies to conversion, from the sweeps in which an ending of kings is found to be lost.

use super::tables::tile::{LANES, ones};
use crate::endgame::conversion_table::{BLOCK_BYTES, FORMAT, rows};
use crate::endgame::material::Material;
use crate::endgame::slice;

pub struct Recorder {
    pub material: Material,
    /// By the mover's army, where its row starts, if it has one.
    starts: Vec<Option<usize>>,
    plies: Vec<u8>,
}

impl Recorder {
    pub fn new(material: Material) -> Self {
        let (rows, width) = (rows(material.mover), material.waiter.army_count());
        let mut starts = vec![None; material.mover.army_count()];
        rows.iter().enumerate().for_each(|(row, &army)| starts[army] = Some(row * width));
        Self { material, starts, plies: vec![0; (rows.len() * width).next_multiple_of(BLOCK_BYTES)] }
    }

    /// These `lanes` of a block of the mover lose against the waiter's army. Without men, a slot is an army's number.
    pub fn add(&mut self, lane_block: usize, lanes: u64, waiter: usize, plies: u8) {
        for start in ones(lanes).filter_map(|lane| self.starts[lane_block * LANES + lane]) {
            self.plies[start + waiter] = plies;
        }
    }

    pub fn into_bytes(self) -> Vec<u8> {
        let checksums = self.plies.chunks(BLOCK_BYTES).flat_map(|block| crc32fast::hash(block).to_le_bytes());
        [FORMAT.seal(slice::shape(self.material), &Vec::from_iter(checksums)), self.plies].concat()
    }
}
