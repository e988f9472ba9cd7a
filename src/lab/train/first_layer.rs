//! The accumulators and activations of a few examples, and the way back from their errors.
//!
//! Half a block is done for all of the examples before the next, since its weights fit the fastest cache.

use arrayvec::ArrayVec;

use super::labels::Example;
use super::model::{Row, Transformer};
use crate::eval::network::{ACCUMULATOR_CEILING, ACCUMULATOR_UNIT, ACTIVATIONS, FEATURES, MAX_BLOCKS, black_features};
use crate::rules::MAX_PIECES;
use crate::system::vectors::{add, bits, clipped, stop_where_clipped};

/// The examples that are taken together. A power of two would crowd the halves into the same lines of the cache.
pub const CHUNK: usize = 60;
const CEILING: f32 = ACCUMULATOR_CEILING as f32 / ACCUMULATOR_UNIT as f32;

/// Half a block's, for each example.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Sums([Row; CHUNK]);

/// A row for each block.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Activations(pub [Row; MAX_BLOCKS]);

impl Activations {
    pub const ZERO: Self = Self([[0.0; _]; _]);
}

pub struct FirstLayer {
    /// For each block, its two halves: clipped sums on the way forwards, and their errors on the way back.
    blocks: Vec<[Sums; 2]>,
    /// For each feature, the examples that have it.
    owners: [u64; FEATURES],
    examples: usize,
}

impl FirstLayer {
    pub fn new(width: usize) -> Self {
        Self { blocks: vec![[Sums([[0.0; ACTIVATIONS]; CHUNK]); 2]; width], owners: [0; FEATURES], examples: 0 }
    }

    #[inline(always)]
    pub fn forward<'a>(&mut self, blocks: impl Iterator<Item = &'a Transformer>, examples: &[Example]) {
        let mut lists = [const { ArrayVec::<u8, { 2 * MAX_PIECES as usize }>::new_const() }; CHUNK];
        (self.owners, self.examples) = ([0; FEATURES], examples.len());
        for (index, (example, list)) in examples.iter().zip(&mut lists).enumerate() {
            let features = black_features(&example.position);
            for start in [0, 64] {
                for bit in bits((features >> start) as u64) {
                    list.push((start + bit) as u8);
                    self.owners[start + bit] |= 1 << index;
                }
            }
        }
        for (weights, half) in blocks.flatten().zip(self.blocks.as_flattened_mut()) {
            for (list, clipped_sums) in lists[..examples.len()].iter().zip(&mut half.0) {
                let mut sums = weights.bias;
                for &feature in list {
                    add(&mut sums, &weights.features[usize::from(feature) % FEATURES]);
                }
                *clipped_sums = clipped(sums, CEILING);
            }
        }
    }

    #[inline(always)]
    pub fn activate(&self, example: usize, Activations(activations): &mut Activations) {
        for ([left, right], activations) in self.blocks.iter().zip(activations) {
            let (left, right) = (&left.0[example], &right.0[example]);
            (0..ACTIVATIONS).for_each(|index| activations[index] = left[index] * right[index]);
        }
    }

    /// Takes the error of one block's activations. It must be given for each example and block before `backward`.
    #[inline(always)]
    pub fn blame(&mut self, example: usize, block: usize, error: &Row) {
        let [left, right] = &mut self.blocks[block];
        let (left, right) = (&mut left.0[example], &mut right.0[example]);
        let (mut left_error, mut right_error) = (*right, *left);
        for index in 0..ACTIVATIONS {
            left_error[index] *= error[index];
            right_error[index] *= error[index];
        }
        stop_where_clipped(&mut left_error, left, CEILING);
        stop_where_clipped(&mut right_error, right, CEILING);
        (*left, *right) = (left_error, right_error);
    }

    #[inline(always)]
    pub fn backward<'a>(&self, gradients: impl Iterator<Item = &'a mut Transformer>) {
        for (gradient, errors) in gradients.flatten().zip(self.blocks.as_flattened()) {
            add_errors(&mut gradient.bias, errors, (1 << self.examples) - 1);
            for (row, &owners) in gradient.features.iter_mut().zip(&self.owners) {
                if owners != 0 {
                    add_errors(row, errors, owners);
                }
            }
        }
    }
}

#[inline(always)]
fn add_errors(row: &mut Row, errors: &Sums, examples: u64) {
    let mut sums = *row;
    for example in bits(examples) {
        add(&mut sums, &errors.0[example]);
    }
    *row = sums;
}
