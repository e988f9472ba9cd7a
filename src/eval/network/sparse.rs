//! The first hidden layer for processors that cannot multiply bytes. Its weights are widened beforehand, and the pairs
//! of activations that are zero, about half, are skipped.

use std::array::from_fn;

use bytemuck::cast;
use wide::{i8x16, i16x8, i32x4, u8x16};

use super::kernels::Activations;
use super::weights::{ACTIVATIONS, Block, FIRST_HIDDEN};

const PAIRS: usize = ACTIVATIONS / 2;

/// By block, then by pair of activations, then by output, then within the pair.
#[derive(Clone)]
pub struct WideWeights(Vec<[[i16x8; FIRST_HIDDEN / 4]; PAIRS]>);

impl WideWeights {
    pub fn new(blocks: &[Block], head: usize) -> Self {
        let widen = |block: &Block| {
            let first = &block.first[head];
            from_fn(|pair| cast(first[pair / 2].map(|four| [0, 1].map(|i| i16::from(four[pair % 2 * 2 + i])))))
        };
        Self(blocks.iter().map(widen).collect())
    }

    #[inline(always)]
    pub fn add_first_layer(&self, activations: &[Activations], hidden: &mut [i32; FIRST_HIDDEN]) {
        let mut sums: [i32x4; FIRST_HIDDEN / 4] = cast(*hidden);
        // Two blocks at a time fill the mask, and halve the mispredicted ends of the loop.
        for (weights, activations) in self.0.chunks(2).zip(activations.chunks(2)) {
            let mut live = 0;
            for (index, &[low, high]) in bytemuck::cast_slice::<_, [i16x8; 2]>(activations).iter().enumerate() {
                let is_live = i8x16::from_i16x16_saturate(cast([low, high])).simd_gt(i8x16::ZERO);
                live |= u64::from(is_live.to_bitmask()) << (16 * index);
            }
            let (weights, pairs) = (weights.as_flattened(), bytemuck::cast_slice::<_, i16>(activations));
            while live != 0 {
                let pair = live.trailing_zeros() as usize;
                live &= live - 1;
                let inputs = i16x8::from_u8x16_low(cast::<_, u8x16>(i16x8::splat(pairs[pair])));
                for (sum, &weights) in sums.iter_mut().zip(&weights[pair]) {
                    *sum += inputs.dot(weights);
                }
            }
        }
        *hidden = cast(sums);
    }
}
