//! The score of a node without a search: from the databases, the node cache or the evaluator.

use std::ops::ControlFlow;

use super::endings::Knowledge;
use super::limits::Depth;
use super::path::Node;
use super::score::Score;
use super::worker::Worker;
use crate::eval::network::Kernels;
use crate::eval::{Doubt, MAX_EVAL, Priors};
use crate::rules::Move;

/// What is known of a node without a capture before any move is searched.
#[derive(Clone, Copy)]
pub struct StaticEval {
    pub score: Score,
    pub doubt: Doubt,
}

impl<K: Kernels> Worker<'_, K> {
    #[inline(always)]
    pub fn probe_databases(&mut self, node: &Node, depth: Depth) -> Option<Knowledge> {
        if !self.endings.may_know(&node.position) {
            return None;
        }
        let knowledge = self.endings.probe(node, &self.path, depth);
        if std::mem::take(&mut self.endings.disk.has_read) {
            self.poll();
        }
        knowledge
    }

    #[inline(always)]
    pub fn leaf_score(&mut self, node: &Node) -> Score {
        let knowledge = self.probe_databases(node, 0);
        if let Some(Knowledge::Exact(score)) = knowledge {
            return score;
        }
        let evaluation = self.evaluate(node).score;
        knowledge.map_or(evaluation, |knowledge| knowledge.score(node, evaluation))
    }

    /// For an inner node. It breaks with a score that no search could improve on.
    #[inline(always)]
    pub fn static_eval(&mut self, node: &Node, depth: Depth) -> ControlFlow<Score, StaticEval> {
        let knowledge = self.probe_databases(node, depth);
        if let Some(Knowledge::Exact(score)) = knowledge {
            return ControlFlow::Break(score);
        }
        let mut eval = self.evaluate(node);
        if let Some(knowledge) = knowledge {
            eval.score = knowledge.score(node, eval.score);
            if let Knowledge::Final(_) = knowledge {
                return ControlFlow::Break(eval.score);
            }
        }
        ControlFlow::Continue(eval)
    }

    #[inline(always)]
    pub fn evaluate(&mut self, node: &Node) -> StaticEval {
        self.has_estimated = true;
        let slot = self.cache.slot(node.key);
        let (evaluation, doubt) = match slot.evaluation {
            Some(known) => known,
            None => {
                let evaluation = self.evaluator.evaluate(self.cpu, &node.position) as i16;
                *slot.evaluation.insert((evaluation, self.evaluator.doubt(self.cpu)))
            }
        };
        StaticEval { score: self.adjusted(evaluation.into(), node), doubt }
    }

    /// `steps` are the moves of `node`, which has no capture.
    #[inline(always)]
    pub fn priors(&mut self, node: &Node, steps: &[Move]) -> Priors {
        let slot = self.cache.slot(node.key);
        if !slot.has_priors {
            (slot.priors, slot.has_priors) = (self.evaluator.priors(self.cpu, &node.position, steps), true);
        }
        slot.priors
    }

    /// An evaluation, with what the evaluator does not see.
    #[inline(always)]
    fn adjusted(&self, evaluation: i32, node: &Node) -> Score {
        // Fading towards the 40-move draw makes the side that is ahead prefer progress.
        const FADE_PLIES: i32 = 200;
        const LEAD_UNDER_COUNT_WINS: i32 = 200;
        let mut score = evaluation * (FADE_PLIES - node.quiet_plies as i32) / FADE_PLIES + self.contempt.bonus(node);
        if self.rules.count_wins {
            score += LEAD_UNDER_COUNT_WINS * node.position.own().count().cmp(&node.position.opponent().count()) as i32;
        }
        Score::from_centi(score.clamp(-MAX_EVAL, MAX_EVAL))
    }
}
