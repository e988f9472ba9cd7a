//! The 128-bit vectors that every build for the target may use: SSE2, NEON, WebAssembly SIMD, or else plain arrays.

use bytemuck::cast;
use wide::{i16x8, i32x4, u8x16};

use super::{NarrowSimd, Simd};
use crate::eval::network::weights::{ACCUMULATOR_CEILING, HIDDEN_UNIT};
use crate::system::cpu::Portable;

impl Simd for Portable {
    type Vector = i16x8;
    const MULTIPLIES_BYTES: bool = false;

    #[inline(always)]
    fn narrow(self) -> impl NarrowSimd {
        self
    }

    #[inline(always)]
    fn splat(self, lane: i32) -> i16x8 {
        cast(i32x4::splat(lane))
    }

    #[inline(always)]
    fn update(self, sums: i16x8, came: i16x8, went: i16x8) -> i16x8 {
        sums + came - went
    }

    #[inline(always)]
    fn clipped_products(self, left: [i16x8; 2], right: [i16x8; 2]) -> i16x8 {
        cast(u8x16::narrow_i16x8(product(left[0], right[0]), product(left[1], right[1])))
    }

    #[inline(always)]
    fn dot_bytes(self, sums: i16x8, inputs: i16x8, weights: i16x8) -> i16x8 {
        let even = self.dot_pairs(sums, inputs & i16x8::splat(0xff), weights << 8 >> 8);
        self.dot_pairs(even, inputs >> 8, weights >> 8)
    }

    #[inline(always)]
    fn total(self, sums: i16x8) -> i32 {
        cast::<_, i32x4>(sums).reduce_add()
    }
}

impl NarrowSimd for Portable {
    #[inline(always)]
    fn dot_pairs(self, sums: i16x8, inputs: i16x8, weights: i16x8) -> i16x8 {
        cast(cast::<_, i32x4>(sums) + inputs.dot(weights))
    }

    #[inline(always)]
    fn clip_and_pack<const SHIFT: i32>(self, sums: [i16x8; 2]) -> i16x8 {
        let [low, high]: [i32x4; 2] = cast(sums);
        let packed = i16x8::from_i32x8_saturate(cast([low >> SHIFT, high >> SHIFT]));
        packed.max(i16x8::ZERO).min(i16x8::splat(HIDDEN_UNIT as i16))
    }
}

/// The right factor needs no floor: narrowing turns a negative product into zero.
#[inline(always)]
fn product(left: i16x8, right: i16x8) -> i16x8 {
    let ceiling = i16x8::splat(ACCUMULATOR_CEILING);
    let (left, right) = (left.min(ceiling).max(i16x8::ZERO), right.min(ceiling));
    if cfg!(target_feature = "sse2") {
        // SSE2 has no multiplication that rounds.
        ((left << 6_i32).mul_keep_high(right) + 1) >> 1
    } else {
        (left << 4_i32).mul_scale_round(right)
    }
}
