//! AVX-512 with VNNI.

use std::arch::x86_64::*;

use super::{NarrowSimd, Simd};
use crate::eval::network::weights::ACCUMULATOR_CEILING;
use crate::system::cpu::{Avx2, Avx512};

#[expect(clippy::undocumented_unsafe_blocks, reason = "each needs only AVX-512, which `self` proves that there is")]
impl Simd for Avx512 {
    type Vector = __m512i;

    #[inline(always)]
    fn narrow(self) -> impl NarrowSimd {
        Avx2::from(self)
    }

    #[inline(always)]
    fn splat(self, lane: i32) -> __m512i {
        unsafe { _mm512_set1_epi32(lane) }
    }

    #[inline(always)]
    fn update(self, sums: __m512i, came: __m512i, went: __m512i) -> __m512i {
        unsafe { _mm512_sub_epi16(_mm512_add_epi16(sums, came), went) }
    }

    #[inline(always)]
    fn clipped_products(self, left: [__m512i; 2], right: [__m512i; 2]) -> __m512i {
        unsafe {
            let packed = _mm512_packus_epi16(product(left[0], right[0]), product(left[1], right[1]));
            // Undoes the interleaving of 128-bit quarters that packing does.
            _mm512_permutexvar_epi64(_mm512_setr_epi64(0, 2, 4, 6, 1, 3, 5, 7), packed)
        }
    }

    #[inline(always)]
    fn dot_bytes(self, sums: __m512i, inputs: __m512i, weights: __m512i) -> __m512i {
        // Added apart, so that each product need not wait for the last.
        unsafe { _mm512_add_epi32(sums, _mm512_dpbusd_epi32(_mm512_setzero_si512(), inputs, weights)) }
    }

    #[inline(always)]
    fn total(self, sums: __m512i) -> i32 {
        unsafe { _mm512_reduce_add_epi32(sums) }
    }
}

/// The right factor needs no floor: packing turns a negative product into zero.
#[inline]
#[target_feature(enable = "avx512bw")]
fn product(left: __m512i, right: __m512i) -> __m512i {
    let ceiling = _mm512_set1_epi16(ACCUMULATOR_CEILING);
    let left = _mm512_max_epi16(_mm512_min_epi16(left, ceiling), _mm512_setzero_si512());
    _mm512_mulhrs_epi16(_mm512_slli_epi16::<4>(left), _mm512_min_epi16(right, ceiling))
}
