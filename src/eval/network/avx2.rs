//! The kernels in AVX2.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::kernels::{Activations, Changes, Kernels, Sums};
use super::weights::*;
use crate::cpu::Avx2;

impl Kernels for Avx2 {
    #[inline(always)]
    fn activate(self, block: &Block, changes: &Changes, sums: &mut Sums, activations: &mut Activations) {
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe { activate(block, changes, sums, activations) }
    }

    #[inline(always)]
    fn add_first_layer(self, weights: &FirstWeights, activations: &Activations, hidden: &mut [i32; FIRST_HIDDEN]) {
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe { add_first_layer(weights, activations, hidden) }
    }

    #[inline(always)]
    fn run_head(self, head: &Head, hidden: &[i32; FIRST_HIDDEN]) -> i32 {
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe { run_head(head, hidden) }
    }

    #[inline(always)]
    fn policy(self, blocks: &[Block], activations: &[Activations], slot: usize) -> i32 {
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe { policy(blocks, activations, slot) }
    }
}

/// Undoes the interleaving of 128-bit halves that packing does.
const IN_ORDER: i32 = 0b11_01_10_00;

#[inline]
#[target_feature(enable = "avx2")]
fn activate(block: &Block, changes: &Changes, sums: &mut Sums, activations: &mut Activations) {
    let mut lanes: [__m256i; 8] = cast(sums.0);
    for [came, went] in changes.rows(block) {
        let (came, went): ([__m256i; 8], [__m256i; 8]) = (cast(*came), cast(*went));
        for index in 0..lanes.len() {
            lanes[index] = _mm256_sub_epi16(_mm256_add_epi16(lanes[index], came[index]), went[index]);
        }
    }
    sums.0 = cast(lanes);

    let ceiling = _mm256_set1_epi16(ACCUMULATOR_CEILING);
    let product = |index: usize| {
        let left = _mm256_max_epi16(_mm256_min_epi16(lanes[index], ceiling), _mm256_setzero_si256());
        // The right factor needs no floor: packing turns a negative product into zero.
        _mm256_mulhrs_epi16(_mm256_slli_epi16::<4>(left), _mm256_min_epi16(lanes[index + 4], ceiling))
    };
    let pack = |index| _mm256_permute4x64_epi64::<IN_ORDER>(_mm256_packus_epi16(product(index), product(index + 1)));
    activations.0 = cast([pack(0), pack(2)]);
}

#[inline]
#[target_feature(enable = "avx2")]
fn add_first_layer(weights: &FirstWeights, activations: &Activations, hidden: &mut [i32; FIRST_HIDDEN]) {
    let mut sums: [__m256i; FIRST_HIDDEN / 8] = cast(*hidden);
    // Hidden from the optimiser, which would swap cheap broadcasts from memory for slow shuffles.
    let groups = std::hint::black_box(activations).0.as_chunks::<4>().0;
    for (&inputs, &weights) in groups.iter().zip(weights) {
        let inputs = _mm256_set1_epi32(i32::from_le_bytes(inputs));
        let weights: [__m256i; FIRST_HIDDEN / 8] = cast(weights);
        for index in 0..sums.len() {
            sums[index] = _mm256_add_epi32(sums[index], dot_bytes(inputs, weights[index]));
        }
    }
    *hidden = cast(sums);
}

#[inline]
#[target_feature(enable = "avx2")]
fn run_head(head: &Head, hidden: &[i32; FIRST_HIDDEN]) -> i32 {
    let [low, high] = cast(*hidden);
    let pairs: [i32; FIRST_HIDDEN / 2] = cast(clip_and_pack(low, high));
    let mut sums: [__m256i; SECOND_HIDDEN / 8] = cast(head.second_bias);
    for (&inputs, &weights) in std::hint::black_box(&pairs).iter().zip(&head.second) {
        let weights: [__m256i; SECOND_HIDDEN / 8] = cast(weights);
        for index in 0..sums.len() {
            sums[index] = _mm256_add_epi32(sums[index], _mm256_madd_epi16(_mm256_set1_epi32(inputs), weights[index]));
        }
    }
    let weights: [__m256i; 2] = cast(head.output);
    let scaled = |index: usize| _mm256_srai_epi32::<{ HEAD_WEIGHT_UNIT.ilog2() as i32 }>(sums[index]);
    let half =
        |index: usize| _mm256_madd_epi16(clip_and_pack(scaled(2 * index), scaled(2 * index + 1)), weights[index]);
    total(_mm256_add_epi32(half(0), half(1)))
}

#[inline]
#[target_feature(enable = "avx2")]
fn policy(blocks: &[Block], activations: &[Activations], slot: usize) -> i32 {
    let mut sum = _mm256_setzero_si256();
    for (block, activations) in blocks.iter().zip(activations) {
        let (inputs, weights): ([__m256i; 2], [__m256i; 2]) = (cast(activations.0), cast(block.policy[slot]));
        sum =
            _mm256_add_epi32(sum, _mm256_add_epi32(dot_bytes(inputs[0], weights[0]), dot_bytes(inputs[1], weights[1])));
    }
    total(sum)
}

/// Eight dot products of four bytes. Inputs of seven bits keep the 16-bit step from saturating.
#[inline]
#[target_feature(enable = "avx2")]
fn dot_bytes(inputs: __m256i, weights: __m256i) -> __m256i {
    _mm256_madd_epi16(_mm256_maddubs_epi16(inputs, weights), _mm256_set1_epi16(1))
}

#[inline]
#[target_feature(enable = "avx2")]
fn clip_and_pack(low: __m256i, high: __m256i) -> __m256i {
    let clipped = _mm256_min_epu16(_mm256_packus_epi32(low, high), _mm256_set1_epi16(HIDDEN_UNIT as i16));
    _mm256_permute4x64_epi64::<IN_ORDER>(clipped)
}

#[inline]
#[target_feature(enable = "avx2")]
fn total(lanes: __m256i) -> i32 {
    let four = _mm_add_epi32(_mm256_castsi256_si128(lanes), _mm256_extracti128_si256::<1>(lanes));
    let two = _mm_add_epi32(four, _mm_shuffle_epi32::<0b01_00_11_10>(four));
    _mm_cvtsi128_si32(_mm_add_epi32(two, _mm_shuffle_epi32::<0b10_11_00_01>(two)))
}
