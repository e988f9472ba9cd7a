//! One example forwards through the model, and its error backwards.

use arrayvec::ArrayVec;

use super::labels::{Example, VALUE_SCALE};
use super::model::{Block, ValueHead, Weights};
use super::vectors::{Lanes, add_scaled, clipped, dot, stop_where_clipped};
use crate::eval::network::{
    ACCUMULATOR_CEILING, ACCUMULATOR_UNIT, ACTIVATIONS, BLOCK_WIDTH, DOUBT_SLOT, FIRST_HIDDEN, OUTPUT_UNIT,
    SECOND_HIDDEN, black_features, material, step_slot,
};
use crate::rules::{Color, MAX_PIECES, Position};

/// How much the choice of move counts beside the value, in the layer that they share.
const POLICY_SHARE: f32 = 0.04;
const DOUBT_SHARE: f32 = 0.01;
/// The mean error of a value that has the usual doubt.
const USUAL_ERROR: f32 = 0.08;
const CEILING: f32 = ACCUMULATOR_CEILING as f32 / ACCUMULATOR_UNIT as f32;
const MAX_STEPS: usize = 4 * MAX_PIECES as usize;

/// How well a model did, summed over examples.
#[derive(Clone, Copy, Default, derive_more::Add, derive_more::AddAssign)]
pub struct Fit {
    examples: f64,
    squared_error: f64,
    best_moves: f64,
}

impl std::fmt::Display for Fit {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if self.examples == 0.0 {
            return f.write_str("no positions");
        }
        let (error, best) = (self.squared_error / self.examples, 100.0 * self.best_moves / self.examples);
        write!(f, "error {error:.5}, best move {best:.1}%")
    }
}

#[derive(Clone, Copy)]
#[repr(align(64))]
struct BlockState {
    /// Clipped, in the two halves that are multiplied.
    sums: [[f32; ACTIVATIONS]; 2],
    activations: [f32; ACTIVATIONS],
}

/// What the forward pass leaves for the backward one.
pub struct Pass {
    features: ArrayVec<usize, { 2 * MAX_PIECES as usize }>,
    blocks: Vec<BlockState>,
    first: [f32; FIRST_HIDDEN],
    second: [f32; SECOND_HIDDEN],
    /// Each legal step's slot and probability.
    steps: ArrayVec<(usize, f32), MAX_STEPS>,
    evaluation: f32,
    value_error: f32,
    doubt_error: f32,
}

impl Pass {
    pub fn new(model: &Weights) -> Self {
        let block = BlockState { sums: [[0.0; ACTIVATIONS]; 2], activations: [0.0; ACTIVATIONS] };
        Self {
            features: ArrayVec::new(),
            blocks: vec![block; model.blocks.len()],
            first: [0.0; FIRST_HIDDEN],
            second: [0.0; SECOND_HIDDEN],
            steps: ArrayVec::new(),
            evaluation: 0.0,
            value_error: 0.0,
            doubt_error: 0.0,
        }
    }

    #[inline(always)]
    pub fn forward(&mut self, model: &Weights, example: &Example) -> Fit {
        self.evaluate(model, &example.position);
        self.weigh_steps(model, &example.position);
        let value = (self.evaluation / VALUE_SCALE).tanh();
        self.value_error = value - example.value;
        self.doubt_error = doubt_error(self.linear_output(model, DOUBT_SLOT), value, example.value);
        let favourite = self.steps.iter().max_by(|a, b| a.1.total_cmp(&b.1));
        Fit {
            examples: 1.0,
            squared_error: f64::from(self.value_error * self.value_error),
            best_moves: f64::from(favourite.is_some_and(|&(slot, _)| slot == usize::from(example.best_slot))),
        }
    }

    #[inline(always)]
    fn evaluate(&mut self, model: &Weights, position: &Position) {
        let features = black_features(position);
        self.features.clear();
        self.features.extend(bits(features as u64));
        self.features.extend(bits((features >> 64) as u64).map(|bit| bit + 64));
        let head = &model.head.value;

        for (block, state) in model.blocks.iter().zip(&mut self.blocks) {
            state.activate(block, &self.features);
        }
        let mut first = head.first_bias;
        for (output, sum) in first.iter_mut().enumerate() {
            *sum += self.weigh_activations(model, |block| &block.first[output]);
        }
        self.first = clipped(first, 1.0);
        let mut second = head.second_bias;
        for (weights, &input) in head.second.iter().zip(&self.first) {
            add_scaled(&mut second, weights, input);
        }
        self.second = clipped(second, 1.0);
        self.evaluation = material(position) as f32 + OUTPUT_UNIT as f32 * dot(&self.second, &head.output);
    }

