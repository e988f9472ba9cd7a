//! A compressed sequence of values in which any one can be read quickly.
//!
//! Each byte stands for a phrase of a dictionary: a run of one value, then a run of another.

use anyhow::{Result, ensure};

use super::Value;

/// A look-up adds up the lengths of at most this many phrases.
const BLOCK_PHRASES: usize = 32;

/// One value, repeated.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct Run {
    pub value: Value,
    pub length: u32,
}

/// What one byte stands for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct Phrase {
    pub head: Run,
    pub tail: Run,
}

impl Phrase {
    pub fn length(self) -> u64 {
        u64::from(self.head.length) + u64::from(self.tail.length)
    }
}

pub type Dictionary = [Phrase; 256];

/// A sequence of values, ready for look-ups.
pub struct Sequence {
    dictionary: Dictionary,
    lengths: [u64; 256],
    bytes: Vec<u8>,
    /// The index of the first value of each block of bytes.
    block_starts: Vec<u64>,
    /// The block in which each stretch of `1 << stretch_bits` values starts, to shorten the search for a block.
    stretch_blocks: Vec<u32>,
    stretch_bits: u32,
}

impl Sequence {
    /// Checks that `bytes` stand for exactly `length` values.
    pub fn new(dictionary: Dictionary, bytes: Vec<u8>, length: u64) -> Result<Self> {
        let lengths = dictionary.map(Phrase::length);
        let mut found = 0_u64;
        let mut block_starts = Vec::with_capacity(bytes.len().div_ceil(BLOCK_PHRASES));
        for block in bytes.chunks(BLOCK_PHRASES) {
            block_starts.push(found);
            found = found.saturating_add(block.iter().map(|&byte| lengths[usize::from(byte)]).sum());
        }
        ensure!(found == length && length > 0, "it has {found} values instead of {length}");

        // About one stretch for every four blocks.
        let stretch_bits = (length / block_starts.len() as u64).max(1).ilog2() + 2;
        let mut block = 0;
        let stretch_blocks = (0..=(length >> stretch_bits) + 1).map(|stretch| {
            while block_starts.get(block + 1).is_some_and(|&start| start <= stretch << stretch_bits) {
                block += 1;
            }
            block as u32
        });
        Ok(Self { dictionary, lengths, bytes, stretch_blocks: stretch_blocks.collect(), block_starts, stretch_bits })
    }

    /// The value at `index`, or `None` beyond the end.
    #[inline(always)]
    pub fn get(&self, index: u64) -> Option<Value> {
        let stretch = (index >> self.stretch_bits) as usize;
        let (first, last) = (*self.stretch_blocks.get(stretch)?, *self.stretch_blocks.get(stretch + 1)?);
        let later_starts = &self.block_starts[first as usize + 1..last as usize + 1];
        let block = first as usize + later_starts.partition_point(|&start| start <= index);
        let mut ahead = index - self.block_starts[block];
        for &byte in &self.bytes[block * BLOCK_PHRASES..] {
            let length = self.lengths[usize::from(byte)];
            if ahead < length {
                let Phrase { head, tail } = self.dictionary[usize::from(byte)];
                return Some(if ahead < u64::from(head.length) { head.value } else { tail.value });
            }
            ahead -= length;
        }
        None
    }
}
