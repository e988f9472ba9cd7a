//! One step of training.

use std::fmt;
use std::ops::Add;

use rayon::prelude::*;

use super::labels::Example;
use super::model::{Model, Weights};
use super::{policy, value};
use crate::eval::network::{BUCKETS, bucket};
use crate::lab::adam::Step;
use crate::system::cpu::accelerated;

/// Without it the weights grow until many units are never active.
const WEIGHT_DECAY: f32 = 0.03;

/// How well a model did, summed over examples.
#[derive(Clone, Copy, Default, derive_more::Add, derive_more::AddAssign)]
pub struct Fit {
    examples: u64,
    squared_error: f64,
    best_moves: u64,
}

impl fmt::Display for Fit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.examples == 0 {
            return f.write_str("no positions");
        }
        let [error, best] = [self.squared_error, 100.0 * self.best_moves as f64].map(|sum| sum / self.examples as f64);
        write!(f, "error {error:.5}, best move {best:.1}%")
    }
}

pub struct Trainer {
    pub model: Model,
    /// The batches that it has learnt from.
    pub steps: u64,
    /// For each bucket, Adam's momenta and variances.
    moments: [[Weights; 2]; BUCKETS],
    gradients: Model,
}

impl Trainer {
    pub fn new(model: Model) -> Self {
        let moments = std::array::from_fn(|_| [(); 2].map(|()| Weights::zeroed(model.blocks())));
        Self { steps: 0, moments, gradients: Model::zeroed(model.blocks()), model }
    }

    /// All that it must remember between steps, the weights first.
    pub fn state_mut(&mut self) -> impl Iterator<Item = &mut [f32]> {
        self.model.buckets.iter_mut().chain(self.moments.as_flattened_mut()).flat_map(Weights::numbers_mut)
    }

    /// Unless `is_split`, each bucket learns from the examples of all, so buckets that are alike stay alike.
    pub fn learn(&mut self, batch: &[Example], rate: f32, is_split: bool) -> Fit {
        let buckets = (&self.model.buckets[..], &mut self.gradients.buckets[..], by_bucket(batch));
        let run = |(weights, gradient, examples): (_, &mut Weights, Vec<_>)| {
            gradient.clear();
            run(weights, &examples, Some(gradient))
        };
        let fits: Vec<Fit> = buckets.into_par_iter().with_max_len(1).map(run).collect();
        if !is_split {
            let [total, others @ ..] = &mut self.gradients.buckets;
            others.iter().for_each(|other| total.add(other));
        }
        self.steps += 1;
        let step = Step::new(self.steps, rate, WEIGHT_DECAY);
        let buckets = (&mut self.model.buckets[..], &mut self.moments[..]);
        buckets.into_par_iter().enumerate().for_each(|(index, (weights, [momentum, variance]))| {
            accelerated!({
                let gradient = &self.gradients.buckets[if is_split { index } else { 0 }];
                let moments = momentum.numbers_mut().into_iter().zip(variance.numbers_mut());
                let parts = weights.numbers_mut().into_iter().zip(gradient.numbers());
                for ((numbers, slopes), moments) in parts.zip(moments) {
                    step.take(numbers, slopes, moments.into());
                }
                weights.clip();
            })
        });
        fits.into_iter().fold(Fit::default(), Fit::add)
    }
}

pub fn measure(model: &Model, examples: &[Example]) -> Fit {
    let fit = |(weights, examples): (_, Vec<_>)| run(weights, &examples, None);
    model.buckets.iter().zip(by_bucket(examples)).map(fit).fold(Fit::default(), Fit::add)
}

fn by_bucket(examples: &[Example]) -> [Vec<Example>; BUCKETS] {
    let mut buckets = [const { Vec::new() }; BUCKETS];
    examples.iter().for_each(|example| buckets[bucket(&example.position)].push(*example));
    buckets
}

fn run(weights: &Weights, examples: &[Example], mut gradient: Option<&mut Weights>) -> Fit {
    Fit {
        examples: examples.len() as u64,
        squared_error: accelerated!(value::run(weights, examples, gradient.as_deref_mut())),
        best_moves: accelerated!(policy::run(weights, examples, gradient)),
    }
}
