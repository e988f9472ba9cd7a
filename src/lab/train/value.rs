//! Examples forwards through the value's network, and their errors backwards.

use super::first_layer::{Activations, CHUNK, FirstLayer};
use super::labels::{Example, VALUE_SCALE};
use super::model::{ValueHead, Weights};
use crate::eval::network::{ACTIVATIONS, FIRST_HIDDEN, MAX_BLOCKS, OUTPUT_UNIT, SECOND_HIDDEN, head, material};
use crate::rules::Position;
use crate::system::vectors::{Lanes, add, add_scaled, bits, clipped, dot, positive, stop_where_clipped};

/// The mean error of a value that has the usual doubt.
const USUAL_ERROR: f32 = 0.08;

/// Returns the sum of the squared errors, and adds the slopes of the cross-entropy and of the doubt's loss to `gradient`.
#[inline(always)]
pub fn run(weights: &Weights, examples: &[Example], mut gradient: Option<&mut Weights>) -> f64 {
    let (mut layer, mut pass, mut squares) = (FirstLayer::new(weights.blocks.len()), Pass::new(), 0.0);
    for chunk in examples.chunks(CHUNK) {
        layer.forward(weights.blocks.iter().map(|block| &block.value), chunk);
        for (index, example) in chunk.iter().enumerate() {
            layer.activate(index, &mut pass.activations);
            pass.forward(weights, &example.position);
            let value = (pass.evaluation / VALUE_SCALE).tanh();
            squares += f64::from(value - example.value).powi(2);
            if let Some(gradient) = &mut gradient {
                pass.backward(weights, value - example.value, gradient, &mut layer, index);
                pass.backward_doubt(doubt_error(pass.doubt, value, example.value), gradient);
            }
        }
        if let Some(gradient) = &mut gradient {
            layer.backward(gradient.blocks.iter_mut().map(|block| &mut block.value));
        }
    }
    squares
}

/// What the forward pass of one example leaves for the backward one.
#[repr(C)]
struct Pass {
    activations: Activations,
    first: [f32; FIRST_HIDDEN],
    second: [f32; SECOND_HIDDEN],
    /// For each block, the activations that are not zero. They are only about one in five.
    live: [u64; MAX_BLOCKS],
    head: usize,
    evaluation: f32,
    /// In doublings of the usual one.
    doubt: f32,
}

impl Pass {
    fn new() -> Self {
        let (activations, first, second) = (Activations::ZERO, [0.0; _], [0.0; _]);
        Self { activations, first, second, live: [0; _], head: 0, evaluation: 0.0, doubt: 0.0 }
    }

    /// Goes on from the activations.
    #[inline(always)]
    fn forward(&mut self, weights: &Weights, position: &Position) {
        self.head = head(position);
        let head = &weights.outputs.heads[self.head];
        let (mut first, mut doubt) = (head.first_bias, Lanes::default());
        for ((block, activations), live) in weights.blocks.iter().zip(&self.activations.0).zip(&mut self.live) {
            *live = positive(activations);
            for input in bits(*live) {
                add_scaled(&mut first, &block.first[self.head][input], activations[input]);
            }
            doubt.add_products(activations, &block.doubt[self.head]);
        }
        self.first = clipped(first, 1.0);
        let mut second = head.second_bias;
        for (weights, &input) in head.second.iter().zip(&self.first) {
            add_scaled(&mut second, weights, input);
        }
        self.second = clipped(second, 1.0);
        self.evaluation = material(position) as f32 + OUTPUT_UNIT as f32 * dot(&self.second, &head.output);
        self.doubt = weights.outputs.doubt_bias[self.head] + doubt.total();
    }

    #[inline(always)]
    fn backward(&self, weights: &Weights, error: f32, gradient: &mut Weights, layer: &mut FirstLayer, example: usize) {
        let head = self.head;
        let first_error = self.backward_head(&weights.outputs.heads[head], error, &mut gradient.outputs.heads[head]);
        for (index, (block, gradient)) in weights.blocks.iter().zip(&mut gradient.blocks).enumerate() {
            let mut activation_error = [0.0; ACTIVATIONS];
            for input in bits(self.live[index]) {
                add_scaled(&mut gradient.first[head][input], &first_error, self.activations.0[index][input]);
                activation_error[input] = dot(&block.first[head][input], &first_error);
            }
            layer.blame(example, index, &activation_error);
        }
    }

