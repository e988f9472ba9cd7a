//! The score of a node without a search: from the databases, the evaluation cache or the evaluator.

use std::ops::ControlFlow;

use super::endings::Knowledge;
use super::limits::Depth;
use super::path::Node;
use super::score::Score;
use super::worker::Worker;
use crate::eval::network::Kernels;
use crate::eval::{Doubt, MAX_EVAL, Priors};
use crate::rules::Rules;

/// What is known of a node without a capture before any move is searched.
#[derive(Clone, Copy)]
pub struct StaticEval {
    pub score: Score,
    pub doubt: Doubt,
    /// If the evaluation cache had them.
    pub priors: Option<Priors>,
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
        let evaluation = self.evaluate(node);
        knowledge.map_or(evaluation, |knowledge| knowledge.score(node, evaluation))
    }

    /// For an inner node. It breaks with a score that no search could improve on.
    #[inline(always)]
    pub fn static_eval(&mut self, node: &Node, depth: Depth) -> ControlFlow<Score, StaticEval> {
        let knowledge = self.probe_databases(node, depth);
        if let Some(Knowledge::Exact(score)) = knowledge {
            return ControlFlow::Break(score);
        }
        let mut eval = self.evaluate_through_cache(node);
        if let Some(knowledge) = knowledge {
            eval.score = knowledge.score(node, eval.score);
            if let Knowledge::Final(_) = knowledge {
                return ControlFlow::Break(eval.score);
            }
        }
        ControlFlow::Continue(eval)
    }

    /// For a leaf, whose bucket of the table has not been fetched: evaluating is quicker than waiting for it.
    #[inline(always)]
    pub fn evaluate(&mut self, node: &Node) -> Score {
        self.has_estimated = true;
        adjusted(self.evaluator.evaluate(self.cpu, &node.position), node, self.rules)
    }

    /// For an inner node, which deepening meets again and again.
    #[inline(always)]
    fn evaluate_through_cache(&mut self, node: &Node) -> StaticEval {
        self.has_estimated = true;
        let (evaluation, doubt, priors) = match self.shared.table.cached_eval(node.key) {
            Some(cached) => cached,
            None => {
                let evaluation = self.evaluator.evaluate(self.cpu, &node.position);
                let doubt = self.evaluator.doubt(self.cpu);
                self.shared.table.cache_eval(node.key, evaluation, doubt);
                (evaluation, doubt, None)
            }
        };
        StaticEval { score: adjusted(evaluation, node, self.rules), doubt, priors }
    }
}

/// An evaluation, with what the evaluator does not see.
#[inline(always)]
fn adjusted(evaluation: i32, node: &Node, rules: Rules) -> Score {
    // Fading towards the 40-move draw makes the side that is ahead prefer progress.
    const FADE_PLIES: i32 = 200;
    const LEAD_UNDER_COUNT_WINS: i32 = 200;
    let faded = evaluation * (FADE_PLIES - node.quiet_plies as i32) / FADE_PLIES;
    if !rules.count_wins {
        return Score::from_centi(faded);
    }
    let lead = node.position.own().count().cmp(&node.position.opponent().count()) as i32;
    Score::from_centi((faded + lead * LEAD_UNDER_COUNT_WINS).clamp(-MAX_EVAL, MAX_EVAL))
}
