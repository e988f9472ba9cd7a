//! Quiescence search: past the horizon, playing out the captures, so that a static score can be trusted.
//!
//! Shots are searched one ply earlier, where the pruning spares steps that force a capture. Beyond that
//! they are left to the network, which learns from searches that see them.

use super::Tree;
use crate::eval::network::Kernels;
use crate::rules::MoveList;
use crate::search::endings::Knowledge;
use crate::search::path::Node;
use crate::search::score::{Score, Window};
use crate::system::cpu::accelerated;

impl<K: Kernels> Tree<'_, K> {
    #[inline(always)]
    pub(super) fn quiesce(&mut self, node: &Node, window: Window) -> Score {
        accelerated!(self.cpu, self.quiesce_inlined(node, window))
    }

    #[inline(always)]
    fn quiesce_inlined(&mut self, node: &Node, mut window: Window) -> Score {
        if let Some(score) = self.enter(node) {
            return score;
        }
        let mut captures = MoveList::new();
        node.position.push_captures(&mut captures);
        if let Some(score) = self.regicide(node, &captures) {
            return score;
        }

        let mut best = Score::loss_in(node.ply);
        if (captures.is_empty() || !self.rules.forced_capture) && node.position.has_step() {
            // The stand-pat score.
            best = self.leaf_score(node);
        }
        for &capture in &captures {
            if best >= window.beta {
                break;
            }
            window.alpha = window.alpha.max(best);
            let score = -self.quiesce(&self.child(node, capture, 0), -window);
            if score > window.alpha && window.is_open() {
                self.pv.extend(node.ply, capture);
            }
            best = best.max(score);
        }
        best
    }

    #[inline(always)]
    fn leaf_score(&mut self, node: &Node) -> Score {
        let knowledge = self.probe_databases(node, 0);
        if let Some(Knowledge::Exact(score)) = knowledge {
            return score;
        }
        let evaluation = self.evaluate(node).score;
        knowledge.map_or(evaluation, |knowledge| knowledge.score(node, evaluation))
    }
}
