//! Past the horizon: playing on until a static score can be trusted.

use super::endings::Verdict;
use super::ordering::Picker;
use super::path::Node;
use super::worker::Worker;
use super::{Score, Window};
use crate::eval::network::Kernels;
use crate::rules::{Move, MoveList};

/// The moves without a capture that one line may have past the horizon.
pub const STEPS: u8 = 1;

impl<K: Kernels> Worker<'_, K> {
    #[inline(always)]
    pub fn quiesce(&mut self, node: &Node, window: Window, steps_left: u8) -> Score {
        self.cpu.run(
            #[inline(always)]
            || self.quiesce_inlined(node, window, steps_left),
        )
    }

    #[inline(always)]
    fn quiesce_inlined(&mut self, node: &Node, mut window: Window, steps_left: u8) -> Score {
        if let Some(score) = self.enter(node) {
            return score;
        }
        let mut moves = MoveList::new();
        node.position.push_captures(&mut moves);
        if let Some(score) = self.regicide(node, &moves) {
            return score;
        }

        let mut best = Score::loss_in(node.ply);
        if (moves.is_empty() || !self.rules.forced_capture) && node.position.has_step() {
            best = match self.assess(node) {
                Verdict::Final(score) => return score,
                Verdict::Estimate(score) => score,
            };
            if best >= window.beta {
                return best;
            }
            if moves.is_empty() && steps_left > 0 && best + self.tuning.shot_margin > window.alpha {
                self.push_shots(node, &mut moves);
            }
        }

        for &mv in &moves {
            window.alpha = window.alpha.max(best);
            let score = -self.quiesce(&node.after(mv), -window, steps_left - u8::from(!mv.is_capture()));
            if score > window.alpha && window.is_open() {
                self.variations.extend(node.ply, mv);
            }
            best = best.max(score);
            if best >= window.beta {
                break;
            }
        }
        best
    }

    /// Adds the sacrifices that the network finds promising. `node` was evaluated last.
    #[inline(always)]
    fn push_shots(&self, node: &Node, shots: &mut MoveList) {
        let forces_capture = |step: Move| node.position.after(step).has_capture();
        let mut steps = MoveList::new();
        node.position.for_each_step(|step| steps.push(step));
        let mut picker = Picker::new();
        self.rank_moves(node, &steps, &mut picker);
        for candidate in picker.take_while(|candidate| candidate.shortfall <= self.tuning.shot_prior) {
            let step = steps[usize::from(candidate.index)];
            if forces_capture(step) {
                shots.push(step);
            }
        }
    }
}
