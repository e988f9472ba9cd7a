//! The arithmetic of inference, and its portable form. Every other form gives the same bits for
//! any weights, which is why sums wrap.

use super::*;
use crate::cpu::{Instructions, Portable};

/// The accumulators of one block.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Sums(pub [i16; BLOCK_WIDTH]);

/// The outputs of one block, each at most 127.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Activations(pub [u8; ACTIVATIONS]);

/// Yields each feature that differs between two positions, with 1 if it came and -1 if it went.
#[derive(Clone, Copy)]
pub struct Changes {
    differing: u128,
    present: u128,
    view_mask: usize,
}

impl Changes {
    #[inline(always)]
    pub fn new(before: u128, after: u128, view_mask: usize) -> Self {
        Self { differing: before ^ after, present: after, view_mask }
    }
}

impl Iterator for Changes {
    type Item = (usize, i16);

    #[inline(always)]
    fn next(&mut self) -> Option<(usize, i16)> {
        if self.differing == 0 {
            return None;
        }
        let bit = self.differing.trailing_zeros() as usize;
        self.differing &= self.differing - 1;
        Some(((bit ^ self.view_mask) % FEATURES, 2 * (self.present >> bit & 1) as i16 - 1))
    }
}

pub trait Kernels: Instructions {
    /// Applies `changes` to `sums`, and multiplies their clipped halves into `activations`.
    fn activate(self, block: &Block, changes: Changes, sums: &mut Sums, activations: &mut Activations);

    /// Adds one block's share to the first hidden layer.
    fn add_first_layer(self, weights: &FirstWeights, activations: &Activations, hidden: &mut [i32; FIRST_HIDDEN]);

    /// The output, in units of `HIDDEN_UNIT * HEAD_WEIGHT_UNIT`.
    fn run_head(self, head: &Head, hidden: &[i32; FIRST_HIDDEN]) -> i32;

    /// One policy output, without its bias.
    fn policy(self, blocks: &[Block], activations: &[Activations], slot: usize) -> i32;
}

impl Kernels for Portable {
    fn activate(self, block: &Block, changes: Changes, sums: &mut Sums, activations: &mut Activations) {
        for (feature, sign) in changes {
            for (sum, weight) in sums.0.iter_mut().zip(&block.features[feature]) {
                *sum = sum.wrapping_add(weight.wrapping_mul(sign));
            }
        }
        const DIVISOR: i32 = ACCUMULATOR_UNIT * ACCUMULATOR_UNIT / ACTIVATION_UNIT;
        let clip = |sum: i16| i32::from(sum.clamp(0, ACCUMULATOR_CEILING));
        for (index, activation) in activations.0.iter_mut().enumerate() {
            *activation = ((clip(sums.0[index]) * clip(sums.0[index + ACTIVATIONS]) + DIVISOR / 2) / DIVISOR) as u8;
        }
    }

    fn add_first_layer(self, weights: &FirstWeights, activations: &Activations, hidden: &mut [i32; FIRST_HIDDEN]) {
        for (inputs, weights) in activations.0.as_chunks::<4>().0.iter().zip(weights) {
            if *inputs != [0; 4] {
                for (sum, weights) in hidden.iter_mut().zip(weights) {
                    *sum = sum.wrapping_add(dot(inputs, weights));
                }
            }
        }
    }

    fn run_head(self, head: &Head, hidden: &[i32; FIRST_HIDDEN]) -> i32 {
        let clip = |sum: i32| sum.clamp(0, HIDDEN_UNIT) as i16;
        let mut second = head.second_bias;
        for (inputs, weights) in hidden.map(clip).as_chunks::<2>().0.iter().zip(&head.second) {
            for (sum, weights) in second.iter_mut().zip(weights) {
                *sum = sum.wrapping_add(dot(inputs, weights));
            }
        }
        dot(&second.map(|sum| clip(sum >> HEAD_WEIGHT_UNIT.ilog2())), &head.output)
    }

    fn policy(self, blocks: &[Block], activations: &[Activations], slot: usize) -> i32 {
        blocks.iter().zip(activations).map(|(block, activations)| dot(&activations.0, &block.policy[slot])).sum()
    }
}

#[inline(always)]
fn dot<const N: usize>(inputs: &[impl Copy + Into<i32>; N], weights: &[impl Copy + Into<i32>; N]) -> i32 {
    inputs.iter().zip(weights).fold(0, |sum, (&input, &weight)| sum.wrapping_add(input.into() * weight.into()))
}
