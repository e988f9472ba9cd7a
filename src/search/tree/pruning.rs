//! Forward pruning and reductions: the ways to search less than everything.

use super::evaluation::StaticEval;
use super::ordering::Candidate;
use crate::eval::Doubt;
use crate::eval::network::PRIOR_UNIT;
use crate::search::limits::Depth;
use crate::search::path::Node;
use crate::search::score::{Bound, Score, Window};
use crate::search::tables::Entry;
use crate::search::tuning::Tuning;

const MAX_RFP_DEPTH: Depth = 9;
const MAX_SKIPPING_DEPTH: Depth = 6;
const MIN_IIR_DEPTH: Depth = 5;
/// Within this many hundredths of a man of alpha, each one counts for a reduction.
const CLOSE: i32 = 16;
const USUAL_SHORTFALL: i32 = 3 * PRIOR_UNIT / 2;

/// A node whose moves are being searched.
pub struct Frame<'a> {
    pub node: &'a Node,
    pub depth: Depth,
    pub window: Window,
    /// `None` while there is a capture, which leaves a static score without meaning.
    pub eval: Option<StaticEval>,
    /// In a forcing line no shot is pruned or left without depth.
    pub is_forcing_line: bool,
    /// In a combination no shallower search is trusted, and moves are reduced less.
    pub is_combination: bool,
    /// In a blockade nothing is pruned, and moves are reduced less.
    pub is_blockade: bool,
    /// The plies that its first move gets beyond the others.
    pub extension: Depth,
}

pub struct Pruning {
    pub tuning: Tuning,
    /// Nothing is pruned or reduced.
    pub is_exhaustive: bool,
}

impl Pruning {
    /// The evaluation of a node that may be pruned: off the principal variation, with no forced end in question.
    #[inline(always)]
    pub fn prunable(&self, frame: &Frame) -> Option<StaticEval> {
        let is_routine = !frame.window.is_open() && !frame.window.beta.is_mate() && !frame.is_blockade;
        frame.eval.filter(|_| is_routine && !self.is_exhaustive)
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
        (eval.score - margin >= frame.window.beta).then_some(eval.score - margin * 2 / 3)
    }

    /// A somewhat shallower search ended so far outside the window that the missing plies will not bring it back.
    #[inline(always)]
    pub fn shallow_cutoff(&self, frame: &Frame, entry: Entry) -> Option<Score> {
        let Entry { score, bound, depth, .. } = entry;
        if 5 * depth < 3 * frame.depth || score.is_proven() || frame.window.beta.is_proven() || self.is_exhaustive {
            return None;
        }
        // A combination looks hopeless until the ply that wins.
        if frame.is_combination {
            return None;
        }
        let margin = self.tuning.table_margin * (1 + frame.depth - depth);
        if bound != Bound::Upper && score - margin >= frame.window.beta {
            return Some(score - margin);
        }
        (bound != Bound::Lower && score + margin <= frame.window.alpha).then_some(score + margin)
    }

    /// Internal iterative reduction: a node that no search of nearly this depth has met is unlikely to matter.
    #[inline(always)]
    pub fn internal_reduction(&self, frame: &Frame, stored: Option<Entry>) -> Depth {
        let is_new = stored.is_none_or(|entry| entry.best_index.is_none() && entry.depth < frame.depth - 4);
        Depth::from(is_new && frame.depth >= MIN_IIR_DEPTH && !self.is_exhaustive)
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
        let behind = frame.window.alpha.centi() - eval.score.centi();
        let (log_depth, shortfall) = (logarithm(frame.depth as usize), candidate.shortfall.min(8 * PRIOR_UNIT));
        let fraction = tuning.reduction
            + tuning.lmr_late * log_depth * logarithm(place + 1) / (16 * 16)
            + tuning.lmr_unlikely * shortfall / PRIOR_UNIT
            + tuning.lmr_unlikely_deep * (shortfall - USUAL_SHORTFALL) * (log_depth - logarithm(4)) / (16 * PRIOR_UNIT)
            + tuning.lmr_king * i32::from(child.quiet_plies > 0)
            - tuning.lmr_doubt * eval.doubt.doublings() / 16
            + tuning.lmr_behind * behind.clamp(0, 100) / 100
            + tuning.lmr_close * behind.clamp(-CLOSE, CLOSE) / CLOSE
            - tuning.lmr_forcing * i32::from(child.position.has_capture())
            - tuning.lmr_pv * i32::from(frame.window.is_open());
        let plies = fraction / 256;
        let cautious = if frame.is_blockade { plies / 3 } else { plies >> u32::from(frame.is_combination) };
        cautious.clamp(0, frame.depth - 1)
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
