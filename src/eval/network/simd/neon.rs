//! NEON. It has the portable vectors, and better ways than theirs to multiply bytes.

use std::arch::aarch64::*;
use std::arch::asm;

use bytemuck::cast;
use wide::i16x8;

use super::{NarrowSimd, Simd};
use crate::system::cpu::{Neon, Portable};

impl<const HAS_DOT: bool> Simd for Neon<HAS_DOT> {
    type Vector = i16x8;

    #[inline(always)]
    fn narrow(self) -> impl NarrowSimd {
        Portable
    }

    #[inline(always)]
    fn splat(self, lane: i32) -> i16x8 {
        Portable.splat(lane)
    }

    #[inline(always)]
    fn update(self, sums: i16x8, came: i16x8, went: i16x8) -> i16x8 {
        Portable.update(sums, came, went)
    }

    #[inline(always)]
    fn clipped_products(self, left: [i16x8; 2], right: [i16x8; 2]) -> i16x8 {
        Portable.clipped_products(left, right)
    }

    #[inline(always)]
    fn dot_bytes(self, sums: i16x8, inputs: i16x8, weights: i16x8) -> i16x8 {
        let (sums, inputs, weights) = (cast(sums), cast(inputs), cast(weights));
        // SAFETY: `self` proves that the processor has NEON, and the dot product if `HAS_DOT`.
        cast(unsafe { if HAS_DOT { dot_product(sums, inputs, weights) } else { long_products(sums, inputs, weights) } })
    }

    #[inline(always)]
    fn total(self, sums: i16x8) -> i32 {
        Portable.total(sums)
    }
}

#[inline]
#[target_feature(enable = "dotprod")]
fn dot_product(mut sums: int32x4_t, inputs: int8x16_t, weights: int8x16_t) -> int32x4_t {
    // SAFETY: it touches only these registers. Stable Rust has no intrinsic for it.
    unsafe {
        asm!(
            "sdot {:v}.4s, {:v}.16b, {:v}.16b",
            inout(vreg) sums, in(vreg) inputs, in(vreg) weights,
            options(pure, nomem, nostack, preserves_flags),
        );
    }
    sums
}

/// Inputs of seven bits let two products share 16 bits.
#[inline]
#[target_feature(enable = "neon")]
fn long_products(sums: int32x4_t, inputs: int8x16_t, weights: int8x16_t) -> int32x4_t {
    let low = vmull_s8(vget_low_s8(inputs), vget_low_s8(weights));
    vpadalq_s16(sums, vpaddq_s16(low, vmull_high_s8(inputs, weights)))
}
