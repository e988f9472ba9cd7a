//! Inference, with the first layer updated from the last position of the same bucket and side to move.

use super::features::*;
use super::kernels::{Activations, Changes, Kernels, Sums};
use super::sparse::WideWeights;
use super::weights::*;
use crate::rules::Position;

pub struct Accumulators<'a> {
    network: &'a Network,
    /// What `sums` stand for, by bucket and then by side to move.
    black_features: [[u128; 2]; BUCKETS],
    /// In the same order, and then by block.
    sums: Vec<Sums>,
    activations: Vec<Activations>,
    /// The position that `activations` belong to, and the weights of its bucket.
    activated: Option<Position>,
    bucket: usize,
    blocks: &'a [Block],
    /// By bucket, made when first needed.
    wide_weights: [Option<WideWeights>; BUCKETS],
}

impl<'a> Accumulators<'a> {
    pub fn new(network: &'a Network) -> Self {
        let mut sums = Vec::with_capacity(2 * network.blocks.len());
        (0..2 * BUCKETS).for_each(|view| sums.extend(network.blocks_of(view / 2).iter().map(|block| Sums(block.bias))));
        Self {
            network,
            black_features: [[0; 2]; BUCKETS],
            sums,
            activations: vec![Activations([0; ACTIVATIONS]); network.width()],
            activated: None,
            bucket: 0,
            blocks: &[],
            wide_weights: Default::default(),
        }
    }

    /// Brings the first layer to `position`.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    #[cfg_attr(target_family = "wasm", inline(never))]
    pub fn activate(&mut self, cpu: impl Kernels, position: &Position) {
        if self.activated.replace(*position) == Some(*position) {
            return;
        }
        let (bucket, turn, features) = (bucket(position), position.turn(), black_features(position));
        (self.bucket, self.blocks) = (bucket, self.network.blocks_of(bucket));
        let before = std::mem::replace(&mut self.black_features[bucket][turn as usize], features);
        let changes = Changes::new(before, features, view_mask(turn));
        let sums = &mut self.sums[(2 * bucket + turn as usize) * self.blocks.len()..];
        for ((block, sums), activations) in self.blocks.iter().zip(sums).zip(&mut self.activations) {
            cpu.activate(block, &changes, sums, activations);
        }
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    #[cfg_attr(target_family = "wasm", inline(never))]
    pub fn evaluate<K: Kernels>(&mut self, cpu: K, position: &Position) -> i32 {
        self.activate(cpu, position);
        let head = &self.network.heads[self.bucket].value;
        let mut hidden = head.first_bias;
        if K::MULTIPLIES_BYTES {
            for (block, activations) in self.blocks.iter().zip(&self.activations) {
                cpu.add_first_layer(&block.first, activations, &mut hidden);
            }
        } else {
            let weights = self.wide_weights[self.bucket].get_or_insert_with(|| WideWeights::new(self.blocks));
            weights.add_first_layer(&self.activations, &mut hidden);
        }
        material(position) + cpu.run_head(head, &hidden) / (HIDDEN_UNIT * HEAD_WEIGHT_UNIT / OUTPUT_UNIT)
    }

    /// The policy output `slot` for the position that was activated last.
    #[inline(always)]
    pub fn prior(&self, cpu: impl Kernels, slot: usize) -> i32 {
        let sum = cpu.policy(self.blocks, &self.activations, slot);
        let bias = self.network.heads[self.bucket].policy_bias[slot];
        sum.wrapping_add(bias) / (ACTIVATION_UNIT * POLICY_WEIGHT_UNIT / PRIOR_UNIT)
    }
}

#[cfg(test)]
mod tests {
    use std::array::from_fn;

    use bytemuck::Zeroable;

    use super::*;
    use crate::rules::Rules;
    use crate::system::cpu::{Portable, with_best_cpu};

    /// Weights of every size, so that each overflow and saturation is met.
    fn noise(random: &mut fastrand::Rng) -> Network {
        let mut network = Network { heads: Zeroable::zeroed(), blocks: vec![Block::zeroed(); 2 * BUCKETS] };
        random.fill(bytemuck::cast_slice_mut(&mut network.blocks));
        random.fill(bytemuck::bytes_of_mut(&mut network.heads));
        network
    }

    /// The value and one prior, a number at a time and from an empty board.
    fn by_definition(network: &Network, position: &Position, slot: usize) -> (i32, i32) {
        fn dot(start: i32, inputs: &[i32], weight: impl Fn(usize) -> i32) -> i32 {
            inputs.iter().enumerate().fold(start, |sum, (index, input)| sum.wrapping_add(input * weight(index)))
        }
        let (bucket, features) = (bucket(position), black_features(position));
        let Head { value: head, policy_bias } = &network.heads[bucket];
        let (mut first, mut prior) = (head.first_bias, policy_bias[slot]);
        for block in network.blocks_of(bucket) {
            let present = (0..FEATURES).filter(|feature| features >> (feature ^ view_mask(position.turn())) & 1 == 1);
            let clipped = |index: usize| {
                let sum =
                    present.clone().fold(block.bias[index], |sum, row| sum.wrapping_add(block.features[row][index]));
                i32::from(sum.clamp(0, ACCUMULATOR_CEILING))
            };
            let inputs =
                Vec::from_iter((0..ACTIVATIONS).map(|i| (clipped(i) * clipped(i + ACTIVATIONS) + 1024) / 2048));
            first = from_fn(|out| dot(first[out], &inputs, |i| block.first[i / 4][out][i % 4].into()));
            prior = dot(prior, &inputs, |i| block.policy[slot][i].into());
        }
        let first = first.map(|sum| sum.clamp(0, HIDDEN_UNIT));
        let second: [i32; SECOND_HIDDEN] = from_fn(|out| {
            let sum = dot(head.second_bias[out], &first, |i| head.second[i / 2][out][i % 2].into());
            (sum / HEAD_WEIGHT_UNIT).clamp(0, HIDDEN_UNIT)
        });
        let output = dot(0, &second, |i| head.output[i].into()) / (HIDDEN_UNIT * HEAD_WEIGHT_UNIT / OUTPUT_UNIT);
        (material(position) + output, prior / (ACTIVATION_UNIT * POLICY_WEIGHT_UNIT / PRIOR_UNIT))
    }

    fn assert_agrees_with_the_definition(cpu: impl Kernels) {
        let mut random = fastrand::Rng::with_seed(1);
        for network in [&noise(&mut random), &Network::built_in()] {
            let mut updated = Accumulators::new(network);
            let mut position = Position::START;
            for _ in 0..300 {
                position =
                    random.choice(position.moves(Rules::STANDARD)).map_or(Position::START, |mv| position.after(mv));
                let slot = random.usize(..STEP_SLOTS);
                let found = (updated.evaluate(cpu, &position), updated.prior(cpu, slot));
                assert_eq!(found, by_definition(network, &position.turned(), slot), "{position}");
            }
        }
    }

    #[test]
    fn vector_updates_equal_plain_arithmetic_on_the_turned_board() {
        assert_agrees_with_the_definition(Portable);
        with_best_cpu!(|cpu| assert_agrees_with_the_definition(cpu));
    }
}
