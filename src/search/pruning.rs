//! The ways to search less than everything, each a named step.

use super::node::Task;
use super::ordering::Candidate;
use super::path::Node;
use super::table::Entry;
use super::worker::Worker;
use super::{Bound, Depth, Score, Window};
use crate::eval::Doubt;
use crate::eval::network::{Kernels, PRIOR_UNIT};

const MAX_STANDING_CUT_DEPTH: Depth = 8;
const MIN_PROBABLE_CUT_DEPTH: Depth = 4;
const MAX_SKIPPING_DEPTH: Depth = 6;

/// What is known of a node without a capture before any move is searched.
#[derive(Clone, Copy)]
pub struct Standing {
    pub score: Score,
    pub doubt: Doubt,
    pub is_threatened: bool,
}

impl Standing {
    #[inline(always)]
    pub fn new(node: &Node, score: Score, doubt: Doubt) -> Self {
        Self { score, doubt, is_threatened: node.position.is_threatened() }
    }
}

impl<K: Kernels> Worker<'_, K> {
    /// The table already has the answer.
    #[inline(always)]
    pub fn table_cut(&mut self, task: &Task, stored: Option<Entry>) -> Option<Score> {
        let entry = stored.filter(|entry| entry.depth >= task.depth && !task.window.is_open())?;
        let score = entry.score.delayed(task.node.ply as i32);
        let is_true = entry.score.mate_in_plies().is_none_or(|plies| self.mate_holds(task, plies.unsigned_abs()));
        let is_settled = is_true && entry.bound.settles(score, task.window);
        self.has_estimated |= is_settled;
        is_settled.then_some(score)
    }

    /// Whether a mate that was found by another way to this position holds on this one. It must come before
    /// the 40-move rule, and under `CountWins` it may be a repetition of that other way.
    #[inline(always)]
    fn mate_holds(&self, task: &Task, plies: u32) -> bool {
        let node = task.node;
        !self.rules.count_wins
            && (node.quiet_plies == 0
                || node.has_room_for(plies as usize)
                || self.feels_forty_move_rule(node, task.depth))
    }

    /// The standing of a node that may be pruned: off the principal variation, with no forced end in question.
    #[inline(always)]
    fn prunable(&self, task: &Task) -> Option<Standing> {
        task.standing.filter(|_| !task.window.is_open() && !task.window.beta.is_mate() && !self.is_exhaustive)
    }

    /// The evaluation is so far above beta that a shallow search will not bring it back.
    #[inline(always)]
    pub fn standing_cut(&self, task: &Task) -> Option<Score> {
        let standing = self.prunable(task).filter(|_| task.depth <= MAX_STANDING_CUT_DEPTH)?;
        let tuning = &self.tuning;
        let margin = tuning.standing_margin
            + tuning.standing_margin_per_ply * task.depth
            + standing.doubt.scale(tuning.standing_doubt + tuning.standing_doubt_per_ply * task.depth)
            + tuning.standing_margin_threatened * i32::from(standing.is_threatened);
        (standing.score - margin >= task.window.beta).then_some(standing.score - margin)
    }

    /// A much shallower search clears beta by a margin. This does the work of the null move,
    /// which zugzwang rules out in draughts.
    #[inline(always)]
    pub fn probable_cut(&mut self, task: &Task, stored: Option<Entry>) -> Option<Score> {
        let standing = self.prunable(task).filter(|_| task.depth >= MIN_PROBABLE_CUT_DEPTH)?;
        let margin = self.tuning.probe_margin * task.depth + standing.doubt.scale(self.tuning.probe_doubt * task.depth);
        let raised = task.window.beta + margin;
        let expected = stored.filter(|entry| entry.bound != Bound::Lower || entry.score > standing.score);
        if expected.map_or(standing.score, |entry| entry.score) < raised - margin / 2 {
            return None;
        }
        let score = self.search(task.node, task.depth * 2 / 5, Window::above(raised - 1));
        (score >= raised).then(|| if score.is_proven() { score } else { score - margin })
    }

    /// Near the horizon, steps that the network and history both dislike are not searched.
    #[inline(always)]
    pub fn is_too_unlikely(&self, task: &Task, candidate: Candidate) -> bool {
        task.depth <= MAX_SKIPPING_DEPTH
            && self.prunable(task).is_some()
            && candidate.shortfall > self.tuning.unlikely_prior + self.tuning.unlikely_prior_per_ply * task.depth
    }

    /// Near the horizon and far below alpha, only a step that forces a capture can help.
    #[inline(always)]
    pub fn is_futile(&self, task: &Task, child: &Node) -> bool {
        let margin =
            |doubt: Doubt| self.tuning.futile_margin * task.depth + doubt.scale(self.tuning.futile_doubt * task.depth);
        task.depth <= MAX_SKIPPING_DEPTH
            && self.prunable(task).is_some_and(|standing| standing.score + margin(standing.doubt) <= task.window.alpha)
            && !child.position.has_capture()
    }

    /// How many plies less a move gets at first; `place` is its turn, from 0.
    #[inline(always)]
    pub fn reduction(&self, task: &Task, child: &Node, place: usize, candidate: Candidate) -> Depth {
        let Some(standing) = task.standing.filter(|_| task.depth >= 2 && !self.is_exhaustive) else { return 0 };
        let tuning = &self.tuning;
        let behind = (task.window.alpha.centi() - standing.score.centi()).clamp(0, 100);
        let fraction = tuning.reduction
            + tuning.reduction_late * logarithm(task.depth as usize) * logarithm(place + 1) / (16 * 16)
            + tuning.reduction_unlikely * candidate.shortfall.min(8 * PRIOR_UNIT) / PRIOR_UNIT
            + tuning.reduction_behind * behind / 100
            - tuning.reduction_forcing * i32::from(child.position.has_capture())
            - tuning.reduction_open * i32::from(task.window.is_open());
        (fraction / 256).clamp(0, task.depth - 1)
    }
}

/// The natural logarithm in sixteenths, from a table so that every machine searches alike.
#[inline(always)]
fn logarithm(number: usize) -> i32 {
    const TABLE: [u8; 32] = [
        0, 0, 11, 18, 22, 26, 29, 31, 33, 35, 37, 38, 40, 41, 42, 43, 44, 45, 46, 47, 48, 49, 49, 50, 51, 52, 52, 53,
        53, 54, 54, 55,
    ];
    TABLE[number.min(TABLE.len() - 1)].into()
}
