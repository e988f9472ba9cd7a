//! The arithmetic of inference, and its portable form. Every other form gives the same bits for
//! any weights, which is why sums wrap.

use arrayvec::ArrayVec;

use super::weights::*;
use crate::cpu::{Instructions, Portable};
use crate::rules::MAX_PIECES;

/// The accumulators of one block.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Sums(pub [i16; BLOCK_WIDTH]);

/// The outputs of one block, each at most 127.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Activations(pub [u8; ACTIVATIONS]);

/// The features that differ between two positions, in pairs of one that came and one that went.
/// Where one kind runs out, an index past the last feature stands in.
pub struct Changes(ArrayVec<[u8; 2], { 2 * MAX_PIECES as usize }>);

impl Changes {
    #[inline(always)]
    pub fn new(before: u128, after: u128, view_mask: usize) -> Self {
        let mut pairs = ArrayVec::new();
        let (mut came, mut went) = (after & !before, before & !after);
        let take_lowest = |features: &mut u128| {
            let lowest = features.trailing_zeros() as usize;
            *features &= features.wrapping_sub(1);
            (lowest ^ view_mask) as u8
        };
        while came | went != 0 {
            pairs.push([take_lowest(&mut came), take_lowest(&mut went)]);
        }
        Self(pairs)
    }

    /// The weights to add and to subtract.
    #[inline(always)]
    pub fn rows<'a>(&'a self, block: &'a Block) -> impl Iterator<Item = [&'a [i16; BLOCK_WIDTH]; 2]> {
        static NOTHING: Sums = Sums([0; BLOCK_WIDTH]);
        let row = |feature: u8| block.features.get(usize::from(feature)).unwrap_or(&NOTHING.0);
        self.0.iter().map(move |&[came, went]| [row(came), row(went)])
    }
}

pub trait Kernels: Instructions {
    /// Applies `changes` to `sums`, and multiplies their clipped halves into `activations`.
    fn activate(self, block: &Block, changes: &Changes, sums: &mut Sums, activations: &mut Activations);

    /// Adds one block's share to the first hidden layer.
    fn add_first_layer(self, weights: &FirstWeights, activations: &Activations, hidden: &mut [i32; FIRST_HIDDEN]);

    /// The output, in units of `HIDDEN_UNIT * HEAD_WEIGHT_UNIT`.
    fn run_head(self, head: &Head, hidden: &[i32; FIRST_HIDDEN]) -> i32;

    /// One policy output, without its bias.
    fn policy(self, blocks: &[Block], activations: &[Activations], slot: usize) -> i32;
}

impl Kernels for Portable {
    fn activate(self, block: &Block, changes: &Changes, sums: &mut Sums, activations: &mut Activations) {
        for [came, went] in changes.rows(block) {
            for (index, sum) in sums.0.iter_mut().enumerate() {
                *sum = sum.wrapping_add(came[index]).wrapping_sub(went[index]);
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
