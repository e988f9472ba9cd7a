//! Examples forwards through the policy's network, and their errors backwards.

use arrayvec::ArrayVec;

use super::first_layer::{CHUNK, FirstLayer};
use super::labels::Example;
use super::model::{Row, STEP_GAIN, Weights};
use super::vectors::{Lanes, add_scaled};
use crate::eval::network::{ACTIVATIONS, MAX_BLOCKS, STEP_SLOTS, policy_slot};
use crate::rules::{MAX_PIECES, Position};

/// Each legal step's slot and probability.
type Steps = ArrayVec<(usize, f32), { 4 * MAX_PIECES as usize }>;

#[repr(align(64))]
struct Activations([Row; MAX_BLOCKS]);

/// Returns how many best moves are the favourite, and adds the slopes of the cross-entropy to `gradient`.
#[inline(always)]
pub fn run(weights: &Weights, examples: &[Example], mut gradient: Option<&mut Weights>) -> u64 {
    let (mut layer, mut steps, mut found) = (FirstLayer::new(weights.policy.len()), Steps::new(), 0);
    let Activations(activations) = &mut Activations([[0.0; _]; _]);
    for chunk in examples.chunks(CHUNK) {
        layer.forward(weights.policy.iter().map(|block| &block.transformer), chunk);
        for (index, example) in chunk.iter().enumerate() {
            layer.activate(index, activations);
            let likeliest = softmax(weights, activations, &example.position, &mut steps);
            for (slot, error) in &mut steps {
                let is_best = *slot % STEP_SLOTS == usize::from(example.best_slot);
                found += u64::from(is_best & (*error == likeliest));
                *error -= f32::from(is_best);
            }
            let Some(gradient) = &mut gradient else { continue };
            for &(slot, error) in &steps {
                gradient.outputs.policy_bias[slot] += error;
            }
            for (number, (block, gradient)) in weights.policy.iter().zip(&mut gradient.policy).enumerate() {
                let mut activation_error = [0.0; ACTIVATIONS];
                for &(slot, error) in &steps {
                    add_scaled(&mut gradient.steps[slot], &activations[number], STEP_GAIN * error);
                    add_scaled(&mut activation_error, &block.steps[slot], STEP_GAIN * error);
                }
                layer.blame(index, number, &activation_error);
            }
        }
        if let Some(gradient) = &mut gradient {
            layer.backward(gradient.policy.iter_mut().map(|block| &mut block.transformer));
        }
    }
    found
}

/// Fills `steps`, and returns the highest probability.
#[inline(always)]
fn softmax(weights: &Weights, activations: &[Row], position: &Position, steps: &mut Steps) -> f32 {
    steps.clear();
    position.for_each_step(|step| steps.push((policy_slot(position, step), 0.0)));
    let (mut highest, mut total) = (f32::MIN, 0.0);
    for (slot, output) in steps.iter_mut() {
        let mut lanes = Lanes::default();
        for (block, activations) in weights.policy.iter().zip(activations) {
            lanes.add_products(activations, &block.steps[*slot]);
        }
        *output = weights.outputs.policy_bias[*slot] + STEP_GAIN * lanes.total();
        highest = highest.max(*output);
    }
    for (_, weight) in steps.iter_mut() {
        *weight = (*weight - highest).max(-20.0).exp();
        total += *weight;
    }
    steps.iter_mut().for_each(|(_, weight)| *weight /= total);
    1.0 / total
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::eval::network::{Accumulators, Network, PRIOR_UNIT, bucket};
    use crate::lab::train::checks::{assert_is_gradient, examples, game, weights};
    use crate::lab::train::model::Model;
    use crate::rules::Rules;
    use crate::system::cpu::Portable;

    fn forward(weights: &Weights, example: &Example) -> Steps {
        let (mut layer, mut steps) = (FirstLayer::new(weights.policy.len()), Steps::new());
        let mut activations = [[0.0; ACTIVATIONS]; MAX_BLOCKS];
        layer.forward(weights.policy.iter().map(|block| &block.transformer), &[*example]);
        layer.activate(0, &mut activations);
        softmax(weights, &activations, &example.position, &mut steps);
        steps
    }

    #[test]
    fn the_gradient_agrees_with_finite_differences() {
        let (model, examples) = (weights(), examples());
        let mut gradient = Weights::zeroed(model.widths());
        run(&model, &examples, Some(&mut gradient));
        assert_is_gradient(&gradient, model, |model| {
            let loss = |example: &Example| {
                let is_best = |(slot, _): &(usize, f32)| slot % STEP_SLOTS == usize::from(example.best_slot);
                -f64::from(forward(model, example).into_iter().find(is_best).unwrap().1).ln()
            };
            examples.iter().map(loss).sum()
        });
    }

    #[test]
    fn the_model_computes_what_the_engine_does() {
        let network = Network::built_in();
        let (model, mut engine) = (Model::of(&network), Accumulators::new(&network));
        for example in game() {
            let (position, mut priors) = (example.position, Vec::new());
            engine.priors(Portable, &position, &position.moves(Rules::STANDARD), |prior| priors.push(prior));
            let steps = forward(&model.buckets[bucket(&position)], &example);
            assert_eq!(steps.len(), priors.len());
            for (steps, priors) in steps.windows(2).zip(priors.windows(2)) {
                let gap = (priors[0] - priors[1]) as f32 / PRIOR_UNIT as f32;
                assert!(((steps[0].1 / steps[1].1).ln() - gap).abs() < 0.3, "{position}");
            }
        }
    }
}
