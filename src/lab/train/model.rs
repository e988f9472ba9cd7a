//! The network in floating point.

use std::array::from_fn;
use std::slice;

use bytemuck::{Pod, Zeroable, cast_slice, zeroed_box, zeroed_vec};
use fastrand::Rng;

use crate::eval::network::*;

/// A number for each activation of a block, or for each accumulator of one of its halves.
pub type Row = [f32; ACTIVATIONS];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Half {
    pub bias: Row,
    pub features: [Row; FEATURES],
}

pub type Transformer = [Half; 2];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Block {
    pub value: Transformer,
    pub first: [[[f32; FIRST_HIDDEN]; ACTIVATIONS]; HEADS],
    pub doubt: [Row; HEADS],
    pub policy: Transformer,
    pub steps: [Row; POLICY_SLOTS],
}

/// What `Block::steps` are multiplied by. They must grow larger than the other weights, and so they learn faster.
pub const STEP_GAIN: f32 = 4.0;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct ValueHead {
    pub first_bias: [f32; FIRST_HIDDEN],
    pub second: [[f32; SECOND_HIDDEN]; FIRST_HIDDEN],
    pub second_bias: [f32; SECOND_HIDDEN],
    pub output: [f32; SECOND_HIDDEN],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Outputs {
    pub heads: [ValueHead; HEADS],
    pub policy_bias: [f32; POLICY_SLOTS],
    pub doubt_bias: [f32; HEADS],
    padding: [f32; 16 - HEADS],
}

/// The weights of one bucket, or anything else with a number for each of them, such as a gradient.
#[derive(Clone)]
pub struct Weights {
    pub blocks: Vec<Block>,
    pub outputs: Box<Outputs>,
}

// Within these limits no sum of the quantised network overflows.
const MAX_FEATURE_WEIGHT: f32 = 2.5;
const MAX_FIRST_WEIGHT: f32 = 127.0 / FIRST_WEIGHT_UNIT as f32;
const MAX_LINEAR_WEIGHT: f32 = 127.0 / LINEAR_WEIGHT_UNIT as f32;
const MAX_HEAD_WEIGHT: f32 = 6.0;

impl Weights {
    pub fn zeroed(blocks: usize) -> Self {
        Self { blocks: zeroed_vec(blocks), outputs: zeroed_box() }
    }

    pub fn numbers(&self) -> [&[f32]; 2] {
        [cast_slice(&self.blocks), cast_slice(slice::from_ref(&*self.outputs))]
    }

    pub fn numbers_mut(&mut self) -> [&mut [f32]; 2] {
        [floats(&mut self.blocks), floats(slice::from_mut(&mut *self.outputs))]
    }

    pub fn clear(&mut self) {
        self.numbers_mut().into_iter().for_each(|numbers| numbers.fill(0.0));
    }

    pub fn add(&mut self, other: &Self) {
        for (sums, terms) in self.numbers_mut().into_iter().zip(other.numbers()) {
            sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
        }
    }

    /// Keeps every weight within what its integer can hold.
    #[inline(always)]
    pub fn clip(&mut self) {
        let clip =
            |weights: &mut [f32], max: f32| weights.iter_mut().for_each(|weight| *weight = weight.clamp(-max, max));
        for block in &mut self.blocks {
            clip(floats(&mut block.value), MAX_FEATURE_WEIGHT);
            clip(floats(&mut block.first), MAX_FIRST_WEIGHT);
            clip(floats(&mut block.doubt), MAX_LINEAR_WEIGHT);
            clip(floats(&mut block.policy), MAX_FEATURE_WEIGHT);
            clip(floats(&mut block.steps), MAX_LINEAR_WEIGHT / STEP_GAIN);
        }
        clip(floats(&mut self.outputs.heads), MAX_HEAD_WEIGHT);
    }
}

#[derive(Clone)]
pub struct Model {
    pub buckets: [Weights; BUCKETS],
}

impl Model {
    pub fn zeroed(blocks: usize) -> Self {
        Self { buckets: from_fn(|_| Weights::zeroed(blocks)) }
    }

    /// Its buckets are alike.
    pub fn random(blocks: usize, random: &mut Rng) -> Self {
        let mut head = ValueHead { first_bias: [0.2; _], second_bias: [0.2; _], ..Zeroable::zeroed() };
        scatter(floats(&mut head.second), 0.4, random);
        scatter(&mut head.output, 0.1, random);
        let mut model = Self::zeroed(0);
        model.buckets.iter_mut().for_each(|weights| weights.outputs.heads = [head; HEADS]);
        model.widened(blocks, 0.25, random)
    }

    /// The blocks that it lacks are random. At first they count by `reach` for the value, and not at all for the policy.
    pub fn widened(mut self, blocks: usize, reach: f32, random: &mut Rng) -> Self {
        let mut added: Vec<Block> = zeroed_vec(blocks.saturating_sub(self.blocks()));
        for block in &mut added {
            scatter_transformer(&mut block.value, random);
            scatter(floats(&mut block.first[0]), reach, random);
            block.first = [block.first[0]; HEADS];
            scatter_transformer(&mut block.policy, random);
        }
        self.buckets.iter_mut().for_each(|weights| weights.blocks.extend(&added));
        self
    }

    /// Those of one bucket.
    pub fn blocks(&self) -> usize {
        self.buckets[0].blocks.len()
    }

    /// Whether its buckets differ.
    pub fn is_split(&self) -> bool {
        self.buckets.iter().any(|weights| weights.numbers() != self.buckets[0].numbers())
    }
}

fn floats<T: Pod>(items: &mut [T]) -> &mut [f32] {
    bytemuck::cast_slice_mut(items)
}

fn scatter_transformer(halves: &mut Transformer, random: &mut Rng) {
    for half in halves {
        half.bias = [0.3; _];
        scatter(floats(&mut half.features), 0.12, random);
    }
}

fn scatter(weights: &mut [f32], reach: f32, random: &mut Rng) {
    weights.fill_with(|| reach * (2.0 * random.f32() - 1.0));
}
