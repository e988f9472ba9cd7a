//! Inference, with the first layer updated from the last position of the same bucket and side to move.

use std::array::from_fn;

use arrayvec::ArrayVec;

use super::features::*;
use super::kernels::{Activations, Changes, Kernels, Sums};
use super::sparse::WideWeights;
use super::weights::*;
use crate::rules::{MAX_MOVES, Move, Position};

/// The accumulators of one of the two networks.
struct FirstLayer {
    /// What `sums` stand for, by bucket and then by side to move.
    black_features: [[u128; 2]; BUCKETS],
    /// In the same order, and then by block.
    sums: Vec<Sums>,
    activations: Vec<Activations>,
    changes: Changes,
}

impl FirstLayer {
    fn new<'a>(width: usize, block: impl Fn(usize, usize) -> &'a Transformer) -> Self {
        let mut sums = Vec::with_capacity(2 * BUCKETS * width);
        (0..2 * BUCKETS).for_each(|view| sums.extend((0..width).map(|index| Sums(block(view / 2, index).bias))));
        let activations = vec![Activations([0; ACTIVATIONS]); width];
        Self { black_features: [[0; 2]; BUCKETS], sums, activations, changes: Changes::default() }
    }

    /// Brings it to `position`, with the `blocks` of that position's `bucket`.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    #[cfg_attr(target_family = "wasm", inline(never))]
    fn activate<'a>(
        &mut self,
        cpu: impl Kernels,
        position: &Position,
        bucket: usize,
        blocks: impl Iterator<Item = &'a Transformer>,
    ) {
        let (turn, features) = (position.turn(), black_features(position));
        let before = std::mem::replace(&mut self.black_features[bucket][turn as usize], features);
        self.changes.find(before, features, view_mask(turn));
        let sums = &mut self.sums[(2 * bucket + turn as usize) * self.activations.len()..];
        for ((block, sums), activations) in blocks.zip(sums).zip(&mut self.activations) {
            cpu.activate(block, &self.changes, sums, activations);
        }
    }
}

pub struct Accumulators<'a> {
    buckets: [Bucket<'a>; BUCKETS],
    value: FirstLayer,
    policy: FirstLayer,
    /// By bucket and then by head, made when first needed.
    wide_weights: [[Option<WideWeights>; HEADS]; BUCKETS],
}

impl<'a> Accumulators<'a> {
    pub fn new(network: &'a Network) -> Self {
        let buckets = from_fn(|index| network.bucket(index));
        Self {
            buckets,
            value: FirstLayer::new(network.blocks(), |bucket, block| &buckets[bucket].blocks[block].value),
            policy: FirstLayer::new(network.blocks(), |bucket, block| &buckets[bucket].blocks[block].policy),
            wide_weights: Default::default(),
        }
    }

    /// The value, and the doublings of the doubt about it in `PRIOR_UNIT`s.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    #[cfg_attr(target_family = "wasm", inline(never))]
    pub fn evaluate<K: Kernels>(&mut self, cpu: K, position: &Position) -> (i32, i32) {
        let (bucket, head) = (bucket(position), head(position));
        let Bucket { outputs, blocks } = self.buckets[bucket];
        self.value.activate(cpu, position, bucket, blocks.iter().map(|block| &block.value));
        let (activations, mut hidden) = (&self.value.activations, outputs.heads[head].first_bias);
        if K::MULTIPLIES_BYTES {
            for (block, activations) in blocks.iter().zip(activations) {
                cpu.add_first_layer(&block.first[head], activations, &mut hidden);
            }
        } else {
            let weights = self.wide_weights[bucket][head].get_or_insert_with(|| WideWeights::new(blocks, head));
            weights.add_first_layer(activations, &mut hidden);
        }
        let output = cpu.run_head(&outputs.heads[head], &hidden) / (HIDDEN_UNIT * HEAD_WEIGHT_UNIT / OUTPUT_UNIT);
        let doubt = cpu.linear(blocks.iter().map(|block| &block.doubt[head]), activations);
        (material(position) + output, in_prior_units(doubt, outputs.doubt_bias[head]))
    }

    /// The prior of each of `steps`.
    #[inline(always)]
    pub fn priors(&mut self, cpu: impl Kernels, position: &Position, steps: &[Move]) -> ArrayVec<i32, MAX_MOVES> {
        let (bucket, mut priors) = (bucket(position), ArrayVec::new());
        let Bucket { outputs, blocks } = self.buckets[bucket];
        self.policy.activate(cpu, position, bucket, blocks.iter().map(|block| &block.policy));
        for &step in steps {
            let slot = policy_slot(position, step);
            let sum = cpu.linear(blocks.iter().map(|block| &block.steps[slot]), &self.policy.activations);
            priors.push(in_prior_units(sum, outputs.policy_bias[slot]));
        }
        priors
    }
}