    /// A softmax over the legal steps.
    #[inline(always)]
    fn weigh_steps(&mut self, model: &Weights, position: &Position) {
        self.steps.clear();
        position.for_each_step(|step| self.steps.push((step_slot(Color::Black, step), 0.0)));
        let mut highest = f32::MIN;
        for index in 0..self.steps.len() {
            self.steps[index].1 = self.linear_output(model, self.steps[index].0);
            highest = highest.max(self.steps[index].1);
        }
        self.steps.iter_mut().for_each(|(_, weight)| *weight = (*weight - highest).max(-20.0).exp());
        let total: f32 = self.steps.iter().map(|(_, weight)| weight).sum();
        self.steps.iter_mut().for_each(|(_, weight)| *weight /= total);
    }

    #[inline(always)]
    fn linear_output(&self, model: &Weights, slot: usize) -> f32 {
        model.head.policy_bias[slot] + self.weigh_activations(model, |block| &block.policy[slot])
    }

    /// The dot product of all activations with one row of each block.
    #[inline(always)]
    fn weigh_activations(&self, model: &Weights, row: impl Fn(&Block) -> &[f32; ACTIVATIONS]) -> f32 {
        let mut lanes = Lanes::default();
        for (block, state) in model.blocks.iter().zip(&self.blocks) {
            lanes.add_products(&state.activations, row(block));
        }
        lanes.total()
    }

    /// Adds to `gradient` that of the cross-entropies of the example that went forward last.
    #[inline(always)]
    pub fn backward(&self, model: &Weights, example: &Example, gradient: &mut Weights) {
        let first_error = self.backward_head(&model.head.value, &mut gradient.head.value);
        let step_error = |&(slot, probability): &(usize, f32)| {
            (slot, POLICY_SHARE * (probability - f32::from(slot == usize::from(example.best_slot))))
        };
        let mut linear_errors: ArrayVec<_, { MAX_STEPS + 1 }> = self.steps.iter().map(step_error).collect();
        linear_errors.push((DOUBT_SLOT, DOUBT_SHARE * self.doubt_error));
        for &(slot, error) in &linear_errors {
            gradient.head.policy_bias[slot] += error;
        }
        let erring_outputs = first_error.iter().rev().fold(0, |set, &error| set << 1 | u64::from(error != 0.0));
        for ((block, state), gradient) in model.blocks.iter().zip(&self.blocks).zip(&mut gradient.blocks) {
            let mut activation_error = [0.0; ACTIVATIONS];
            for &(slot, error) in &linear_errors {
                add_scaled(&mut gradient.policy[slot], &state.activations, error);
                add_scaled(&mut activation_error, &block.policy[slot], error);
            }
            for output in bits(erring_outputs) {
                add_scaled(&mut gradient.first[output], &state.activations, first_error[output]);
                add_scaled(&mut activation_error, &block.first[output], first_error[output]);
            }
            state.backward(&activation_error, &self.features, gradient);
        }
    }

    /// Returns the error of the first hidden layer.
    #[inline(always)]
    fn backward_head(&self, head: &ValueHead, gradient: &mut ValueHead) -> [f32; FIRST_HIDDEN] {
        let output_error = self.value_error * OUTPUT_UNIT as f32 / VALUE_SCALE;
        add_scaled(&mut gradient.output, &self.second, output_error);
        let mut second_error = [0.0; SECOND_HIDDEN];
        add_scaled(&mut second_error, &head.output, output_error);
        stop_where_clipped(&mut second_error, &self.second, 1.0);
        add_scaled(&mut gradient.second_bias, &second_error, 1.0);

        let mut first_error = [0.0; FIRST_HIDDEN];
        for (input, error) in first_error.iter_mut().enumerate() {
            add_scaled(&mut gradient.second[input], &second_error, self.first[input]);
            *error = dot(&head.second[input], &second_error);
        }
        stop_where_clipped(&mut first_error, &self.first, 1.0);
        add_scaled(&mut gradient.first_bias, &first_error, 1.0);
        first_error
    }
}

/// The slope of a Laplace distribution's loss, for a scale of `doublings` from the usual one.
#[inline(always)]
fn doubt_error(doublings: f32, value: f32, target: f32) -> f32 {
    // The search's margins are in evaluations, which tanh has squeezed.
    let error = (value - target).abs() / (1.0 - value * value).max(0.25) + USUAL_ERROR / 8.0;
    1.0 - (error / USUAL_ERROR * (-doublings).exp2()).min(10.0)
}

// A block is taken half at a time, because half of it fits the vector registers.
impl BlockState {
    #[inline(always)]
    fn activate(&mut self, block: &Block, features: &[usize]) {
        for side in 0..2 {
            let mut sums = halves(&block.bias)[side];
            for &feature in features {
                add_scaled(&mut sums, &halves(&block.features[feature])[side], 1.0);
            }
            self.sums[side] = clipped(sums, CEILING);
        }
        for index in 0..ACTIVATIONS {
            self.activations[index] = self.sums[0][index] * self.sums[1][index];
        }
    }

