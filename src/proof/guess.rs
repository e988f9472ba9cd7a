//! How hard a claim looks in a position. It orders the work, and is never evidence.

use arrayvec::ArrayVec;

use super::claim::{Claim, Goal};
use super::graph::Edge;
use super::node::Cost;
use crate::eval::network::{Kernels, Network, PRIOR_UNIT};
use crate::eval::{Evaluation, Evaluator};
use crate::rules::{MAX_MOVES, Move, Position};
use crate::system::cpu::{accelerated, with_best_cpu};

/// What each feature of a position adds to the logarithm of its cost. `docs/makers/engine.md` tells of their fit.
struct Weights {
    base: f32,
    /// For each piece above the databases.
    surplus: f32,
    /// For the prover's score, in men.
    score: f32,
    /// For the score on a scale that is finest near zero, and again for as far as that is below -1.
    lead: f32,
    deficit: f32,
    /// For the logarithm of the network's doubt. Sharp positions are soon over.
    doubt: f32,
    own_king: f32,
    opposing_king: f32,
    /// What the sum over the opponent's moves is multiplied by, so that a short proof is preferred.
    depth_factor: Cost,
}

const WINS: Weights = Weights {
    base: 10.4,
    surplus: 1.6,
    score: -2.0,
    lead: -5.2,
    deficit: 0.0,
    doubt: -1.7,
    own_king: 0.0,
    opposing_king: 1.3,
    depth_factor: 1.3,
};
const HOLDS: Weights = Weights {
    base: -1.0,
    surplus: 3.1,
    score: -1.0,
    lead: -1.0,
    deficit: 2.5,
    doubt: -1.0,
    own_king: 0.4,
    opposing_king: 1.2,
    depth_factor: 1.65,
};

/// Pieces beyond so many above the databases count a third, which keeps the costs of a full board finite.
const FULL_SURPLUS: f32 = 6.0;

pub struct Guesser<'a> {
    evaluator: Evaluator<'a>,
    claim: Claim,
    weights: &'static Weights,
    database_pieces: u32,
    penalties: [Cost; Edge::LEVELS],
}

impl<'a> Guesser<'a> {
    pub fn new(network: &'a Network, claim: Claim, database_pieces: u32) -> Self {
        let weights = if claim.goal == Goal::Wins { &WINS } else { &HOLDS };
        let penalties =
            std::array::from_fn(|level| if level == 0 { 1.0 } else { (0.475 + 0.125 * level as f32).exp() });
        Self { evaluator: Evaluator::new(Evaluation::Network(network)), claim, weights, database_pieces, penalties }
    }

    pub fn cost(&mut self, position: &Position) -> Cost {
        with_best_cpu!(|cpu| accelerated!(cpu, self.log_cost(cpu, position))).clamp(-30.0, 70.0).exp()
    }

    /// For each of `moves`, the level of its edge. The network's favourite is at 0, with all that force a capture.
    pub fn levels(&mut self, position: &Position, moves: &[Move]) -> ArrayVec<u8, MAX_MOVES> {
        if position.has_capture() {
            return moves.iter().map(|_| 0).collect();
        }
        let priors = with_best_cpu!(|cpu| accelerated!(cpu, self.evaluator.priors(cpu, position, moves)));
        let mut has_favourite = false;
        let level = |(index, &mv)| match priors.gap(index) {
            0 if !std::mem::replace(&mut has_favourite, true) => 0,
            _ if position.after(mv).has_capture() => 0,
            gap => (1 + 2 * gap / PRIOR_UNIT).min(Edge::LEVELS as i32 - 1) as u8,
        };
        moves.iter().enumerate().map(level).collect()
    }

    /// How many times dearer a move is taken to be than the position after it.
    pub fn factor(&self, edge: Edge, is_provers: bool) -> Cost {
        if is_provers { self.penalties[usize::from(edge.level)] } else { self.weights.depth_factor }
    }

    #[inline(always)]
    fn log_cost(&mut self, cpu: impl Kernels, position: &Position) -> f32 {
        let (weights, side) = (self.weights, self.claim.side);
        let (evaluation, doubt) = self.evaluator.evaluate_with_doubt(cpu, position);
        let score = evaluation as f32 / 100.0;
        let (score, tactics) = match position.turn() == side {
            true => (score, -1.5 * exchanges(position)),
            false => (-score, freedom(position)),
        };
        let lead = (score / 0.15).asinh();
        let surplus = position.occupied().count() as f32 - self.database_pieces as f32;
        let kings = |side| (position.pieces(side) & position.kings()).count() as f32;
        weights.base
            + weights.surplus * surplus.min(FULL_SURPLUS + (surplus - FULL_SURPLUS) / 3.0)
            + weights.score * score.clamp(-3.0, 3.0)
            + weights.lead * lead
            + weights.deficit * (-1.0 - lead).max(0.0)
            + weights.doubt * (doubt.multiple() as f32).ln()
            + weights.own_king * kings(side)
            + weights.opposing_king * kings(!side)
            + tactics
    }
}

/// What the opponent's turn adds to a log cost: more for each step that is safe, less for the prover's threats.
#[inline(always)]
fn freedom(position: &Position) -> f32 {
    let mut safe_steps = 0.5_f32;
    position.for_each_step(|step| safe_steps += f32::from(!position.after(step).has_capture()));
    1.5 + 1.6 * safe_steps.ln() - 1.2 * f32::from(position.is_threatened()) - 0.9 * exchanges(&position.passed())
}

/// How many of the mover's steps give one piece and take at least one back, up to two.
#[inline(always)]
fn exchanges(position: &Position) -> f32 {
    let mut count = 0_u8;
    position.for_each_step(|step| {
        let offered = position.after(step);
        if offered.has_capture() {
            let mut is_even = true;
            offered.for_each_capture_route(|capture| {
                is_even &= capture.captured().count() == 1 && offered.after(capture).has_capture();
            });
            count += u8::from(is_even);
        }
    });
    count.min(2).into()
}
