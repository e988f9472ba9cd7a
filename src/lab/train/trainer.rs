//! One step of training. Each bucket learns from its own examples, and through a factoriser from those of all.

use std::ops::Add;

use rayon::prelude::*;

use super::gradient::{Fit, Pass};
use super::labels::Example;
use super::model::{Model, Weights};
use super::optimiser::Adam;
use crate::eval::network::{BUCKETS, bucket};
use crate::system::cpu::accelerated;

const WEIGHT_DECAY: f32 = 0.01;

pub struct Trainer {
    pub model: Model,
    /// The batches that it has learnt from.
    pub steps: u64,
    adams: [Adam; BUCKETS],
    factoriser: Adam,
    gradients: Model,
}

impl Trainer {
    pub fn new(model: Model) -> Self {
        let (adam, gradients) = (Adam::new(model.width()), Model::zeroed(model.width()));
        Self { model, steps: 0, adams: std::array::from_fn(|_| adam.clone()), factoriser: adam, gradients }
    }

    /// All that it must remember between steps, the weights first.
    pub fn state_mut(&mut self) -> impl Iterator<Item = &mut [f32]> {
        let adams = self.adams.iter_mut().chain([&mut self.factoriser]);
        let moments = adams.flat_map(|adam| [&mut adam.momentum, &mut adam.variance]);
        self.model.buckets.iter_mut().chain(moments).flat_map(Weights::numbers_mut)
    }

    /// Unless `is_split`, buckets that are alike stay alike.
    pub fn learn(&mut self, batch: &[Example], rate: f32, is_split: bool) -> Fit {
        self.steps += 1;
        let steps = self.steps;
        let own_rate = if is_split { rate } else { 0.0 };
        let buckets = (&mut self.model.buckets[..], &mut self.gradients.buckets[..], &mut self.adams[..]);
        let learn = |(number, (weights, gradient, adam)): (usize, (&mut Weights, &mut Weights, &mut Adam))| {
            let fit = run_passes(weights, number, batch, Some(gradient));
            accelerated!(adam.step(weights, gradient, steps, own_rate, WEIGHT_DECAY));
            fit
        };
        let fits: Vec<Fit> = buckets.into_par_iter().with_max_len(1).enumerate().map(learn).collect();
        accelerated!({
            let [total, shared, others @ ..] = &mut self.gradients.buckets;
            total.add(shared);
            others.iter().for_each(|other| total.add(other));
            shared.clear();
            self.factoriser.step(shared, total, steps, rate, 0.0);
            for weights in &mut self.model.buckets {
                weights.add(shared);
                weights.clip();
            }
        });
        fits.into_iter().fold(Fit::default(), Fit::add)
    }
}
pub fn measure(model: &Model, examples: &[Example]) -> Fit {
    let fit = |(number, weights)| run_passes(weights, number, examples, None);
    model.buckets.iter().enumerate().map(fit).fold(Fit::default(), Fit::add)
}

/// Measures the fit to the examples of bucket `number`, and replaces `gradient`, if there is one, with theirs.
fn run_passes(weights: &Weights, number: usize, examples: &[Example], mut gradient: Option<&mut Weights>) -> Fit {
    let (mut pass, mut fit) = (Pass::new(weights), Fit::default());
    gradient.iter_mut().for_each(|gradient| gradient.clear());
    accelerated!({
        for example in examples {
            if bucket(&example.position) == number {
                fit += pass.forward(weights, example);
                if let Some(gradient) = &mut gradient {
                    pass.backward(weights, example, gradient);
                }
            }
        }
    });
    fit
}
