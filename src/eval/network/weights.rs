//! The weights, and the units that they are in.

use std::borrow::Cow;
use std::ops::Range;
use std::ops::RangeInclusive;

use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut, from_bytes, from_bytes_mut};

use super::features::{BUCKETS, FEATURES, HEADS, POLICY_SLOTS};

/// Accumulators in a block.
pub const BLOCK_WIDTH: usize = 128;
pub const MAX_BLOCKS: usize = 8;
/// The blocks that a bucket can have.
pub const BLOCK_COUNTS: RangeInclusive<usize> = 1..=MAX_BLOCKS;
/// Activations from a block.
pub const ACTIVATIONS: usize = BLOCK_WIDTH / 2;
pub const FIRST_HIDDEN: usize = 16;
pub const SECOND_HIDDEN: usize = 32;

// The integer that stands for 1.0 at each stage.
pub const ACCUMULATOR_UNIT: i32 = 512;
pub const ACTIVATION_UNIT: i32 = 128;
pub const FIRST_WEIGHT_UNIT: i32 = 64;
pub const HIDDEN_UNIT: i32 = ACTIVATION_UNIT * FIRST_WEIGHT_UNIT;
pub const HEAD_WEIGHT_UNIT: i32 = 1024;
pub const LINEAR_WEIGHT_UNIT: i32 = 32;
/// The prior of a step that is e times as likely as another is this much higher.
pub const PRIOR_UNIT: i32 = 256;
/// The evaluation that an output of 1.0 adds to the material.
pub const OUTPUT_UNIT: i32 = 256;
/// Where accumulators are clipped, so that a product of two fits seven bits.
pub const ACCUMULATOR_CEILING: i16 = 510;

/// The weights into one block of accumulators.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Transformer {
    pub bias: [i16; BLOCK_WIDTH],
    pub features: [[i16; BLOCK_WIDTH]; FEATURES],
}

/// A slice of both networks. A wider pair has more of them.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Block {
    pub value: Transformer,
    pub first: [FirstWeights; HEADS],
    pub doubt: [LinearWeights; HEADS],
    pub policy: Transformer,
    pub steps: [LinearWeights; POLICY_SLOTS],
}

/// From the activations of a block straight to one output.
pub type LinearWeights = [i8; ACTIVATIONS];

/// By group of four activations, then by output, then within the group.
pub type FirstWeights = [[[i8; 4]; FIRST_HIDDEN]; ACTIVATIONS / 4];

/// The layers that turn the first hidden layer into a value.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct ValueHead {
    pub first_bias: [i32; FIRST_HIDDEN],
    /// By pair of inputs, then by output, then within the pair.
    pub second: [[[i16; 2]; SECOND_HIDDEN]; FIRST_HIDDEN / 2],
    pub second_bias: [i32; SECOND_HIDDEN],
    pub output: [i16; SECOND_HIDDEN],
}

/// The weights of a bucket whose number does not depend on the width.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Outputs {
    pub heads: [ValueHead; HEADS],
    pub policy_bias: [i32; POLICY_SLOTS],
    pub doubt_bias: [i32; HEADS],
    padding: [i32; 16 - HEADS],
}

#[derive(Clone, Copy)]
pub struct Bucket<'a> {
    pub outputs: &'a Outputs,
    pub blocks: &'a [Block],
}

pub struct BucketMut<'a> {
    pub outputs: &'a mut Outputs,
    pub blocks: &'a mut [Block],
}

pub(super) const fn bucket_bytes(blocks: usize) -> usize {
    size_of::<Outputs>() + blocks * size_of::<Block>()
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct CacheLine([u8; 64]);

#[derive(Clone)]
pub struct Network {
    /// The parts of each [`Bucket`] in turn, as in the file, so that the built-in network is used where it lies.
    pub(super) memory: Cow<'static, [CacheLine]>,
}

impl Network {
    pub fn zeroed(blocks: usize) -> Self {
        Self { memory: vec![CacheLine::zeroed(); BUCKETS * bucket_bytes(blocks) / size_of::<CacheLine>()].into() }
    }

    /// Those of one bucket.
    pub fn blocks(&self) -> usize {
        self.bucket(0).blocks.len()
    }

    pub fn bucket(&self, index: usize) -> Bucket<'_> {
        let bytes: &[u8] = cast_slice(&self.memory);
        let (outputs, blocks) = bytes[self.byte_range(index)].split_at(size_of::<Outputs>());
        Bucket { outputs: from_bytes(outputs), blocks: cast_slice(blocks) }
    }

    pub fn bucket_mut(&mut self, index: usize) -> BucketMut<'_> {
        let range = self.byte_range(index);
        let bytes: &mut [u8] = cast_slice_mut(self.memory.to_mut());
        let (outputs, blocks) = bytes[range].split_at_mut(size_of::<Outputs>());
        BucketMut { outputs: from_bytes_mut(outputs), blocks: cast_slice_mut(blocks) }
    }

    fn byte_range(&self, bucket: usize) -> Range<usize> {
        let length = size_of_val(&*self.memory) / BUCKETS;
        bucket * length..(bucket + 1) * length
    }
}
