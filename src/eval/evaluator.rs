//! The choice between the network and the counting evaluations.

use arrayvec::ArrayVec;

use super::counting;
use super::doubt::Doubt;
use super::network::{self, Accumulators, Kernels, Network};
use super::priors::Priors;
use crate::rules::{MAX_MOVES, Move, Position};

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
        match self {
            Self::Network(accumulators) => accumulators.evaluate(cpu, position).clamp(-MAX_EVAL, MAX_EVAL),
            Self::Material => counting::material(position),
            Self::Advance => counting::advance(position),
        }
    }

    /// The doubt about the position that was evaluated last.
    #[inline(always)]
    pub fn doubt(&self, cpu: impl Kernels) -> Doubt {
        let Self::Network(accumulators) = self else { return Doubt::USUAL };
        Doubt::from_doublings(accumulators.prior(cpu, network::DOUBT_SLOT))
    }

    /// `steps` are the moves of `position`, which has no capture.
    #[inline(always)]
    pub fn priors(&mut self, cpu: impl Kernels, position: &Position, steps: &[Move]) -> Priors {
        let Self::Network(accumulators) = self else { return Priors::EVEN };
        accumulators.activate(cpu, position);
        let mut priors = ArrayVec::<i32, MAX_MOVES>::new();
        for &step in steps {
            priors.push(accumulators.prior(cpu, network::step_slot(position.turn(), step)));
        }
        Priors::new(&priors)
    }
}
