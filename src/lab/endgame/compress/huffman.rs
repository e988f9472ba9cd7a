//! Choosing a segment's code, and writing runs in it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::scan::Run;
use crate::endgame::Value;
use crate::endgame::runs::{BEFORE_FIRST, CLASSES, CodeLengths, MAX_CODE_BITS, SYMBOLS, canonical_codes, low_bits};

pub struct Encoder {
    pub lengths: CodeLengths,
    codes: [[u64; SYMBOLS]; 3],
}

impl Encoder {
    pub fn fitted_to(blocks: &[Vec<Run>]) -> Self {
        let mut uses = [[0; SYMBOLS]; 3];
        for runs in blocks {
            with_value_before(runs).for_each(|(before, run)| uses[before as usize][symbol(run)] += 1);
        }
        let lengths = uses.map(code_lengths);
        let codes = lengths.map(|lengths| {
            let mut codes = [0; SYMBOLS];
            for (symbol, padded) in canonical_codes(&lengths) {
                codes[symbol] = padded as u64 >> (MAX_CODE_BITS - u32::from(lengths[symbol]));
            }
            codes
        });
        Self { lengths, codes }
    }

    /// `runs` are one of the blocks that it was fitted to.
    pub fn encode(&self, runs: &[Run]) -> Vec<u8> {
        let (mut bytes, mut pending, mut bits) = (Vec::with_capacity(runs.len()), 0_u64, 0);
        for (before, run) in with_value_before(runs) {
            let (before, symbol) = (before as usize, symbol(run));
            let low = low_bits(symbol % CLASSES);
            let width = u32::from(self.lengths[before][symbol]) + low;
            pending = pending << width | self.codes[before][symbol] << low | u64::from(run.length & ((1 << low) - 1));
            bits += width;
            if bits >= 32 {
                bits -= 32;
                bytes.extend(((pending >> bits) as u32).to_be_bytes());
            }
        }
        bytes.extend(&pending.unbounded_shl(64 - bits).to_be_bytes()[..bits.div_ceil(8) as usize]);
        bytes
    }
}

fn with_value_before(runs: &[Run]) -> impl Iterator<Item = (Value, Run)> {
    runs.iter().scan(BEFORE_FIRST, |before, &run| Some((std::mem::replace(before, run.value), run)))
}

fn symbol(Run { value, length }: Run) -> usize {
    let low = (length | 2).ilog2() - 1;
    value as usize * CLASSES + ((length >> low) + 2 * low) as usize
}

/// Huffman's lengths, with rare symbols taken as ever less rare until no code is too long.
fn code_lengths(uses: [u64; SYMBOLS]) -> [u8; SYMBOLS] {
    let mut least_uses = 1;
    loop {
        let used = (0..SYMBOLS).filter(|&symbol| uses[symbol] > 0);
        let mut trees = BinaryHeap::from_iter(used.map(|symbol| (Reverse(uses[symbol].max(least_uses)), vec![symbol])));
        // A lone symbol still needs a bit.
        trees.extend((trees.len() == 1).then_some((Reverse(0), Vec::new())));
        let mut lengths = [0; SYMBOLS];
        while let (Some((Reverse(first), symbols)), Some((Reverse(second), others))) = (trees.pop(), trees.pop()) {
            let symbols = [symbols, others].concat();
            symbols.iter().for_each(|&symbol| lengths[symbol] += 1);
            trees.push((Reverse(first + second), symbols));
        }
        if lengths.iter().all(|&bits| u32::from(bits) <= MAX_CODE_BITS) {
            return lengths;
        }
        least_uses *= 2;
    }
}
