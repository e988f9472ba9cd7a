//! Static evaluation: what a position is worth to the side to move, a man being about 100.

mod counting;
pub mod network;

use network::{Accumulators, Kernels, Network};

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

    /// How likely a step is to be best in `position`, which was evaluated last. The unit is
    /// [`network::PRIOR_UNIT`], and only differences between the steps of one position have meaning.
    #[inline(always)]
    pub fn prior(&self, cpu: impl Kernels, position: &Position, step: Move) -> i32 {
        match self {
            Self::Network(accumulators) => accumulators.prior(cpu, network::step_slot(position.turn(), step)),
            Self::Material | Self::Advance => 0,
        }
    }
}
