//! How hard a claim looks in a position. It orders the work, and is never evidence.

use super::claim::Claim;
use super::cost_network::CostNetwork;
use super::node::Cost;
use super::view::View;
use crate::eval::network::{Kernels, Network};
use crate::eval::{Evaluation, Evaluator};
use crate::rules::Position;
use crate::system::cpu::{accelerated, with_best_cpu};

pub struct Guesser<'a> {
    pub claim: Claim,
    evaluator: Evaluator<'a>,
    costs: &'a CostNetwork,
    database_pieces: u32,
}

impl<'a> Guesser<'a> {
    pub fn new(network: &'a Network, costs: &'a CostNetwork, claim: Claim, database_pieces: u32) -> Self {
        Self { claim, evaluator: Evaluator::new(Evaluation::Network(network)), costs, database_pieces }
    }

    pub fn cost(&mut self, position: &Position) -> Cost {
        with_best_cpu!(|cpu| accelerated!(cpu, self.costs.forward(&self.view_with(cpu, position)).log_cost)).exp()
    }

    pub fn view(&mut self, position: &Position) -> View {
        with_best_cpu!(|cpu| accelerated!(cpu, self.view_with(cpu, position)))
    }

    #[inline(always)]
    fn view_with(&mut self, cpu: impl Kernels, position: &Position) -> View {
        View::new(position, self.claim, self.evaluator.evaluate_with_doubt(cpu, position), self.database_pieces)
    }
}
