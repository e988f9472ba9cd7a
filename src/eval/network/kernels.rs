//! The arithmetic of inference, written once over the vector layer.

use std::hint::black_box;

use arrayvec::ArrayVec;
use bytemuck::{Pod, Zeroable, bytes_of, bytes_of_mut, pod_read_unaligned};

use super::simd::{NarrowSimd, Simd};
use super::weights::*;
use crate::rules::MAX_PIECES;
use crate::system::cpu::accelerated;

/// The accumulators of one block.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Sums(pub [i16; BLOCK_WIDTH]);

/// The outputs of one block, each at most 127.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Activations(pub [u8; ACTIVATIONS]);

/// The features that differ between two positions, in pairs of one that came and one that went.
/// Where one kind runs out, an index past the last feature stands in.
#[derive(Default)]
pub struct Changes(ArrayVec<[u8; 2], { 2 * MAX_PIECES as usize }>);

impl Changes {
    #[inline(always)]
    pub fn find(&mut self, before: u128, after: u128, view_mask: usize) {
        let (mut came, mut went) = (after & !before, before & !after);
        let take_lowest = |features: &mut u128| {
            let lowest = features.trailing_zeros() as usize;
            *features &= features.wrapping_sub(1);
            (lowest ^ view_mask) as u8
        };
        self.0.clear();
        while came | went != 0 {
            self.0.push([take_lowest(&mut came), take_lowest(&mut went)]);
        }
    }

    /// The weights to add and to subtract.
    #[inline(always)]
    pub fn rows<'a>(&'a self, block: &'a Transformer) -> impl Iterator<Item = [&'a [i16; BLOCK_WIDTH]; 2]> {
        static NOTHING: Sums = Sums([0; BLOCK_WIDTH]);
        let row = |feature: u8| block.features.get(usize::from(feature)).unwrap_or(&NOTHING.0);
        self.0.iter().map(move |&[came, went]| [row(came), row(went)])
    }
}

/// A set of instructions that can run the network.
pub trait Kernels: Simd {
    /// Applies `changes` to `sums`, and multiplies their clipped halves into `activations`.
    #[inline(always)]
    fn activate(self, block: &Transformer, changes: &Changes, sums: &mut Sums, activations: &mut Activations) {
        accelerated!(self, {
            // Four vectors of each half fit in any processor's registers.
            let per_half = parts::<Self::Vector, [i16; ACTIVATIONS]>();
            let width = if per_half < 4 { per_half } else { 4 };
            for tile in 0..per_half / width {
                let starts = [tile * width, per_half + tile * width];
                let mut lanes = [[Self::Vector::zeroed(); 4]; 2];
                for (lanes, start) in lanes.iter_mut().zip(starts) {
                    (0..width).for_each(|index| lanes[index] = load(&sums.0, start + index));
                }
                for [came, went] in changes.rows(block) {
                    for (lanes, start) in lanes.iter_mut().zip(starts) {
                        for (lane, index) in lanes[..width].iter_mut().zip(start..) {
                            *lane = self.update(*lane, load(came, index), load(went, index));
                        }
                    }
                }
                for (lanes, start) in lanes.iter().zip(starts) {
                    (0..width).for_each(|index| store(&mut sums.0, start + index, lanes[index]));
                }
                for pair in 0..width / 2 {
                    let products = self.clipped_products(load(&lanes[0], pair), load(&lanes[1], pair));
                    store(&mut activations.0, tile * width / 2 + pair, products);
                }
            }
        })
    }

    /// Adds one block's share to the first hidden layer.
    #[inline(always)]
    fn add_first_layer(self, weights: &FirstWeights, activations: &Activations, hidden: &mut [i32; FIRST_HIDDEN]) {
        accelerated!(self, {
            let mut sums = *hidden;
            // Hidden from the optimiser, which would swap cheap broadcasts from memory for slow shuffles.
            for (&inputs, weights) in black_box(activations).0.as_chunks().0.iter().zip(weights) {
                let inputs = self.splat(i32::from_le_bytes(inputs));
                for index in 0..parts::<Self::Vector, [i32; FIRST_HIDDEN]>() {
                    let sum = self.dot_bytes(load(&sums, index), inputs, load(weights, index));
                    store(&mut sums, index, sum);
                }
            }
            *hidden = sums;
        })
    }

    /// The output, in units of `HIDDEN_UNIT * HEAD_WEIGHT_UNIT`.
    #[inline(always)]
    fn run_head(self, head: &ValueHead, hidden: &[i32; FIRST_HIDDEN]) -> i32 {
        accelerated!(self, run_head(self.narrow(), head, hidden))
    }

    /// One linear output, without its bias, from a row of weights for each block.
    #[inline(always)]
    fn linear<'a>(self, rows: impl Iterator<Item = &'a LinearWeights>, activations: &[Activations]) -> i32 {
        accelerated!(self, {
            let mut sum = Self::Vector::zeroed();
            for (row, activations) in rows.zip(activations) {
                for index in 0..parts::<Self::Vector, [u8; ACTIVATIONS]>() {
                    sum = self.dot_bytes(sum, load(&activations.0, index), load(row, index));
                }
            }
            self.total(sum)
        })
    }
}

impl<S: Simd> Kernels for S {}

#[inline(always)]
fn run_head<S: NarrowSimd>(cpu: S, head: &ValueHead, hidden: &[i32; FIRST_HIDDEN]) -> i32 {
    let (mut pairs, mut sums) = ([0; FIRST_HIDDEN / 2], head.second_bias);
    for index in 0..parts::<S::Vector, [i16; FIRST_HIDDEN]>() {
        store(&mut pairs, index, cpu.clip_and_pack::<0>(load(hidden, index)));
    }
    for (&inputs, weights) in black_box(&pairs).iter().zip(&head.second) {
        for index in 0..parts::<S::Vector, [i32; SECOND_HIDDEN]>() {
            let sum = cpu.dot_pairs(load(&sums, index), cpu.splat(inputs), load(weights, index));
            store(&mut sums, index, sum);
        }
    }
    let mut output = S::Vector::zeroed();
    for index in 0..parts::<S::Vector, [i16; SECOND_HIDDEN]>() {
        let inputs = cpu.clip_and_pack::<{ HEAD_WEIGHT_UNIT.ilog2() as i32 }>(load(&sums, index));
        output = cpu.dot_pairs(output, inputs, load(&head.output, index));
    }
    cpu.total(output)
}

const fn parts<Part, Whole>() -> usize {
    size_of::<Whole>() / size_of::<Part>()
}

#[inline(always)]
fn load<Part: Pod>(whole: &impl Pod, index: usize) -> Part {
    pod_read_unaligned(&bytes_of(whole)[index * size_of::<Part>()..][..size_of::<Part>()])
}

#[inline(always)]
fn store<Part: Pod>(whole: &mut impl Pod, index: usize, part: Part) {
    bytes_of_mut(whole)[index * size_of::<Part>()..][..size_of::<Part>()].copy_from_slice(bytes_of(&part));
}
