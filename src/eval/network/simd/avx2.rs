//! AVX2.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::{NarrowSimd, Simd};
use crate::eval::network::weights::{ACCUMULATOR_CEILING, HIDDEN_UNIT};
use crate::system::cpu::{Avx2, Portable};

/// Undoes the interleaving of 128-bit halves that packing does.
const IN_ORDER: i32 = 0b11_01_10_00;

#[expect(clippy::undocumented_unsafe_blocks, reason = "each needs only AVX2, which `self` proves that there is")]
impl Simd for Avx2 {
    type Vector = __m256i;

    #[inline(always)]
    fn narrow(self) -> impl NarrowSimd {
        self
    }

    #[inline(always)]
    fn splat(self, lane: i32) -> __m256i {
        unsafe { _mm256_set1_epi32(lane) }
    }

    #[inline(always)]
    fn update(self, sums: __m256i, came: __m256i, went: __m256i) -> __m256i {
        unsafe { _mm256_sub_epi16(_mm256_add_epi16(sums, came), went) }
    }

    #[inline(always)]
    fn clipped_products(self, left: [__m256i; 2], right: [__m256i; 2]) -> __m256i {
        unsafe {
            let packed = _mm256_packus_epi16(product(left[0], right[0]), product(left[1], right[1]));
            _mm256_permute4x64_epi64::<IN_ORDER>(packed)
        }
    }

    #[inline(always)]
    fn dot_bytes(self, sums: __m256i, inputs: __m256i, weights: __m256i) -> __m256i {
        // Inputs of seven bits keep the 16-bit step from saturating.
        unsafe { self.dot_pairs(sums, _mm256_maddubs_epi16(inputs, weights), _mm256_set1_epi16(1)) }
    }

    #[inline(always)]
    fn total(self, sums: __m256i) -> i32 {
        let [low, high]: [wide::i32x4; 2] = cast(sums);
        Portable.total(cast(low + high))
    }
}

#[expect(clippy::undocumented_unsafe_blocks, reason = "each needs only AVX2, which `self` proves that there is")]
impl NarrowSimd for Avx2 {
    #[inline(always)]
    fn dot_pairs(self, sums: __m256i, inputs: __m256i, weights: __m256i) -> __m256i {
        unsafe { _mm256_add_epi32(sums, _mm256_madd_epi16(inputs, weights)) }
    }

    #[inline(always)]
    fn clip_and_pack<const SHIFT: i32>(self, [low, high]: [__m256i; 2]) -> __m256i {
        unsafe {
            let packed = _mm256_packus_epi32(_mm256_srai_epi32::<SHIFT>(low), _mm256_srai_epi32::<SHIFT>(high));
            _mm256_permute4x64_epi64::<IN_ORDER>(_mm256_min_epu16(packed, _mm256_set1_epi16(HIDDEN_UNIT as i16)))
        }
    }
}

/// The right factor needs no floor: packing turns a negative product into zero.
#[inline]
#[target_feature(enable = "avx2")]
fn product(left: __m256i, right: __m256i) -> __m256i {
    let ceiling = _mm256_set1_epi16(ACCUMULATOR_CEILING);
    let left = _mm256_max_epi16(_mm256_min_epi16(left, ceiling), _mm256_setzero_si256());
    _mm256_mulhrs_epi16(_mm256_slli_epi16::<4>(left), _mm256_min_epi16(right, ceiling))
}
