//! The weights, and the units that they are in.

use std::borrow::Cow;

use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut, from_bytes, from_bytes_mut};

use super::features::{BUCKETS, FEATURES, HEADS, POLICY_SLOTS};

/// Accumulators in a block.
pub const BLOCK_WIDTH: usize = 128;
pub const MAX_BLOCKS: usize = 8;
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

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct ValueBlock {
    pub transformer: Transformer,
    pub first: [FirstWeights; HEADS],
    pub doubt: [LinearWeights; HEADS],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct PolicyBlock {
    pub transformer: Transformer,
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

/// The weights of a bucket whose number does not depend on the widths.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Outputs {
    pub heads: [ValueHead; HEADS],
    pub policy_bias: [i32; POLICY_SLOTS],
    pub doubt_bias: [i32; HEADS],
    padding: [i32; 16 - HEADS],
}

/// The blocks that a bucket has.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Widths {
    pub value: usize,
    pub policy: usize,
}

impl Widths {
    pub fn are_possible(self) -> bool {
        [self.value, self.policy].iter().all(|blocks| (1..=MAX_BLOCKS).contains(blocks))
    }

    pub(super) const fn bucket_bytes(self) -> usize {
        size_of::<Outputs>() + self.value * size_of::<ValueBlock>() + self.policy * size_of::<PolicyBlock>()
    }
}

#[derive(Clone, Copy)]
pub struct Bucket<'a> {
    pub outputs: &'a Outputs,
    pub value: &'a [ValueBlock],
    pub policy: &'a [PolicyBlock],
}

pub struct BucketMut<'a> {
    pub outputs: &'a mut Outputs,
    pub value: &'a mut [ValueBlock],
    pub policy: &'a mut [PolicyBlock],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct CacheLine([u8; 64]);

#[derive(Clone)]
pub struct Network {
    pub(super) widths: Widths,
    /// The parts of each [`Bucket`] in turn, as in the file, so that the built-in network is used where it lies.
    pub(super) memory: Cow<'static, [CacheLine]>,
}

impl Network {
    pub fn zeroed(widths: Widths) -> Self {
        let lines = BUCKETS * widths.bucket_bytes() / size_of::<CacheLine>();
        Self { widths, memory: vec![CacheLine::zeroed(); lines].into() }
    }

    pub fn widths(&self) -> Widths {
        self.widths
    }

    pub fn bucket(&self, index: usize) -> Bucket<'_> {
        let (bytes, length): (&[u8], _) = (cast_slice(&self.memory), self.widths.bucket_bytes());
        let (outputs, blocks) = bytes[index * length..][..length].split_at(size_of::<Outputs>());
        let (value, policy) = blocks.split_at(self.widths.value * size_of::<ValueBlock>());
        Bucket { outputs: from_bytes(outputs), value: cast_slice(value), policy: cast_slice(policy) }
    }

    pub fn bucket_mut(&mut self, index: usize) -> BucketMut<'_> {
        let (bytes, length): (&mut [u8], _) = (cast_slice_mut(self.memory.to_mut()), self.widths.bucket_bytes());
        let (outputs, blocks) = bytes[index * length..][..length].split_at_mut(size_of::<Outputs>());
        let (value, policy) = blocks.split_at_mut(self.widths.value * size_of::<ValueBlock>());
        BucketMut { outputs: from_bytes_mut(outputs), value: cast_slice_mut(value), policy: cast_slice_mut(policy) }
    }
}
