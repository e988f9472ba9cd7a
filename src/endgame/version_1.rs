//! Files of version 1: a byte for each phrase of a dictionary, which is a run of one value and a run of another.

use anyhow::{Result, anyhow, ensure};
use nom::Parser;
use nom::combinator::{map_opt, map_res, verify};
use nom::multi::count;
use nom::number::complete::{le_u32, u8};

use super::army::Order;
use super::source::Extent;
use super::value::Value;

/// The phrases that one read of the disk brings.
const BLOCK_PHRASES: usize = 4096;

/// A look-up adds up the lengths of at most this many phrases.
const STRIDE: usize = 32;

/// Two values, each with the length of its run.
type Phrase = ((Value, u32), (Value, u32));

/// What it takes to find and read any block. A file has no blocks of its own, so they are cut when it is opened,
/// while its one checksum vouches for them.
pub struct Index {
    order: Order,
    columns: usize,
    phrases: [Phrase; 256],
    lengths: [u32; 256],
    /// Each with the index of its first value.
    blocks: Vec<(u32, Extent)>,
}

pub struct Block {
    /// The index of the first value of each `STRIDE` phrases, counted from the block's first.
    starts: [u32; BLOCK_PHRASES / STRIDE],
    bytes: [u8; BLOCK_PHRASES],
}

impl Index {
    /// `bytes` start at the order and reach to `end`, the end of the file. Each side has so many `armies`.
    pub fn new(bytes: &[u8], end: u64, armies: [usize; 2]) -> Result<Self> {
        let run = || {
            let value = map_opt(u8, |code| Value::ALL.get(usize::from(code)).copied());
            (value, verify(le_u32, |&length| length <= u32::MAX / 2))
        };
        let dictionary = map_res(count((run(), run()), 256), <[Phrase; 256]>::try_from);
        let (bytes, (order, phrases)) =
            (Order::parse, dictionary).parse(bytes).map_err(|_| anyhow!("its dictionary is malformed"))?;
        let ([rows, columns], lengths) = (order.arrange(armies), phrases.map(|(head, tail)| head.1 + tail.1));
        let mut index = Self { order, columns, phrases, lengths, blocks: Vec::new() };
        let mut found = 0;
        for (block, offset) in bytes.chunks(BLOCK_PHRASES).zip((end - bytes.len() as u64..).step_by(BLOCK_PHRASES)) {
            let extent = Extent { offset, length: block.len() as u32, checksum: crc32fast::hash(block) };
            index.blocks.push((found as u32, extent));
            found += index.length_of(block);
        }
        let expected = rows as u64 * columns as u64;
        ensure!(found == expected && found < u32::MAX.into(), "it has {found} values instead of {expected}");
        Ok(index)
    }

    /// The block with the value of the mover's and the waiter's army, and the index within it.
    #[inline(always)]
    pub fn locate(&self, armies: [usize; 2]) -> (Extent, u32) {
        let [row, column] = self.order.arrange(armies);
        let index = (row * self.columns + column) as u32;
        let (start, extent) = self.blocks[self.blocks.partition_point(|&(start, _)| start <= index) - 1];
        (extent, index - start)
    }

    /// Makes a block of the bytes at an extent that `locate` gave.
    pub fn block(&self, bytes: &[u8]) -> Block {
        let (mut block, mut found) = (Block { starts: [u32::MAX; _], bytes: [0; _] }, 0);
        block.bytes[..bytes.len()].copy_from_slice(bytes);
        for (start, phrases) in block.starts.iter_mut().zip(bytes.chunks(STRIDE)) {
            *start = found as u32;
            found += self.length_of(phrases);
        }
        block
    }

    #[inline(always)]
    pub fn value(&self, block: &Block, index: u32) -> Option<Value> {
        let stride = block.starts.partition_point(|&start| start <= index).checked_sub(1)?;
        let mut ahead = index - block.starts[stride];
        for &byte in &block.bytes[stride * STRIDE..] {
            let length = self.lengths[usize::from(byte)];
            if ahead < length {
                let (head, tail) = self.phrases[usize::from(byte)];
                return Some(if ahead < head.1 { head.0 } else { tail.0 });
            }
            ahead -= length;
        }
        None
    }

    fn length_of(&self, bytes: &[u8]) -> u64 {
        bytes.iter().map(|&byte| u64::from(self.lengths[usize::from(byte)])).sum()
    }
}
