//! Adam.

use super::model::Weights;

const MOMENTUM_DECAY: f32 = 0.9;
const VARIANCE_DECAY: f32 = 0.998;
/// Added to each variance. It also keeps those of unused weights from becoming slow denormals.
const LEAST_VARIANCE: f32 = 1e-10;
const LEAST_MOMENTUM: f32 = 1e-20;

#[derive(Clone)]
pub struct Adam {
    pub momentum: Weights,
    pub variance: Weights,
}

impl Adam {
    pub fn new(blocks: usize) -> Self {
        Self { momentum: Weights::zeroed(blocks), variance: Weights::zeroed(blocks) }
    }

    /// Takes step number `step`, counted from 1. Each weight also loses `decay` times the rate of itself.
    #[inline(always)]
    pub fn step(&mut self, weights: &mut Weights, gradient: &Weights, step: u64, rate: f32, decay: f32) {
        let unfilled = |decay: f32| 1.0 - decay.powf(step as f32);
        let unbiased_rate = rate * unfilled(VARIANCE_DECAY).sqrt() / unfilled(MOMENTUM_DECAY);
        let moments = self.momentum.numbers_mut().into_iter().zip(self.variance.numbers_mut());
        for ((weights, slopes), (momenta, variances)) in
            weights.numbers_mut().into_iter().zip(gradient.numbers()).zip(moments)
        {
            for ((weight, slope), (momentum, variance)) in
                weights.iter_mut().zip(slopes).zip(momenta.iter_mut().zip(variances))
            {
                *momentum += (1.0 - MOMENTUM_DECAY) * (slope + LEAST_MOMENTUM - *momentum);
                *variance += (1.0 - VARIANCE_DECAY) * (slope * slope + LEAST_VARIANCE - *variance);
                *weight -= unbiased_rate * *momentum / variance.sqrt() + rate * decay * *weight;
            }
        }
    }
}
