//! A block: the values of stored positions, as runs in a Huffman code.
//!
//! A symbol is a run's value and the class of its length, and the length's low bits follow it. The code depends on
//! the value of the run before.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use anyhow::{Context, Result};

use super::value::Value;

pub const MAX_CODE_BITS: u32 = 11;

/// Two for each power of two, up to the most positions that a block has.
pub const CLASSES: usize = 36;
pub const SYMBOLS: usize = 3 * CLASSES;

/// The value that a block's first run is coded as following.
pub const BEFORE_FIRST: Value = Value::Draw;

/// The bits of each symbol's code, or 0 if it has none, by the value of the run before.
pub type CodeLengths = [[u8; SYMBOLS]; 3];

/// How many low bits of a length follow its symbol.
#[inline(always)]
pub fn low_bits(class: usize) -> u32 {
    (class as u32 / 2).saturating_sub(1)
}

/// Each symbol with its canonical code, padded with zeros to `MAX_CODE_BITS`: shorter codes come first.
pub fn canonical_codes(lengths: &[u8; SYMBOLS]) -> impl Iterator<Item = (usize, usize)> {
    let with_bits = move |bits| (0..SYMBOLS).filter(move |&symbol| u32::from(lengths[symbol]) == bits);
    (1..=MAX_CODE_BITS).flat_map(with_bits).scan(0, |next, symbol| {
        let code = *next;
        *next += 1 << (MAX_CODE_BITS - u32::from(lengths[symbol]));
        Some((symbol, code))
    })
}

/// The next run, by the value before and the next `MAX_CODE_BITS`.
pub struct Decoder([[Entry; 1 << MAX_CODE_BITS]; 3]);

/// Worked out beforehand, since each run's decoding waits for the last one's.
#[derive(Clone, Copy, Default)]
struct Entry {
    /// The class, above two bits for the value.
    symbol: u8,
    /// Of the code and the low bits together; 0 if no code starts so.
    bits: u8,
}

impl Decoder {
    pub fn new(lengths: &CodeLengths) -> Result<Self> {
        let mut decoder = Self([[Entry::default(); _]; 3]);
        for (table, lengths) in decoder.0.iter_mut().zip(lengths) {
            for (symbol, code) in canonical_codes(lengths) {
                let entries = table.get_mut(code..code + (1 << (MAX_CODE_BITS - u32::from(lengths[symbol]))));
                let (value, class) = (symbol / CLASSES, symbol % CLASSES);
                let entry = Entry { symbol: (class << 2 | value) as u8, bits: lengths[symbol] + low_bits(class) as u8 };
                entries.context("a segment's code is malformed")?.fill(entry);
            }
        }
        Ok(decoder)
    }
}

/// A place within a run.
#[derive(Clone, Copy)]
struct Cursor {
    /// Where the next run's code starts.
    bit: u32,
    /// The positions of this run from here on.
    left: u32,
    value: Value,
}

impl Cursor {
    const START: Self = Self { bit: 0, left: 0, value: BEFORE_FIRST };

    /// Never zero.
    fn packed(self) -> u64 {
        u64::from(self.bit) << 32 | u64::from(self.left) << 2 | (self.value as u64 + 1)
    }

    fn unpacked(word: u64) -> Option<Self> {
        let value = Value::ALL[(word as usize % 4).checked_sub(1)?];
        Some(Self { bit: (word >> 32) as u32, left: word as u32 >> 2, value })
    }

    /// Moves on by so many positions, but leaves a run only if it must.
    #[inline(always)]
    fn advance(&mut self, mut positions: u32, bytes: &[u8], decoder: &Decoder) -> Option<()> {
        while positions > self.left {
            positions -= self.left;
            let word = u64::from_be_bytes(*bytes.get(self.bit as usize / 8..)?.first_chunk()?) << (self.bit % 8);
            let Entry { symbol, bits } = decoder.0[self.value as usize][(word >> (64 - MAX_CODE_BITS)) as usize];
            let value = match symbol % 4 {
                _ if bits == 0 => return None,
                0 => Value::Loss,
                1 => Value::Draw,
                _ => Value::Win,
            };
            let (class, low) = (u32::from(symbol / 4), low_bits(usize::from(symbol / 4)));
            let left = (class - 2 * low) << low | (word >> (64 - bits)) as u32 & ((1 << low) - 1);
            *self = Self { bit: self.bit + u32::from(bits), left, value };
        }
        self.left -= positions;
        Some(())
    }
}

/// It follows a block's bytes, so that a whole word can be read anywhere.
const PADDING: [u8; 8] = [0; 8];

pub struct Block {
    bytes: Box<[u8]>,
    /// Where each row starts, once a probe has come that far. Most blocks are probed too seldom to repay finding all.
    starts: Box<[AtomicU64]>,
}

impl Block {
    pub fn new(bytes: &[u8], rows: usize) -> Self {
        let starts = (0..rows).map(|_| AtomicU64::new(0)).collect();
        Self { bytes: [bytes, &PADDING].concat().into(), starts }
    }

    /// The value of the position of `row` that has `rank` others before it. `rows_from` lists the rows from some
    /// one on, and `length` counts a row's positions.
    #[inline(always)]
    pub fn value<Rows: Iterator>(
        &self,
        decoder: &Decoder,
        (row, rank): (usize, u32),
        rows_from: impl FnOnce(usize) -> Rows,
        length: impl Fn(Rows::Item) -> u32,
    ) -> Option<Value> {
        let starts = self.starts.get(..=row)?;
        let known = |(row, start): (usize, &AtomicU64)| Some((row, Cursor::unpacked(start.load(Relaxed))?));
        let (first, mut cursor) = starts.iter().enumerate().rev().find_map(known).unwrap_or((0, Cursor::START));
        if first < row {
            for (start, passed) in starts[first + 1..].iter().zip(rows_from(first)) {
                cursor.advance(length(passed), &self.bytes, decoder)?;
                start.store(cursor.packed(), Relaxed);
            }
        }
        cursor.advance(rank + 1, &self.bytes, decoder)?;
        Some(cursor.value)
    }

    /// Whether its runs have so many positions, and nothing follows them.
    #[inline(always)]
    pub fn has_exactly(&self, positions: u32, decoder: &Decoder) -> bool {
        let mut cursor = Cursor::START;
        cursor.advance(positions, &self.bytes, decoder).is_some()
            && cursor.left == 0
            && cursor.bit.div_ceil(8) as usize + PADDING.len() == self.bytes.len()
    }

    pub fn memory_bytes(&self) -> usize {
        self.bytes.len() + size_of_val(&*self.starts)
    }
}