    #[inline(always)]
    fn backward(&self, activation_error: &[f32; ACTIVATIONS], features: &[usize], gradient: &mut Block) {
        for side in 0..2 {
            let mut error = *activation_error;
            error.iter_mut().zip(&self.sums[1 - side]).for_each(|(error, other)| *error *= other);
            stop_where_clipped(&mut error, &self.sums[side], CEILING);
            add_scaled(&mut halves_mut(&mut gradient.bias)[side], &error, 1.0);
            for &feature in features {
                add_scaled(&mut halves_mut(&mut gradient.features[feature])[side], &error, 1.0);
            }
        }
    }
}

#[inline(always)]
fn halves(row: &[f32; BLOCK_WIDTH]) -> &[[f32; ACTIVATIONS]] {
    row.as_chunks().0
}

#[inline(always)]
fn halves_mut(row: &mut [f32; BLOCK_WIDTH]) -> &mut [[f32; ACTIVATIONS]] {
    row.as_chunks_mut().0
}

#[inline(always)]
fn bits(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize % 64)?;
        set &= set - 1;
        Some(lowest)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::eval::network::{Accumulators, Network, PRIOR_UNIT, bucket};
    use crate::lab::train::model::Model;
    use crate::rules::Rules;
    use crate::system::cpu::Portable;

    /// The loss whose gradient `backward` claims to give. The doubt aims at `value_error`, and does not move it.
    fn loss(pass: &mut Pass, model: &Weights, example: &Example, value_error: f64) -> f64 {
        pass.forward(model, example);
        let logit = f64::from(pass.evaluation) / f64::from(VALUE_SCALE);
        let best = pass.steps.iter().find(|(slot, _)| *slot == usize::from(example.best_slot)).unwrap().1;
        let doublings = f64::from(pass.linear_output(model, DOUBT_SLOT));
        let doubt = doublings + value_error / f64::from(USUAL_ERROR) * (-doublings).exp2() / 2_f64.ln();
        logit.cosh().ln() - f64::from(example.value) * logit - f64::from(POLICY_SHARE) * f64::from(best).ln()
            + f64::from(DOUBT_SHARE) * doubt
    }

    #[test]
    fn the_gradient_agrees_with_finite_differences() {
        const STEP: f32 = 1.0 / 256.0;
        let mut random = fastrand::Rng::with_seed(1);
        let [mut model, ..] = Model::random(2, &mut random).buckets;
        model.blocks.iter_mut().for_each(|block| block.policy.as_flattened_mut().fill_with(|| random.f32() - 0.5));
        let position: Position = "B:W18,23,K26,30,31:B1,3,K20,11,12".parse().unwrap();
        let best_slot = step_slot(Color::Black, position.moves(Rules::STANDARD)[1]) as u8;
        let example = Example { position, value: 0.4, best_slot };
        let (mut pass, mut gradient) = (Pass::new(&model), Weights::zeroed(2));
        pass.forward(&model, &example);
        pass.backward(&model, &example, &mut gradient);
        let value = example.value + pass.value_error;
        let value_error = f64::from(pass.value_error.abs() / (1.0 - value * value) + USUAL_ERROR / 8.0);
        let middle = loss(&mut pass, &model, &example, value_error);

        let mut steep = 0;
        for (part, slopes) in gradient.numbers().into_iter().enumerate() {
            for (index, &slope) in slopes.iter().enumerate().filter(|&(index, &slope)| slope != 0.0 || index % 7 == 0) {
                let weight = model.numbers()[part][index];
                let [left, right] = [-STEP, STEP].map(|step| {
                    model.numbers_mut()[part][index] = weight + step;
                    ((loss(&mut pass, &model, &example, value_error) - middle) / f64::from(step)) as f32
                });
                model.numbers_mut()[part][index] = weight;
                // At the kink of a clipped unit the two sides differ, and the slope is that of one.
                let between = left.min(right) - 1e-5..left.max(right) + 1e-5;
                assert!(between.contains(&slope), "weight {index} of part {part}: {slope} against {left}, {right}");
                steep += usize::from(slope.abs() > 1e-3);
            }
        }
        assert!(steep > 1000, "{steep}");
    }

    #[test]
    fn the_model_computes_what_the_engine_does() {
        let network = Network::built_in();
        let (model, mut engine) = (Model::of(&network), Accumulators::new(&network));
        let (mut pass, mut position, mut random) =
            (Pass::new(&model.buckets[0]), Position::START, fastrand::Rng::with_seed(2));
        while let Some(mv) = random.choice(position.moves(Rules::STANDARD)).filter(|_| position.occupied().count() > 4)
        {
            let weights = &model.buckets[bucket(&position)];
            pass.evaluate(weights, &position.with_black_to_move());
            pass.weigh_steps(weights, &position.with_black_to_move());
            assert!((pass.evaluation - engine.evaluate(Portable, &position) as f32).abs() < 12.0, "{position}");
            for pair in pass.steps.windows(2) {
                let gap = (engine.prior(Portable, pair[0].0) - engine.prior(Portable, pair[1].0)) as f32;
                assert!(((pair[0].1 / pair[1].1).ln() - gap / PRIOR_UNIT as f32).abs() < 0.3, "{position}");
            }
            position = position.after(mv);
        }
    }
}
