//! The static evaluation of a node: the evaluator's, through the node cache, with what the evaluator does not see.

use crate::eval::network::Kernels;
use crate::eval::{Doubt, Evaluator, MAX_EVAL, Priors};
use crate::rules::{Game, Move};
use crate::search::contempt::Contempt;
use crate::search::path::Node;
use crate::search::score::Score;
use crate::search::settings::Settings;
use crate::search::tables::Slot;

/// Fading towards the 40-move draw makes the side that is ahead prefer progress.
const FADE_PLIES: i32 = 200;
const LEAD_UNDER_COUNT_WINS: i32 = 200;

/// What is known of a node without a capture before any move is searched.
#[derive(Clone, Copy)]
pub struct StaticEval {
    pub score: Score,
    pub doubt: Doubt,
}

pub struct NodeEvaluator<'a> {
    evaluator: Evaluator<'a>,
    contempt: Contempt,
    count_wins: bool,
    /// Keeps the scores of other contempts apart in the table.
    pub key: u64,
}

impl<'a> NodeEvaluator<'a> {
    pub fn new(game: &Game, &Settings { evaluation, contempt, .. }: &Settings<'a>) -> Self {
        let (count_wins, key) = (game.rules().count_wins, contempt.key(&game.position()));
        Self { evaluator: Evaluator::new(evaluation), contempt, count_wins, key }
    }

    #[inline(always)]
    pub fn evaluate(&mut self, cpu: impl Kernels, node: &Node, slot: &mut Slot) -> StaticEval {
        let (evaluation, doubt) = match slot.evaluation {
            Some(known) => known,
            None => {
                let (evaluation, doubt) = self.evaluator.evaluate_with_doubt(cpu, &node.position);
                *slot.evaluation.insert((evaluation as i16, doubt))
            }
        };
        let faded = i32::from(evaluation) * (FADE_PLIES - node.quiet_plies as i32) / FADE_PLIES;
        let mut score = faded + self.contempt.bonus(node);
        if self.count_wins {
            score += LEAD_UNDER_COUNT_WINS * node.position.own().count().cmp(&node.position.opponent().count()) as i32;
        }
        StaticEval { score: Score::from_centi(score.clamp(-MAX_EVAL, MAX_EVAL)), doubt }
    }

    /// `steps` are the moves of `node`, which has no capture.
    #[inline(always)]
    pub fn priors(&mut self, cpu: impl Kernels, node: &Node, steps: &[Move], slot: &mut Slot) -> Priors {
        if !slot.has_priors {
            (slot.priors, slot.has_priors) = (self.evaluator.priors(cpu, &node.position, steps), true);
        }
        slot.priors
    }
}
