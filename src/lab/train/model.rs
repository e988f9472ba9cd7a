//! The network in floating point, and the way to and from its quantised form.

use std::array::from_fn;

use bytemuck::{Pod, Zeroable};
use fastrand::Rng;

use crate::eval::network::{self, *};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Block {
    pub bias: [f32; BLOCK_WIDTH],
    pub features: [[f32; BLOCK_WIDTH]; FEATURES],
    pub first: [[f32; ACTIVATIONS]; FIRST_HIDDEN],
    pub policy: [[f32; ACTIVATIONS]; STEP_SLOTS],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct ValueHead {
    pub first_bias: [f32; FIRST_HIDDEN],
    pub second: [[f32; SECOND_HIDDEN]; FIRST_HIDDEN],
    pub second_bias: [f32; SECOND_HIDDEN],
    pub output: [f32; SECOND_HIDDEN],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Head {
    pub value: ValueHead,
    pub policy_bias: [f32; STEP_SLOTS],
}

/// The weights of one bucket, or anything else with a number for each of them, such as a gradient.
#[derive(Clone)]
pub struct Weights {
    pub blocks: Vec<Block>,
    pub head: Head,
}

// Within these limits no sum of the quantised network overflows.
const MAX_FEATURE_WEIGHT: f32 = 2.5;
const MAX_FIRST_WEIGHT: f32 = 127.0 / FIRST_WEIGHT_UNIT as f32;
const MAX_POLICY_WEIGHT: f32 = 127.0 / POLICY_WEIGHT_UNIT as f32;
const MAX_HEAD_WEIGHT: f32 = 6.0;

impl Weights {
    pub fn zeroed(width: usize) -> Self {
        Self { blocks: vec![Block::zeroed(); width], head: Head::zeroed() }
    }

    pub fn numbers(&self) -> [&[f32]; 2] {
        [bytemuck::cast_slice(&self.blocks), bytemuck::cast_slice(std::slice::from_ref(&self.head))]
    }

    pub fn numbers_mut(&mut self) -> [&mut [f32]; 2] {
        [bytemuck::cast_slice_mut(&mut self.blocks), bytemuck::cast_slice_mut(std::slice::from_mut(&mut self.head))]
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.numbers_mut().into_iter().for_each(|numbers| numbers.fill(0.0));
    }

    #[inline(always)]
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
            clip(&mut block.bias, MAX_FEATURE_WEIGHT);
            clip(block.features.as_flattened_mut(), MAX_FEATURE_WEIGHT);
            clip(block.first.as_flattened_mut(), MAX_FIRST_WEIGHT);
            clip(block.policy.as_flattened_mut(), MAX_POLICY_WEIGHT);
        }
        clip(bytemuck::cast_slice_mut(std::slice::from_mut(&mut self.head.value)), MAX_HEAD_WEIGHT);
    }

    fn convert(&mut self, blocks: &mut [network::Block], head: &mut network::Head, way: Conversion) {
        for (block, twin) in self.blocks.iter_mut().zip(blocks) {
            way.all(&mut block.bias, &mut twin.bias, ACCUMULATOR_UNIT);
            way.all(block.features.as_flattened_mut(), twin.features.as_flattened_mut(), ACCUMULATOR_UNIT);
            way.all(block.policy.as_flattened_mut(), twin.policy.as_flattened_mut(), POLICY_WEIGHT_UNIT);
            for (index, weight) in block.first.as_flattened_mut().iter_mut().enumerate() {
                let (output, input) = (index / ACTIVATIONS, index % ACTIVATIONS);
                way.one(weight, &mut twin.first[input / 4][output][input % 4], FIRST_WEIGHT_UNIT);
            }
        }
        way.all(&mut self.head.policy_bias, &mut head.policy_bias, ACTIVATION_UNIT * POLICY_WEIGHT_UNIT);
        let (head, twin) = (&mut self.head.value, &mut head.value);
        way.all(&mut head.first_bias, &mut twin.first_bias, HIDDEN_UNIT);
        way.all(&mut head.second_bias, &mut twin.second_bias, HIDDEN_UNIT * HEAD_WEIGHT_UNIT);
        way.all(&mut head.output, &mut twin.output, HEAD_WEIGHT_UNIT);
        for (index, weight) in head.second.as_flattened_mut().iter_mut().enumerate() {
            let (input, output) = (index / SECOND_HIDDEN, index % SECOND_HIDDEN);
            way.one(weight, &mut twin.second[input / 2][output][input % 2], HEAD_WEIGHT_UNIT);
        }
    }
}

