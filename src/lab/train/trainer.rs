//! One step of training: the gradient of a batch, shared among the threads.

use rayon::prelude::*;

use super::gradient::{Fit, Pass};
use super::labels::Example;
use super::model::Model;
use super::optimiser::Adam;
use crate::eval::network::{Layout, head_index};
use crate::support::threads::Threads;
use crate::system::cpu::accelerated;

/// More would each spend longer on clearing a gradient than on filling it.
const MAX_THREADS: usize = 32;

pub struct Trainer {
    /// One for each thread.
    gradients: Vec<Model>,
}

impl Trainer {
    pub fn new(layout: Layout, threads: Threads) -> Self {
        Self { gradients: vec![Model::zeroed(layout); threads.get().min(MAX_THREADS)] }
    }

    pub fn learn(&mut self, model: &mut Model, adam: &mut Adam, batch: &mut [Example], rate: f32) -> Fit {
        let shares = batch.par_chunks_mut(batch.len().div_ceil(self.gradients.len()));
        let fits: Vec<Fit> = shares
            .zip(&mut self.gradients)
            .map(|(share, gradient)| {
                // One head's weights at a time fit the cache.
                share.sort_by_key(|example| head_index(&example.position));
                run_passes(model, share, Some(gradient))
            })
            .collect();
        let (total, others) = self.gradients.split_at_mut(1);
        for other in &others[..fits.len() - 1] {
            for (sums, terms) in total[0].numbers_mut().into_iter().zip(other.numbers()) {
                sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
            }
        }
        accelerated!(adam.step(model, &total[0], rate));
        let mut fit = Fit::default();
        fits.into_iter().for_each(|share| fit += share);
        fit
    }
}

pub fn measure(model: &Model, examples: &[Example]) -> Fit {
    run_passes(model, examples, None)
}

/// Measures the fit to `examples`, and replaces `gradient`, if there is one, with theirs.
fn run_passes(model: &Model, examples: &[Example], mut gradient: Option<&mut Model>) -> Fit {
    let (mut pass, mut fit) = (Pass::new(model), Fit::default());
    gradient.iter_mut().flat_map(|gradient| gradient.numbers_mut()).for_each(|numbers| numbers.fill(0.0));
    accelerated!({
        for example in examples {
            fit += pass.forward(model, example);
            if let Some(gradient) = &mut gradient {
                pass.backward(model, example, gradient);
            }
        }
    });
    fit
}
