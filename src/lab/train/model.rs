//! The network in floating point, and the way to and from its quantised form.

use bytemuck::{Pod, Zeroable};
use fastrand::Rng;

use crate::eval::network::{self, *};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Block {
    pub bias: [f32; BLOCK_WIDTH],
    pub features: [[f32; BLOCK_WIDTH]; FEATURES],
    pub first: [[[f32; ACTIVATIONS]; FIRST_HIDDEN]; HEADS],
    pub policy: [[f32; ACTIVATIONS]; STEP_SLOTS],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Head {
    pub first_bias: [f32; FIRST_HIDDEN],
    pub second: [[f32; SECOND_HIDDEN]; FIRST_HIDDEN],
    pub second_bias: [f32; SECOND_HIDDEN],
    pub output: [f32; SECOND_HIDDEN],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Outputs {
    pub heads: [Head; HEADS],
    pub policy_bias: [f32; STEP_SLOTS],
}

/// Weights, or anything else with one number for each weight, such as a gradient.
#[derive(Clone)]
pub struct Model {
    pub layout: Layout,
    pub blocks: Vec<Block>,
    pub outputs: Outputs,
}

// Within these limits no sum of the quantised network overflows.
const MAX_FEATURE_WEIGHT: f32 = 2.5;
const MAX_FIRST_WEIGHT: f32 = 127.0 / FIRST_WEIGHT_UNIT as f32;
const MAX_POLICY_WEIGHT: f32 = 127.0 / POLICY_WEIGHT_UNIT as f32;
const MAX_HEAD_WEIGHT: f32 = 6.0;

impl Model {
    pub fn zeroed(layout: Layout) -> Self {
        Self { layout, blocks: vec![Block::zeroed(); layout.blocks()], outputs: Outputs::zeroed() }
    }

    pub fn random(layout: Layout, random: &mut Rng) -> Self {
        let mut model = Self::zeroed(Layout { width: 0, is_split: false });
        let mut scatter = |weights: &mut [f32], reach: f32| weights.fill_with(|| reach * (2.0 * random.f32() - 1.0));
        // Heads that start alike want the same features.
        let mut head = Head { first_bias: [0.2; FIRST_HIDDEN], second_bias: [0.2; SECOND_HIDDEN], ..Head::zeroed() };
        scatter(head.second.as_flattened_mut(), 0.4);
        scatter(&mut head.output, 0.1);
        model.outputs.heads = [head; HEADS];
        model.grown(layout, 0.25, random)
    }

    /// The same model in a larger layout. Blocks that it lacks are random, and count by `reach` at first.
    pub fn grown(&self, layout: Layout, reach: f32, random: &mut Rng) -> Self {
        let mut scatter = |weights: &mut [f32], reach: f32| weights.fill_with(|| reach * (2.0 * random.f32() - 1.0));
        let mut fresh_block = |_| {
            let mut block = Block { bias: [0.3; BLOCK_WIDTH], ..Block::zeroed() };
            scatter(block.features.as_flattened_mut(), 0.12);
            scatter(block.first[0].as_flattened_mut(), reach);
            Block { first: [block.first[0]; HEADS], ..block }
        };
        let fresh: Vec<Block> = (self.layout.width..layout.width).map(&mut fresh_block).collect();
        let mut model = Self { outputs: self.outputs, ..Self::zeroed(layout) };
        for head in 0..HEADS {
            model.blocks[layout.feeding(head)].copy_from_slice(&[self.feeding(head), &fresh].concat());
        }
        model
    }

    #[inline(always)]
    pub fn feeding(&self, head: usize) -> &[Block] {
        &self.blocks[self.layout.feeding(head)]
    }

    pub fn numbers(&self) -> [&[f32]; 2] {
        [bytemuck::cast_slice(&self.blocks), bytemuck::cast_slice(std::slice::from_ref(&self.outputs))]
    }

    pub fn numbers_mut(&mut self) -> [&mut [f32]; 2] {
        [bytemuck::cast_slice_mut(&mut self.blocks), bytemuck::cast_slice_mut(std::slice::from_mut(&mut self.outputs))]
    }

    /// Keeps every weight within what its integer can hold.
    #[inline(always)]
    pub fn clip(&mut self) {
        let clip =
            |weights: &mut [f32], max: f32| weights.iter_mut().for_each(|weight| *weight = weight.clamp(-max, max));
        for block in &mut self.blocks {
            clip(&mut block.bias, MAX_FEATURE_WEIGHT);
            clip(block.features.as_flattened_mut(), MAX_FEATURE_WEIGHT);
            clip(block.first.as_flattened_mut().as_flattened_mut(), MAX_FIRST_WEIGHT);
            clip(block.policy.as_flattened_mut(), MAX_POLICY_WEIGHT);
        }
        clip(bytemuck::cast_slice_mut(&mut self.outputs.heads), MAX_HEAD_WEIGHT);
    }

    pub fn of(network: &Network) -> Self {
        let mut model = Self::zeroed(network.layout);
        model.convert(&mut network.clone(), Conversion::ToFloats);
        model
    }

    pub fn quantised(&self) -> Network {
        let blocks = vec![network::Block::zeroed(); self.blocks.len()];
        let mut network = Network { layout: self.layout, blocks, outputs: Zeroable::zeroed() };
        self.clone().convert(&mut network, Conversion::ToIntegers);
        network
    }

    fn convert(&mut self, network: &mut Network, way: Conversion) {
        for (block, twin) in self.blocks.iter_mut().zip(&mut network.blocks) {
            way.all(&mut block.bias, &mut twin.bias, ACCUMULATOR_UNIT);
            way.all(block.features.as_flattened_mut(), twin.features.as_flattened_mut(), ACCUMULATOR_UNIT);
            way.all(block.policy.as_flattened_mut(), twin.policy.as_flattened_mut(), POLICY_WEIGHT_UNIT);
            for (first, twin) in block.first.iter_mut().zip(&mut twin.first) {
                for (index, weight) in first.as_flattened_mut().iter_mut().enumerate() {
                    let (output, input) = (index / ACTIVATIONS, index % ACTIVATIONS);
                    way.one(weight, &mut twin[input / 4][output][input % 4], FIRST_WEIGHT_UNIT);
                }
            }
        }
        for (head, twin) in self.outputs.heads.iter_mut().zip(&mut network.outputs.heads) {
            way.all(&mut head.first_bias, &mut twin.first_bias, HIDDEN_UNIT);
            way.all(&mut head.second_bias, &mut twin.second_bias, HIDDEN_UNIT * HEAD_WEIGHT_UNIT);
            way.all(&mut head.output, &mut twin.output, HEAD_WEIGHT_UNIT);
            for (index, weight) in head.second.as_flattened_mut().iter_mut().enumerate() {
                let (input, output) = (index / SECOND_HIDDEN, index % SECOND_HIDDEN);
                way.one(weight, &mut twin.second[input / 2][output][input % 2], HEAD_WEIGHT_UNIT);
            }
        }
        way.all(&mut self.outputs.policy_bias, &mut network.outputs.policy_bias, ACTIVATION_UNIT * POLICY_WEIGHT_UNIT);
    }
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
    fn a_network_that_is_split_and_silently_widened_says_what_it_said() {
        let mut random = Rng::with_seed(1);
        let model = Model::random(Layout { width: 1, is_split: false }, &mut random);
        let split = model.grown(Layout { width: 2, is_split: true }, 0.0, &mut random);
        let networks = [&model, &split, &split.grown(Layout { width: 3, is_split: true }, 0.0, &mut random)];
        let networks = networks.map(Model::quantised);
        let mut position = Position::START;
        while let Some(mv) = random.choice(position.moves(Rules::STANDARD)) {
            let values = networks.each_ref().map(|network| Accumulators::new(network).evaluate(Portable, &position));
            assert_eq!(values, [values[0]; 3], "{position}");
            position = position.after(mv);
        }
    }

    #[test]
    fn a_network_survives_the_round_trip_through_floats() {
        let network = Model::random(Layout { width: 2, is_split: true }, &mut Rng::with_seed(1)).quantised();
        assert!(Model::of(&network).quantised().to_bytes() == network.to_bytes());
    }
}
