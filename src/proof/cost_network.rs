//! The proof-cost network: what a [`View`] adds to the logarithm of the work that a claim takes.

use std::sync::LazyLock;

use bytemuck::{Pod, Zeroable};

use super::view::{HEADS, INPUTS, View};
use crate::system::container::{Format, HEADER_BYTES};
use crate::system::vectors::{add, add_scaled, bits, clipped, dot, positive};

pub const FORMAT: Format = Format { name: "cost network", magic: *b"CRWNCST\n", version: 1 };

/// The first layer has blocks of as many units as a word has bits.
pub const BLOCK: usize = 64;
pub const BLOCKS: usize = 3;
pub const WIDTH: usize = BLOCKS * BLOCK;
pub const HIDDEN: usize = 32;
pub const OUTPUT_GAIN: f32 = 4.0;

/// In a file a weight is a signed byte, in these units.
const WEIGHT_UNIT: f32 = 1.0 / 64.0;
pub const MAX_WEIGHT: f32 = i8::MAX as f32 * WEIGHT_UNIT;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct CostNetwork {
    pub inputs: [[f32; WIDTH]; INPUTS],
    pub heads: [Head; HEADS],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Head {
    pub hidden: [[[f32; HIDDEN]; BLOCK]; BLOCKS],
    pub bias: [f32; HIDDEN],
    pub output: [f32; HIDDEN],
}

/// The sums of both layers, of which only the positive ones count, and the result.
pub struct Pass {
    pub first: [f32; WIDTH],
    pub second: [f32; HIDDEN],
    pub log_cost: f32,
}

impl CostNetwork {
    pub fn built_in() -> &'static Self {
        static BUILT_IN: LazyLock<Box<CostNetwork>> = LazyLock::new(|| {
            let mut network = bytemuck::zeroed_box::<CostNetwork>();
            let weights = network.numbers_mut().iter_mut().zip(&include_bytes!("costs.bin")[HEADER_BYTES..]);
            weights.for_each(|(weight, byte)| *weight = f32::from(byte.cast_signed()) * WEIGHT_UNIT);
            network
        });
        &BUILT_IN
    }

    pub fn file(&self) -> Vec<u8> {
        let byte = |weight: &f32| ((weight / WEIGHT_UNIT).round() as i8).cast_unsigned();
        FORMAT.seal([0; 8], &Vec::from_iter(self.numbers().iter().map(byte)))
    }

    pub fn numbers(&self) -> &[f32] {
        bytemuck::cast_slice(std::slice::from_ref(self))
    }

    pub fn numbers_mut(&mut self) -> &mut [f32] {
        bytemuck::cast_slice_mut(std::slice::from_mut(self))
    }

    #[inline(always)]
    pub fn forward(&self, view: &View) -> Pass {
        let (head, mut first) = (&self.heads[view.head], [0.0; WIDTH]);
        for &input in &view.inputs {
            add(&mut first, &self.inputs[usize::from(input)]);
        }
        let mut second = head.bias;
        for (sums, weights) in first.as_chunks::<BLOCK>().0.iter().zip(&head.hidden) {
            for unit in bits(positive(sums)) {
                add_scaled(&mut second, &weights[unit], sums[unit]);
            }
        }
        let second = clipped(second, f32::INFINITY);
        Pass { first, second, log_cost: view.prior + OUTPUT_GAIN * dot(&second, &head.output) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_built_in_file_is_whole_and_of_this_shape() {
        assert!(CostNetwork::built_in().file() == include_bytes!("costs.bin"));
    }
}
