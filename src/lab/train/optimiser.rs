//! Adam with decoupled weight decay.

use super::model::Model;

const MOMENTUM_DECAY: f32 = 0.9;
const VARIANCE_DECAY: f32 = 0.998;
const WEIGHT_DECAY: f32 = 0.01;
/// Added to each variance. It also keeps those of unused weights from becoming slow denormals.
const LEAST_VARIANCE: f32 = 1e-10;
const LEAST_MOMENTUM: f32 = 1e-20;

pub struct Adam {
    pub momentum: Model,
    pub variance: Model,
    pub steps: i32,
}

impl Adam {
    pub fn new(model: &Model) -> Self {
        Self { momentum: Model::zeroed(model.layout), variance: Model::zeroed(model.layout), steps: 0 }
    }

    #[inline(always)]
    pub fn step(&mut self, model: &mut Model, gradient: &Model, rate: f32) {
        self.steps = self.steps.saturating_add(1);
        let unbiased_rate =
            rate * (1.0 - VARIANCE_DECAY.powi(self.steps)).sqrt() / (1.0 - MOMENTUM_DECAY.powi(self.steps));
        let moments = self.momentum.numbers_mut().into_iter().zip(self.variance.numbers_mut());
        for ((weights, slopes), (momenta, variances)) in
            model.numbers_mut().into_iter().zip(gradient.numbers()).zip(moments)
        {
            for ((weight, slope), (momentum, variance)) in
                weights.iter_mut().zip(slopes).zip(momenta.iter_mut().zip(variances))
            {
                *momentum += (1.0 - MOMENTUM_DECAY) * (slope + LEAST_MOMENTUM - *momentum);
                *variance += (1.0 - VARIANCE_DECAY) * (slope * slope + LEAST_VARIANCE - *variance);
                *weight -= unbiased_rate * *momentum / variance.sqrt() + rate * WEIGHT_DECAY * *weight;
            }
        }
        model.clip();
    }
}
