//! What the network expects of a position. It orders the work, and is never evidence.

use arrayvec::ArrayVec;

use super::claim::{Claim, Goal};
use super::graph::Edge;
use super::node::Cost;
use crate::cpu::with_best_cpu;
use crate::eval::network::{Kernels, Network, PRIOR_UNIT};
use crate::eval::{Evaluation, Evaluator};
use crate::rules::{MAX_MOVES, Move, Position};

pub struct Guesser<'a> {
    evaluator: Evaluator<'a>,
    database_pieces: u32,
    penalties: [Cost; Edge::LEVELS],
}

impl<'a> Guesser<'a> {
    pub fn new(network: &'a Network, database_pieces: u32) -> Self {
        let penalties = std::array::from_fn(|level| match level {
            0 => 1.0,
            _ => (0.75 + 0.25 * level as f32).exp(),
        });
        Self { evaluator: Evaluator::new(Evaluation::Network(network)), database_pieces, penalties }
    }

    /// By claim, the costs of a position that has no capture.
    pub fn costs(&mut self, position: &Position) -> [Cost; 4] {
        let score = with_best_cpu!(|cpu| self.evaluate(cpu, position));
        let surplus = position.occupied().count() as f32 - self.database_pieces as f32;
        let mobility = [position.passed(), *position].map(|position| (position.step_count() as f32 + 1.0).ln());
        Claim::ALL.map(|claim| {
            let is_mover = claim.side == position.turn();
            let score = if is_mover { score } else { -score };
            let lead = (score / 0.15).asinh();
            let for_lead = match claim.goal {
                Goal::Wins => 3.0 * (2.0 - lead),
                Goal::Holds => 1.5 * (-1.0 - lead) + 2.0 * (-1.0 - lead).max(0.0),
            };
            let for_choice = mobility[usize::from(!is_mover)] + f32::from(!is_mover);
            (2.5 * surplus + for_lead - 2.0 * score.clamp(-3.0, 3.0) + for_choice).clamp(-30.0, 60.0).exp()
        })
    }

    /// For each of `moves`, the level of its edge.
    pub fn levels(&mut self, position: &Position, moves: &[Move]) -> ArrayVec<u8, MAX_MOVES> {
        if position.has_capture() {
            return moves.iter().map(|_| 0).collect();
        }
        let priors = with_best_cpu!(|cpu| self.priors(cpu, position, moves));
        let mut has_favourite = false;
        let level = |(index, &mv)| match priors.gap(index) {
            0 if !std::mem::replace(&mut has_favourite, true) => 0,
            _ if position.after(mv).has_capture() => 0,
            gap => (1 + 2 * gap / PRIOR_UNIT).min(Edge::LEVELS as i32 - 1) as u8,
        };
        moves.iter().enumerate().map(level).collect()
    }

    /// How many times dearer a move of the prover's is taken to be than the position after it.
    pub fn penalty(&self, edge: Edge) -> Cost {
        self.penalties[usize::from(edge.level)]
    }

    fn evaluate(&mut self, cpu: impl Kernels, position: &Position) -> f32 {
        cpu.run(
            #[inline(always)]
            || self.evaluator.evaluate(cpu, position) as f32 / 100.0,
        )
    }

    fn priors(&mut self, cpu: impl Kernels, position: &Position, steps: &[Move]) -> crate::eval::Priors {
        cpu.run(
            #[inline(always)]
            || self.evaluator.priors(cpu, position, steps),
        )
    }
}
