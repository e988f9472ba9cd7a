//! Past the horizon: playing on until a static score can be trusted.

use super::endings::Verdict;
use super::ordering::Picker;
use super::path::Node;
use super::worker::Worker;
use super::{Score, Window};
use crate::eval::MAX_EVAL;
use crate::eval::network::Kernels;
use crate::rules::MoveList;

/// What to do where the opponent threatens to capture. A line answers one threat at most, so that it ends.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Threats {
    Answer,
    Evaluate,
}

impl<K: Kernels> Worker<'_, K> {
    #[inline(always)]
    pub fn quiesce(&mut self, node: &Node, window: Window, threats: Threats) -> Score {
        self.cpu.run(
            #[inline(always)]
            || self.quiesce_inlined(node, window, threats),
        )
    }

    #[inline(always)]
    fn quiesce_inlined(&mut self, node: &Node, mut window: Window, mut threats: Threats) -> Score {
        if let Some(score) = self.enter(node) {
            return score;
        }
        let mut moves = MoveList::new();
        node.position.push_captures(&mut moves);
        if let Some(score) = self.regicide(node, &moves) {
            return score;
        }

        let (mut best, mut floor) = (Score::loss_in(node.ply), -Score::INFINITE);
        if (moves.is_empty() || !self.rules.forced_capture) && node.position.has_step() {
            let standing = match self.assess(node) {
                Verdict::Final(score) => return score,
                Verdict::Estimate(score) => score,
            };
            let is_close = (standing.centi() - window.alpha.centi()).abs() < self.tuning.threat_margin;
            if moves.is_empty() && threats == Threats::Answer && is_close && node.position.is_threatened() {
                self.push_likely_steps(node, &mut moves);
                threats = Threats::Evaluate;
                // Some steps are left out, so losing after all the others proves nothing.
                floor = standing.min(Score::from_centi(-MAX_EVAL));
            } else if standing >= window.beta {
                return standing;
            } else {
                best = standing;
            }
        }

        for &mv in &moves {
            window.alpha = window.alpha.max(best);
            let score = -self.quiesce(&node.after(mv), -window, threats);
            if score > window.alpha && window.is_open() {
                self.variations.extend(node.ply, mv);
            }
            best = best.max(score);
            if best >= window.beta {
                return best;
            }
        }
        best.max(floor)
    }

    /// Adds the steps that the network finds promising, at least one. `node` was evaluated last.
    #[inline(always)]
    fn push_likely_steps(&self, node: &Node, likely: &mut MoveList) {
        let mut steps = MoveList::new();
        node.position.for_each_step(|step| steps.push(step));
        let mut picker = Picker::new();
        self.rank_moves(node, &steps, &mut picker);
        let candidates = picker.take_while(|candidate| candidate.shortfall <= self.tuning.threat_prior.max(0));
        likely.extend(candidates.map(|candidate| steps[usize::from(candidate.index)]));
    }
}