#[derive(Clone)]
pub struct Model {
    pub buckets: [Weights; BUCKETS],
}

impl Model {
    pub fn zeroed(width: usize) -> Self {
        Self { buckets: from_fn(|_| Weights::zeroed(width)) }
    }

    /// Its buckets are alike.
    pub fn random(width: usize, random: &mut Rng) -> Self {
        let mut head = Head::zeroed();
        (head.value.first_bias, head.value.second_bias) = ([0.2; _], [0.2; _]);
        scatter(head.value.second.as_flattened_mut(), 0.4, random);
        scatter(&mut head.value.output, 0.1, random);
        Self { buckets: from_fn(|_| Weights { blocks: Vec::new(), head }) }.widened(width, 0.25, random)
    }

    /// The blocks that it lacks are random, and count by `reach` at first.
    pub fn widened(mut self, width: usize, reach: f32, random: &mut Rng) -> Self {
        for _ in self.width()..width {
            let mut block = Block { bias: [0.3; BLOCK_WIDTH], ..Block::zeroed() };
            scatter(block.features.as_flattened_mut(), 0.12, random);
            scatter(block.first.as_flattened_mut(), reach, random);
            self.buckets.iter_mut().for_each(|weights| weights.blocks.push(block));
        }
        self
    }

    pub fn width(&self) -> usize {
        self.buckets[0].blocks.len()
    }

    /// Whether its buckets differ.
    pub fn is_split(&self) -> bool {
        self.buckets.iter().any(|weights| weights.numbers() != self.buckets[0].numbers())
    }

    pub fn of(network: &Network) -> Self {
        let mut model = Self::zeroed(network.width());
        model.convert(&mut network.clone(), Conversion::ToFloats);
        model
    }

    pub fn quantised(&self) -> Network {
        let blocks = vec![network::Block::zeroed(); BUCKETS * self.width()];
        let mut network = Network { heads: Zeroable::zeroed(), blocks };
        self.clone().convert(&mut network, Conversion::ToIntegers);
        network
    }

    fn convert(&mut self, network: &mut Network, way: Conversion) {
        let twins = network.blocks.chunks_mut(self.width()).zip(&mut network.heads);
        self.buckets.iter_mut().zip(twins).for_each(|(weights, (blocks, head))| weights.convert(blocks, head, way));
    }
}

fn scatter(weights: &mut [f32], reach: f32, random: &mut Rng) {
    weights.fill_with(|| reach * (2.0 * random.f32() - 1.0));
}

#[derive(Clone, Copy)]
enum Conversion {
    ToFloats,
    ToIntegers,
}

impl Conversion {
    /// `unit` is the integer that stands for 1.0. A weight that [`Model::clip`] has seen fits its integer.
    fn one<I: Copy + Into<i32> + TryFrom<i32>>(self, float: &mut f32, integer: &mut I, unit: i32) {
        match self {
            Self::ToFloats => *float = (*integer).into() as f32 / unit as f32,
            Self::ToIntegers => *integer = I::try_from((*float * unit as f32).round() as i32).unwrap_or(*integer),
        }
    }

    fn all<I: Copy + Into<i32> + TryFrom<i32>>(self, floats: &mut [f32], integers: &mut [I], unit: i32) {
        floats.iter_mut().zip(integers).for_each(|(float, integer)| self.one(float, integer, unit));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::{Position, Rules};
    use crate::system::cpu::Portable;

    #[test]
    fn a_network_that_is_silently_widened_says_what_it_said() {
        let mut random = Rng::with_seed(1);
        let model = Model::random(1, &mut random);
        let networks = [model.quantised(), model.widened(3, 0.0, &mut random).quantised()];
        let mut position = Position::START;
        while let Some(mv) = random.choice(position.moves(Rules::STANDARD)) {
            let values = networks.each_ref().map(|network| Accumulators::new(network).evaluate(Portable, &position));
            assert_eq!(values, [values[0]; 2], "{position}");
            position = position.after(mv);
        }
    }

    #[test]
    fn a_network_survives_the_round_trip_through_floats() {
        let network = Network::built_in();
        assert!(Model::of(&network).quantised().to_bytes() == network.to_bytes());
    }
}
