//! Examples forwards through the policy's network, and their errors backwards.

use arrayvec::ArrayVec;

use super::first_layer::{Activations, CHUNK, FirstLayer};
use super::labels::Example;
use super::model::{STEP_GAIN, Weights};
use crate::eval::network::{ACTIVATIONS, STEP_SLOTS, policy_slot};
use crate::rules::{MAX_PIECES, Position};
use crate::system::vectors::{Lanes, add_scaled};

/// Each legal step's slot and probability.
type Steps = ArrayVec<(usize, f32), { 4 * MAX_PIECES as usize }>;

/// Returns how many best moves are the favourite, and adds the slopes of the cross-entropy to `gradient`.
#[inline(always)]
pub fn run(weights: &Weights, examples: &[Example], mut gradient: Option<&mut Weights>) -> u64 {
    let (mut layer, mut steps, mut found) = (FirstLayer::new(weights.blocks.len()), Steps::new(), 0);
    let mut activations = Activations::ZERO;
    for chunk in examples.chunks(CHUNK) {
        layer.forward(weights.blocks.iter().map(|block| &block.policy), chunk);
        for (index, example) in chunk.iter().enumerate() {
            layer.activate(index, &mut activations);
            let favourite = softmax(weights, &activations, &example.position, &mut steps);
            let is_best = |slot: usize| slot % STEP_SLOTS == usize::from(example.best_slot);
            found += u64::from(is_best(favourite));
            steps.iter_mut().for_each(|(slot, error)| *error -= f32::from(is_best(*slot)));
            let Some(gradient) = &mut gradient else { continue };
            for &(slot, error) in &steps {
                gradient.outputs.policy_bias[slot] += error;
            }
            for (number, (block, gradient)) in weights.blocks.iter().zip(&mut gradient.blocks).enumerate() {
                let mut activation_error = [0.0; ACTIVATIONS];
                for &(slot, error) in &steps {
                    add_scaled(&mut gradient.steps[slot], &activations.0[number], STEP_GAIN * error);
                    add_scaled(&mut activation_error, &block.steps[slot], STEP_GAIN * error);
                }
                layer.blame(index, number, &activation_error);
            }
        }
        if let Some(gradient) = &mut gradient {
            layer.backward(gradient.blocks.iter_mut().map(|block| &mut block.policy));
        }
    }
    found
}

/// Fills `steps`, and returns the slot of the first that is likeliest.
#[inline(always)]
fn softmax(weights: &Weights, activations: &Activations, position: &Position, steps: &mut Steps) -> usize {
    steps.clear();
    position.for_each_step(|step| steps.push((policy_slot(position, step), 0.0)));
    let (mut highest, mut favourite, mut total) = (f32::MIN, 0, 0.0);
    for (slot, output) in steps.iter_mut() {
        let mut lanes = Lanes::default();
        for (block, activations) in weights.blocks.iter().zip(&activations.0) {
            lanes.add_products(activations, &block.steps[*slot]);
        }
        *output = weights.outputs.policy_bias[*slot] + STEP_GAIN * lanes.total();
        favourite = if *output > highest { *slot } else { favourite };
        highest = highest.max(*output);
    }
    for (_, weight) in steps.iter_mut() {
        *weight = (*weight - highest).max(-20.0).exp();
        total += *weight;
    }
    steps.iter_mut().for_each(|(_, weight)| *weight /= total);
    favourite
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::eval::network::{Accumulators, Network, PRIOR_UNIT, bucket, step_slot};
    use crate::lab::train::checks::{activations, assert_is_gradient, examples, game, weights};
    use crate::lab::train::model::Model;
    use crate::rules::{Color, Move, Rules};
    use crate::system::cpu::Portable;

    /// In double precision, since the differences are as small as a float's rounding.
    fn cross_entropy(weights: &Weights, example: &Example) -> f64 {
        let (Activations(inputs), position) = (activations(weights, |block| &block.policy, example), example.position);
        let output = |&step: &Move| {
            let slot = policy_slot(&position, step);
            let terms = weights.blocks.iter().flat_map(|block| block.steps[slot]).zip(inputs.as_flattened());
            let sum: f64 = terms.map(|(weight, &input)| f64::from(STEP_GAIN * weight) * f64::from(input)).sum();
            f64::from(weights.outputs.policy_bias[slot]) + sum
        };
        let steps = position.moves(Rules::STANDARD);
        let best = steps.iter().find(|&&step| step_slot(Color::Black, step) == usize::from(example.best_slot));
        steps.iter().map(output).map(f64::exp).sum::<f64>().ln() - output(best.unwrap())
    }

    #[test]
    fn the_gradient_agrees_with_finite_differences() {
        let (model, examples) = (weights(), examples());
        let mut gradient = Weights::zeroed(model.blocks.len());
        run(&model, &examples, Some(&mut gradient));
        assert_is_gradient(&gradient, model, |model| {
            examples.iter().map(|example| cross_entropy(model, example)).sum()
        });
    }

    #[test]
    fn a_tie_has_one_favourite() {
        let [example, _] = examples();
        let steps = example.position.moves(Rules::STANDARD).into_iter();
        let each_best =
            Vec::from_iter(steps.map(|step| Example { best_slot: step_slot(Color::Black, step) as u8, ..example }));
        assert_eq!((each_best.len() > 1, run(&Weights::zeroed(1), &each_best, None)), (true, 1));
    }

    #[test]
    fn the_model_computes_what_the_engine_does() {
        let network = Network::built_in();
        let (model, mut engine) = (Model::of(&network), Accumulators::new(&network));
        for example in game() {
            let position = example.position;
            let priors = engine.priors(Portable, &position, &position.moves(Rules::STANDARD));
            let (weights, mut steps) = (&model.buckets[bucket(&position)], Steps::new());
            softmax(weights, &activations(weights, |block| &block.policy, &example), &position, &mut steps);
            assert_eq!(steps.len(), priors.len());
            for (steps, priors) in steps.windows(2).zip(priors.windows(2)) {
                let gap = (priors[0] - priors[1]) as f32 / PRIOR_UNIT as f32;
                assert!(((steps[0].1 / steps[1].1).ln() - gap).abs() < 0.3, "{position}");
            }
        }
    }
}
