//! Forward pruning and reductions: the ways to search less than everything.

use super::evaluation::StaticEval;
use super::limits::Depth;
use super::ordering::Candidate;
use super::path::Node;
use super::score::{Bound, Score, Window};
use super::table::Entry;
use super::worker::Worker;
use crate::eval::Doubt;
use crate::eval::network::{Kernels, PRIOR_UNIT};

const MAX_RFP_DEPTH: Depth = 8;
const MIN_PROBCUT_DEPTH: Depth = 4;
const MAX_SKIPPING_DEPTH: Depth = 6;

/// A node whose moves are being searched.
pub struct Frame<'a> {
    pub node: &'a Node,
    pub depth: Depth,
    pub window: Window,
    /// `None` while there is a capture, which leaves a static score without meaning.
    pub eval: Option<StaticEval>,
}

impl Frame<'_> {
    /// Moves may be skipped once one has been searched, unless that would claim a loss without
    /// proof, or give up a win that a database shows.
    #[inline(always)]
    pub fn allows_skipping(&self, best_so_far: Score) -> bool {
        let is_known = self.eval.is_some_and(|eval| eval.score.is_proven());
        if is_known { !best_so_far.is_mate() && !self.throws_away_win(best_so_far) } else { !best_so_far.is_proven() }
    }

    #[inline(always)]
    pub fn throws_away_win(&self, score: Score) -> bool {
        self.eval.is_some_and(|eval| eval.score.is_proven_win()) && !score.is_proven_win()
    }
}

impl<K: Kernels> Worker<'_, K> {
    /// The transposition table already has the answer.
    #[inline(always)]
    pub fn table_cutoff(&mut self, frame: &Frame, stored: Option<Entry>) -> Option<Score> {
        let entry = stored.filter(|entry| entry.depth >= frame.depth && !frame.window.is_open())?;
        let score = entry.score.delayed(frame.node.ply as i32);
        let is_true = entry.score.mate_in_plies().is_none_or(|plies| self.mate_holds(frame, plies.unsigned_abs()));
        let is_settled = is_true && entry.bound.settles(score, frame.window);
        self.has_estimated |= is_settled;
        is_settled.then_some(score)
    }

    /// Whether a mate that was found by another way to this position holds on this one. It must come before
    /// the 40-move rule, and under `CountWins` it may be a repetition of that other way.
    #[inline(always)]
    fn mate_holds(&self, frame: &Frame, plies: u32) -> bool {
        let node = frame.node;
        !self.rules.count_wins
            && (node.quiet_plies == 0
                || node.has_room_for(plies as usize)
                || self.feels_forty_move_rule(node, frame.depth))
    }

    /// The evaluation of a node that may be pruned: off the principal variation, with no forced end in question.
    #[inline(always)]
    fn prunable(&self, frame: &Frame) -> Option<StaticEval> {
        frame.eval.filter(|_| !frame.window.is_open() && !frame.window.beta.is_mate() && !self.is_exhaustive)
    }

    /// Reverse futility pruning: the evaluation is so far above beta that a shallow search will not bring it back.
    #[inline(always)]
    pub fn reverse_futility_pruning(&self, frame: &Frame) -> Option<Score> {
        let eval = self.prunable(frame).filter(|_| frame.depth <= MAX_RFP_DEPTH)?;
        let tuning = &self.tuning;
        let margin = tuning.rfp_margin
            + tuning.rfp_margin_per_ply * frame.depth
            + eval.doubt.scale(tuning.rfp_doubt + tuning.rfp_doubt_per_ply * frame.depth)
            + tuning.rfp_margin_threatened * i32::from(frame.node.position.is_threatened());
        (eval.score - margin >= frame.window.beta).then_some(eval.score - margin)
    }

    /// ProbCut: a much shallower search clears beta by a margin. This does the work of the null move,
    /// which zugzwang rules out in draughts.
    #[inline(always)]
    pub fn prob_cut(&mut self, frame: &Frame, stored: Option<Entry>) -> Option<Score> {
        let eval = self.prunable(frame).filter(|_| frame.depth >= MIN_PROBCUT_DEPTH)?;
        let margin =
            self.tuning.probcut_margin * frame.depth + eval.doubt.scale(self.tuning.probcut_doubt * frame.depth);
        let raised = frame.window.beta + margin;
        let expected = stored.filter(|entry| entry.bound != Bound::Lower || entry.score > eval.score);
        if expected.map_or(eval.score, |entry| entry.score) < raised - margin / 2 {
            return None;
        }
        let score = self.search(frame.node, frame.depth * 2 / 5, Window::above(raised - 1));
        (score >= raised).then(|| if score.is_proven() { score } else { score - margin })
    }

    /// Late move pruning: near the horizon, steps that the network and history both dislike are not searched.
    #[inline(always)]
    pub fn late_move_pruning(&self, frame: &Frame, candidate: Candidate) -> bool {
        frame.depth <= MAX_SKIPPING_DEPTH
            && self.prunable(frame).is_some()
            && candidate.shortfall > self.tuning.lmp_prior + self.tuning.lmp_prior_per_ply * frame.depth
    }

    /// Futility pruning: near the horizon and far below alpha, only a step that forces a capture can help.
    #[inline(always)]
    pub fn futility_pruning(&self, frame: &Frame, child: &Node) -> bool {
        let margin = |doubt: Doubt| {
            self.tuning.futility_margin * frame.depth + doubt.scale(self.tuning.futility_doubt * frame.depth)
        };
        frame.depth <= MAX_SKIPPING_DEPTH
            && self.prunable(frame).is_some_and(|eval| eval.score + margin(eval.doubt) <= frame.window.alpha)
            && !child.position.has_capture()
    }

    /// Late move reductions: how many plies less a move gets at first; `place` is its turn, from 0.
    #[inline(always)]
    pub fn late_move_reduction(&self, frame: &Frame, child: &Node, place: usize, candidate: Candidate) -> Depth {
        let Some(eval) = frame.eval.filter(|_| frame.depth >= 2 && !self.is_exhaustive) else { return 0 };
        let tuning = &self.tuning;
        let behind = (frame.window.alpha.centi() - eval.score.centi()).clamp(0, 100);
        let fraction = tuning.lmr_base
            + tuning.lmr_late * logarithm(frame.depth as usize) * logarithm(place + 1) / (16 * 16)
            + tuning.lmr_unlikely * candidate.shortfall.min(8 * PRIOR_UNIT) / PRIOR_UNIT
            + tuning.lmr_behind * behind / 100
            - tuning.lmr_forcing * i32::from(child.position.has_capture())
            - tuning.lmr_pv * i32::from(frame.window.is_open());
        (fraction / 256).clamp(0, frame.depth - 1)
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