#[inline(always)]
fn in_prior_units(sum: i32, bias: i32) -> i32 {
    sum.wrapping_add(bias) / (ACTIVATION_UNIT * LINEAR_WEIGHT_UNIT / PRIOR_UNIT)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::Rules;
    use crate::system::cpu::{Portable, with_best_cpu};

    /// Weights of every size, so that each overflow and saturation is met.
    fn noise(random: &mut fastrand::Rng) -> Network {
        let mut network = Network::zeroed(3);
        random.fill(bytemuck::cast_slice_mut(network.memory.to_mut()));
        network
    }

    // These work a number at a time, and from an empty board.

    fn dot(start: i32, inputs: &[i32], weight: impl Fn(usize) -> i32) -> i32 {
        inputs.iter().enumerate().fold(start, |sum, (index, input)| sum.wrapping_add(input * weight(index)))
    }

    fn activations(block: &Transformer, position: &Position) -> [i32; ACTIVATIONS] {
        let features = black_features(position);
        let present = (0..FEATURES).filter(|feature| features >> (feature ^ view_mask(position.turn())) & 1 == 1);
        let clipped = |index: usize| {
            let sum = present.clone().fold(block.bias[index], |sum, row| sum.wrapping_add(block.features[row][index]));
            i32::from(sum.clamp(0, ACCUMULATOR_CEILING))
        };
        from_fn(|i| (clipped(i) * clipped(i + ACTIVATIONS) + 1024) / 2048)
    }

    fn value_and_doubt(network: &Network, position: &Position) -> (i32, i32) {
        let (Bucket { outputs, blocks }, index) = (network.bucket(bucket(position)), head(position));
        let head = &outputs.heads[index];
        let (mut first, mut doubt) = (head.first_bias, outputs.doubt_bias[index]);
        for block in blocks {
            let inputs = activations(&block.value, position);
            first = from_fn(|out| dot(first[out], &inputs, |i| block.first[index][i / 4][out][i % 4].into()));
            doubt = dot(doubt, &inputs, |i| block.doubt[index][i].into());
        }
        let first = first.map(|sum| sum.clamp(0, HIDDEN_UNIT));
        let second: [i32; SECOND_HIDDEN] = from_fn(|out| {
            let sum = dot(head.second_bias[out], &first, |i| head.second[i / 2][out][i % 2].into());
            (sum / HEAD_WEIGHT_UNIT).clamp(0, HIDDEN_UNIT)
        });
        let output = dot(0, &second, |i| head.output[i].into()) / (HIDDEN_UNIT * HEAD_WEIGHT_UNIT / OUTPUT_UNIT);
        (material(position) + output, doubt / 16)
    }

    fn prior(network: &Network, position: &Position, slot: usize) -> i32 {
        let Bucket { outputs, blocks } = network.bucket(bucket(position));
        let add = |sum, block: &Block| dot(sum, &activations(&block.policy, position), |i| block.steps[slot][i].into());
        blocks.iter().fold(outputs.policy_bias[slot], add) / 16
    }

    fn assert_agrees_with_the_definition(cpu: impl Kernels) {
        let mut random = fastrand::Rng::with_seed(1);
        for network in [&noise(&mut random), &Network::built_in()] {
            let mut updated = Accumulators::new(network);
            let mut position = Position::START;
            for _ in 0..300 {
                let (mv, turned) = (random.choice(position.moves(Rules::STANDARD)), position.turned());
                assert_eq!(updated.evaluate(cpu, &position), value_and_doubt(network, &turned), "{position}");
                if !position.has_capture() {
                    let steps = position.moves(Rules::STANDARD);
                    let priors = steps.iter().map(|&step| prior(network, &turned, policy_slot(&position, step)));
                    assert_eq!(updated.priors(cpu, &position, &steps)[..], Vec::from_iter(priors), "{position}");
                }
                position = mv.map_or(Position::START, |mv| position.after(mv));
            }
        }
    }

    #[test]
    fn vector_updates_equal_plain_arithmetic_on_the_turned_board() {
        assert_agrees_with_the_definition(Portable);
        with_best_cpu!(|cpu| assert_agrees_with_the_definition(cpu));
    }
}
