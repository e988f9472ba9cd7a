//! Putting similar columns of a segment side by side, which makes the runs in its rows longer.
//!
//! Columns are compared on a sample of the rows, and moved only within their window.

use std::ops::Range;

use rayon::prelude::*;

use crate::lab::endgame::tables::army_graph::Span;
use crate::lab::endgame::tables::lineup::{Lineup, Meeting};
use crate::lab::endgame::tables::table::Table;
use crate::lab::endgame::tables::tile::LANES;
use crate::system::cpu::accelerated;

/// The rows of the sample, in words.
const SAMPLE_WORDS: usize = 32;

/// A column's values in the sampled rows.
#[derive(Clone, Copy, Default)]
struct Signature {
    stored: [u64; SAMPLE_WORDS],
    lost: [u64; SAMPLE_WORDS],
    not_won: [u64; SAMPLE_WORDS],
}

impl Signature {
    /// The rows in which both have a value, and not the same one.
    #[inline(always)]
    fn differences(&self, other: &Self) -> u64 {
        let mut count = 0;
        for word in 0..SAMPLE_WORDS {
            let unlike = self.lost[word] ^ other.lost[word] | self.not_won[word] ^ other.not_won[word];
            count += u64::from((unlike & self.stored[word] & other.stored[word]).count_ones());
        }
        count
    }

    /// Takes the values that `next` has, and keeps the others, as a run does.
    #[inline(always)]
    fn follow(&mut self, next: &Self) {
        for word in 0..SAMPLE_WORDS {
            let stored = next.stored[word];
            self.lost[word] = self.lost[word] & !stored | next.lost[word] & stored;
            self.not_won[word] = self.not_won[word] & !stored | next.not_won[word] & stored;
            self.stored[word] |= stored;
        }
    }
}

pub struct Sample<'a> {
    /// Has the columns as its lanes.
    table: &'a Table,
    columns: &'a Span<'a>,
    /// The slots and the armies of each word of rows.
    rows: Vec<(Vec<usize>, Lineup)>,
    /// One row in this many is in the sample.
    stride: usize,
}

impl<'a> Sample<'a> {
    pub fn new(table: &'a Table, rows: &Span, columns: &'a Span<'a>) -> Self {
        let stride = rows.blocks.len().div_ceil(SAMPLE_WORDS);
        let sampled = Vec::from_iter(rows.armies().step_by(stride));
        Self { table, columns, rows: Lineup::words(&sampled), stride }
    }

    /// About how many runs the segment has with its columns unmoved.
    pub fn runs(&self) -> u64 {
        let runs = |window| accelerated!(changes(&self.signatures(window)));
        self.columns.windows().into_par_iter().map(runs).sum::<u64>() * self.stride as u64
    }

    /// The columns of some blocks in their new order, as their numbers within those blocks.
    pub fn best_order(&self, window: Range<usize>) -> Vec<usize> {
        accelerated!(nearest_neighbours(&self.signatures(window)))
    }

    #[inline(always)]
    fn signatures(&self, window: Range<usize>) -> Vec<Signature> {
        let mut signatures = Vec::with_capacity(window.len() * LANES);
        for number in window {
            let (block, first) = (&self.columns.graph.blocks[number], signatures.len());
            signatures.resize(first + block.armies.len(), Signature::default());
            for (word, (slots, lineup)) in self.rows.iter().enumerate() {
                let tile = self.table.gather_transposed(number, slots);
                let stored = Meeting { rows: &block.lineup, lanes: lineup }.stored();
                for (column, signature) in signatures[first..].iter_mut().enumerate() {
                    signature.stored[word] = stored[column];
                    (signature.lost[word], signature.not_won[word]) = (tile[column].lost, tile[column].not_won);
                }
            }
        }
        signatures
    }
}

#[inline(always)]
fn changes(columns: &[Signature]) -> u64 {
    let (mut last, mut changes) = (Signature::default(), 0);
    for column in columns {
        changes += last.differences(column);
        last.follow(column);
    }
    changes
}

/// Always takes next the column that ends the fewest runs for the number of its values.
#[inline(always)]
fn nearest_neighbours(columns: &[Signature]) -> Vec<usize> {
    let weight = |column: &Signature| (1 << 24) / u64::from(1 + column.stored.map(u64::count_ones).iter().sum::<u32>());
    let mut left = Vec::from_iter(columns.iter().map(weight).enumerate());
    let (mut last, mut order) = (Signature::default(), Vec::new());
    while !left.is_empty() {
        let (mut least_cost, mut best) = (u64::MAX, 0);
        for (place, &(column, weight)) in left.iter().enumerate() {
            let cost = last.differences(&columns[column]) * weight;
            if cost < least_cost {
                (least_cost, best) = (cost, place);
            }
        }
        let (column, _) = left.remove(best);
        last.follow(&columns[column]);
        order.push(column);
    }
    order
}
