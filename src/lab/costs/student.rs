//! The cost network while it learns.

use std::collections::VecDeque;

use fastrand::Rng;

use crate::lab::adam::Step;
use crate::proof::Lesson;
use crate::proof::cost_network::{BLOCK, CostNetwork, HIDDEN, MAX_WEIGHT, Pass, WIDTH};
use crate::system::cpu::accelerated;
use crate::system::vectors::{add, add_scaled, bits, dot, positive, stop_where_clipped};

const BATCH: usize = 512;
/// It learns from so many of the latest lessons, each about so many times. That takes far less time than making them.
const MEMORY: usize = 300_000;
const REPEATS: usize = 6;
/// The rate stays so for half of the run, and then falls to zero.
const RATE: f32 = 0.002;
const WEIGHT_DECAY: f32 = 0.01;
/// Huber's loss: one blunder in a walk must not outweigh many sound ones.
const MAX_ERROR: f32 = 3.0;

pub struct Student {
    pub network: Box<CostNetwork>,
    momentum: Box<CostNetwork>,
    variance: Box<CostNetwork>,
    steps: u64,
    lessons: VecDeque<Lesson>,
    random: Rng,
}

impl Student {
    pub fn new(mut random: Rng) -> Self {
        let [mut network, momentum, variance] = [(); 3].map(|()| bytemuck::zeroed_box::<CostNetwork>());
        network.numbers_mut().fill_with(|| 0.3 * (random.f32() - 0.5));
        // The first walks follow the prior.
        network.heads.iter_mut().flat_map(|head| &mut head.output).for_each(|weight| *weight /= 10.0);
        Self { network, momentum, variance, steps: 0, lessons: VecDeque::new(), random }
    }

    /// The mean distance between the logarithms.
    pub fn error(&self, lessons: &[Lesson]) -> f32 {
        let mut sum = 0.0;
        accelerated!(for lesson in lessons {
            sum += (self.network.forward(&lesson.view).log_cost - lesson.log_cost).abs();
        });
        sum / lessons.len().max(1) as f32
    }

    /// `elapsed` is the share of the run that is over.
    pub fn learn(&mut self, fresh: Vec<Lesson>, elapsed: f32) {
        let (batches, rate) = ((REPEATS * fresh.len()).div_ceil(BATCH), RATE * (2.0 - 2.0 * elapsed).min(1.0));
        self.lessons.extend(fresh);
        self.lessons.drain(..self.lessons.len().saturating_sub(MEMORY));
        let mut gradient = bytemuck::zeroed_box::<CostNetwork>();
        accelerated!(for _ in 0..batches {
            gradient.numbers_mut().fill(0.0);
            for _ in 0..BATCH {
                backward(&self.network, &self.lessons[self.random.usize(..self.lessons.len())], &mut gradient);
            }
            self.steps += 1;
            let (weights, moments) = (self.network.numbers_mut(), [&mut self.momentum, &mut self.variance]);
            Step::new(self.steps, rate, WEIGHT_DECAY).take(
                weights,
                gradient.numbers(),
                moments.map(|it| it.numbers_mut()),
            );
            for weight in weights {
                *weight = weight.clamp(-MAX_WEIGHT, MAX_WEIGHT);
            }
        });
    }
}

/// Adds the slopes of the loss to `gradient`, but for the output's gain.
#[inline(always)]
fn backward(network: &CostNetwork, Lesson { view, log_cost: target }: &Lesson, gradient: &mut CostNetwork) {
    let Pass { first, second, log_cost } = network.forward(view);
    let error = (log_cost - target).clamp(-MAX_ERROR, MAX_ERROR);
    let (head, slopes) = (&network.heads[view.head], &mut gradient.heads[view.head]);
    add_scaled(&mut slopes.output, &second, error);
    let mut second_error = [0.0; HIDDEN];
    add_scaled(&mut second_error, &head.output, error);
    stop_where_clipped(&mut second_error, &second, f32::INFINITY);
    add(&mut slopes.bias, &second_error);
    let mut first_error = [0.0; WIDTH];
    for (block, sums) in first.as_chunks::<BLOCK>().0.iter().enumerate() {
        for unit in bits(positive(sums)) {
            add_scaled(&mut slopes.hidden[block][unit], &second_error, sums[unit]);
            first_error[BLOCK * block + unit] = dot(&head.hidden[block][unit], &second_error);
        }
    }
    for &input in &view.inputs {
        add(&mut gradient.inputs[usize::from(input)], &first_error);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::endgame::Databases;
    use crate::proof::cost_network::OUTPUT_GAIN;
    use crate::proof::{Claim, lessons};
    use crate::rules::{Color, Position};

    #[test]
    fn the_gradient_agrees_with_finite_differences() {
        const STEP: f32 = 1.0 / 64.0;
        let (mut random, mut network) = (Rng::with_seed(1), Box::new(*CostNetwork::built_in()));
        let start = [(Position::START, Claim::holds(Color::Black))];
        let view = lessons(&start, &network, &Databases::default(), &mut random).unwrap().remove(0).view;
        let (middle, mut gradient) = (network.forward(&view).log_cost, bytemuck::zeroed_box::<CostNetwork>());
        // With an error of one, the slopes are those of the output.
        backward(&network, &Lesson { view: view.clone(), log_cost: middle - 1.0 }, &mut gradient);
        let mut steep = 0;
        for (index, slope) in gradient.numbers().iter().enumerate().step_by(5) {
            let weight = network.numbers()[index];
            let [left, right] = [-STEP, STEP].map(|step| {
                network.numbers_mut()[index] = weight + step;
                (network.forward(&view).log_cost - middle) / step / OUTPUT_GAIN
            });
            network.numbers_mut()[index] = weight;
            // At the kink of a unit the two sides differ.
            let margin = 1e-3 + (left - right).abs();
            assert!((slope - left).abs() <= margin, "weight {index}: {slope} against {left}, {right}");
            steep += usize::from(slope.abs() > 1e-2);
        }
        assert!(steep > 100, "{steep}");
    }
}