    /// Returns the error of the first hidden layer.
    #[inline(always)]
    fn backward_head(&self, head: &ValueHead, error: f32, gradient: &mut ValueHead) -> [f32; FIRST_HIDDEN] {
        let output_error = error * OUTPUT_UNIT as f32 / VALUE_SCALE;
        add_scaled(&mut gradient.output, &self.second, output_error);
        let mut second_error = [0.0; SECOND_HIDDEN];
        add_scaled(&mut second_error, &head.output, output_error);
        stop_where_clipped(&mut second_error, &self.second, 1.0);
        add(&mut gradient.second_bias, &second_error);

        let mut first_error = [0.0; FIRST_HIDDEN];
        for input in bits(positive(&self.first)) {
            add_scaled(&mut gradient.second[input], &second_error, self.first[input]);
            first_error[input] = dot(&head.second[input], &second_error);
        }
        stop_where_clipped(&mut first_error, &self.first, 1.0);
        add(&mut gradient.first_bias, &first_error);
        first_error
    }

    /// The doubt only reads the activations. To shape them would cost the value more than it gains.
    #[inline(always)]
    fn backward_doubt(&self, error: f32, gradient: &mut Weights) {
        gradient.outputs.doubt_bias[self.head] += error;
        for (gradient, activations) in gradient.blocks.iter_mut().zip(&self.activations.0) {
            add_scaled(&mut gradient.doubt[self.head], activations, error);
        }
    }
}

/// The slope of a Laplace distribution's loss, for a scale of `doublings` from the usual one.
#[inline(always)]
fn doubt_error(doublings: f32, value: f32, target: f32) -> f32 {
    // The search's margins are in evaluations, which tanh has squeezed.
    let error = (value - target).abs() / (1.0 - value * value).max(0.25) + USUAL_ERROR / 8.0;
    1.0 - (error / USUAL_ERROR * (-doublings).exp2()).min(10.0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::eval::network::{Accumulators, Network, PRIOR_UNIT, bucket};
    use crate::lab::train::checks::{activations, assert_is_gradient, examples, game, weights};
    use crate::lab::train::model::Model;
    use crate::system::cpu::Portable;

    fn forward(weights: &Weights, example: &Example) -> Pass {
        let mut pass = Pass { activations: activations(weights, |block| &block.value, example), ..Pass::new() };
        pass.forward(weights, &example.position);
        pass
    }

    #[test]
    fn the_gradient_agrees_with_finite_differences() {
        let (model, examples) = (weights(), examples());
        let mut gradient = Weights::zeroed(model.blocks.len());
        run(&model, &examples, Some(&mut gradient));
        // The doubt aims at the value's error, and moves neither that nor the activations.
        let mut passes = examples.map(|example| forward(&model, &example));
        let errors = [0, 1].map(|index| {
            let value = (passes[index].evaluation / VALUE_SCALE).tanh();
            (value - examples[index].value).abs() / (1.0 - value * value).max(0.25) / USUAL_ERROR + 1.0 / 8.0
        });
        assert_is_gradient(&gradient, model, |model| {
            let loss = |index: usize| {
                let logit = f64::from(forward(model, &examples[index]).evaluation) / f64::from(VALUE_SCALE);
                passes[index].forward(model, &examples[index].position);
                let doubt = f64::from(passes[index].doubt);
                let doubt_loss = doubt + f64::from(errors[index]) * (-doubt).exp2() / 2_f64.ln();
                logit.cosh().ln() - f64::from(examples[index].value) * logit + doubt_loss
            };
            (0..2).map(loss).sum()
        });
    }

    #[test]
    fn the_model_computes_what_the_engine_does() {
        let network = Network::built_in();
        let (model, mut engine) = (Model::of(&network), Accumulators::new(&network));
        for example in game() {
            let position = example.position;
            let pass = forward(&model.buckets[bucket(&position)], &example);
            let (evaluation, doubt) = engine.evaluate(Portable, &position);
            assert!((pass.evaluation - evaluation as f32).abs() < 12.0, "{position}");
            assert!((pass.doubt - doubt as f32 / PRIOR_UNIT as f32).abs() < 0.3, "{position}");
        }
    }
}
