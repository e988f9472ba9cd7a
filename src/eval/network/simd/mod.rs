//! The vector layer: the few operations that the kernels are written in, once for each set of instructions.
//!
//! Every form gives the same bits for any weights, which is why sums wrap.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;

use bytemuck::Pod;

use crate::system::cpu::Instructions;

pub trait Simd: Instructions {
    /// 16, 32 or 64 bytes. Each operation says what lanes it sees in them.
    type Vector: Pod;

    /// Whether `dot_bytes` has instructions of its own.
    const MULTIPLIES_BYTES: bool = true;

    /// The instructions for a head, whose layers are too small for the widest vectors.
    fn narrow(self) -> impl NarrowSimd;

    /// The same four bytes in every 32-bit lane.
    fn splat(self, lane: i32) -> Self::Vector;

    /// `sums + came - went`, in 16-bit lanes.
    fn update(self, sums: Self::Vector, came: Self::Vector, went: Self::Vector) -> Self::Vector;

    /// Clips 16-bit lanes to `0..=ACCUMULATOR_CEILING`, and gives a byte for each product, over 2,048 and rounded.
    fn clipped_products(self, left: [Self::Vector; 2], right: [Self::Vector; 2]) -> Self::Vector;

    /// Adds to each 32-bit lane the products of its four bytes. Inputs are at most 127, and weights have a sign.
    fn dot_bytes(self, sums: Self::Vector, inputs: Self::Vector, weights: Self::Vector) -> Self::Vector;

    /// The sum of the 32-bit lanes.
    fn total(self, sums: Self::Vector) -> i32;
}

/// Its vectors have at most 32 bytes.
pub trait NarrowSimd: Simd {
    /// Adds to each 32-bit lane the products of its two 16-bit halves.
    fn dot_pairs(self, sums: Self::Vector, inputs: Self::Vector, weights: Self::Vector) -> Self::Vector;

    /// Shifts 32-bit lanes to the right, and clips them to `0..=HIDDEN_UNIT` as 16-bit lanes.
    fn clip_and_pack<const SHIFT: i32>(self, sums: [Self::Vector; 2]) -> Self::Vector;
}
