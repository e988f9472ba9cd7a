//! The choice between the network and the counting evaluations.

use super::counting;
use super::doubt::Doubt;
use super::network::{Accumulators, Kernels, Network};
use super::priors::Priors;
use crate::rules::{Move, Position};

/// No evaluation is further from zero than this.
pub const MAX_EVAL: i32 = 2400;

/// A way to judge positions.
#[derive(Clone, Copy)]
pub enum Evaluation<'a> {
    Network(&'a Network),
    Material,
    Advance,
}

/// An [`Evaluation`] with the working memory of one thread.
#[expect(clippy::large_enum_variant, reason = "a thread has one, and nearly always the large one")]
pub enum Evaluator<'a> {
    Network(Accumulators<'a>),
    Material,
    Advance,
}

impl<'a> Evaluator<'a> {
    pub fn new(evaluation: Evaluation<'a>) -> Self {
        match evaluation {
            Evaluation::Network(network) => Self::Network(Accumulators::new(network)),
            Evaluation::Material => Self::Material,
            Evaluation::Advance => Self::Advance,
        }
    }

    #[inline(always)]
    pub fn evaluate(&mut self, cpu: impl Kernels, position: &Position) -> i32 {
        self.evaluate_with_doubt(cpu, position).0
    }

    #[inline(always)]
    pub fn evaluate_with_doubt(&mut self, cpu: impl Kernels, position: &Position) -> (i32, Doubt) {
        match self {
            Self::Network(accumulators) => {
                let (value, doublings) = accumulators.evaluate(cpu, position);
                (value.clamp(-MAX_EVAL, MAX_EVAL), Doubt::from_doublings(doublings))
            }
            Self::Material => (counting::material(position), Doubt::USUAL),
            Self::Advance => (counting::advance(position), Doubt::USUAL),
        }
    }

    /// `steps` are the moves of `position`, which has no capture.
    #[inline(always)]
    pub fn priors(&mut self, cpu: impl Kernels, position: &Position, steps: &[Move]) -> Priors {
        let Self::Network(accumulators) = self else { return Priors::EVEN };
        Priors::new(&accumulators.priors(cpu, position, steps))
    }
}
