//! A block: the values of stored positions, as runs in a Huffman code.
//!
//! A symbol is a run's value and the class of its length, and the length's low bits follow it. The code depends on
//! the value of the run before.

use anyhow::{Context, Result, ensure};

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

/// By the value before and the next `MAX_CODE_BITS`, the symbol and the bits of its code.
pub struct Decoder([[[u8; 2]; 1 << MAX_CODE_BITS]; 3]);

impl Decoder {
    pub fn new(lengths: &CodeLengths) -> Result<Self> {
        let mut decoder = Self([[[0; 2]; _]; 3]);
        for (table, lengths) in decoder.0.iter_mut().zip(lengths) {
            for (symbol, code) in canonical_codes(lengths) {
                let entries = table.get_mut(code..code + (1 << (MAX_CODE_BITS - u32::from(lengths[symbol]))));
                entries.context("a segment's code is malformed")?.fill([symbol as u8, lengths[symbol]]);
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
    /// Moves on by so many positions, but leaves a run only if it must.
    #[inline(always)]
    fn advance(&mut self, mut positions: u32, bytes: &[u8], decoder: &Decoder) -> Option<()> {
        while positions > self.left {
            positions -= self.left;
            let word = u64::from_be_bytes(*bytes.get(self.bit as usize / 8..)?.first_chunk()?) << (self.bit % 8);
            let [symbol, bits] = decoder.0[self.value as usize][(word >> (64 - MAX_CODE_BITS)) as usize];
            let (class, bits) = (usize::from(symbol) % CLASSES, u32::from(bits));
            let low = low_bits(class);
            let left = (class as u32 - 2 * low) << low | ((word << bits) >> 32 >> (32 - low)) as u32;
            let value = *Value::ALL.get(usize::from(symbol) / CLASSES).filter(|_| bits > 0)?;
            *self = Self { bit: self.bit + bits + low, left, value };
        }
        self.left -= positions;
        Some(())
    }
}

pub struct Block {
    /// Followed by zeros, so that a whole word can be read anywhere.
    bytes: Box<[u8]>,
    /// Where each row starts.
    rows: Box<[Cursor]>,
}

impl Block {
    /// Checks that `bytes` are the values of rows with exactly these numbers of positions.
    #[inline(always)]
    pub fn new(bytes: &[u8], decoder: &Decoder, row_lengths: &[u32]) -> Result<Self> {
        let (length, bytes) = (bytes.len(), [bytes, &[0; 8]].concat().into_boxed_slice());
        let mut cursor = Cursor { bit: 0, left: 0, value: BEFORE_FIRST };
        let mut rows = Vec::with_capacity(row_lengths.len());
        for &positions in row_lengths {
            rows.push(cursor);
            cursor.advance(positions, &bytes, decoder).context("a block is malformed")?;
        }
        ensure!(cursor.left == 0 && cursor.bit.div_ceil(8) as usize == length, "a block is malformed");
        Ok(Self { bytes, rows: rows.into() })
    }

    /// The value of the position of `row` that has `rank` others before it.
    #[inline(always)]
    pub fn value(&self, decoder: &Decoder, row: usize, rank: u32) -> Option<Value> {
        let mut cursor = *self.rows.get(row)?;
        cursor.advance(rank + 1, &self.bytes, decoder)?;
        Some(cursor.value)
    }

    pub fn memory_bytes(&self) -> usize {
        self.bytes.len() + size_of_val(&*self.rows)
    }
}
