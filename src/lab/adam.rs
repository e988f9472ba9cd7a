//! The Adam optimiser.

const MOMENTUM_DECAY: f32 = 0.9;
const VARIANCE_DECAY: f32 = 0.998;
/// Added to each variance. It also keeps those of unused weights from becoming slow denormals.
const LEAST_VARIANCE: f32 = 1e-10;
const LEAST_MOMENTUM: f32 = 1e-20;

#[derive(Clone, Copy)]
pub struct Step {
    unbiased_rate: f32,
    shrinkage: f32,
}

impl Step {
    /// `number` counts from 1. Each weight also loses `decay` times the rate of itself.
    pub fn new(number: u64, rate: f32, decay: f32) -> Self {
        let unfilled = |decay: f32| 1.0 - decay.powf(number as f32);
        Self {
            unbiased_rate: rate * unfilled(VARIANCE_DECAY).sqrt() / unfilled(MOMENTUM_DECAY),
            shrinkage: rate * decay,
        }
    }

    #[inline(always)]
    pub fn take(self, weights: &mut [f32], slopes: &[f32], [momenta, variances]: [&mut [f32]; 2]) {
        for ((weight, slope), (momentum, variance)) in
            weights.iter_mut().zip(slopes).zip(momenta.iter_mut().zip(variances))
        {
            *momentum += (1.0 - MOMENTUM_DECAY) * (slope + LEAST_MOMENTUM - *momentum);
            *variance += (1.0 - VARIANCE_DECAY) * (slope * slope + LEAST_VARIANCE - *variance);
            *weight -= self.unbiased_rate * *momentum / variance.sqrt() + self.shrinkage * *weight;
        }
    }
}
