//! Shallow searches of a node that decide how deep its real one goes.

use super::Tree;
use super::ordering::MovePicker;
use super::pruning::Frame;
use crate::eval::network::Kernels;
use crate::rules::MoveList;
use crate::search::limits::Depth;
use crate::search::score::{Bound, Score, Window};
use crate::search::tables::Entry;

const MIN_PROBCUT_DEPTH: Depth = 4;
const MIN_SINGULAR_DEPTH: Depth = 8;

impl<K: Kernels> Tree<'_, K> {
    /// ProbCut: a much shallower search clears beta by a margin. This does the work of the null move,
    /// which zugzwang rules out in draughts.
    #[inline(always)]
    pub(super) fn prob_cut(&mut self, frame: &Frame, stored: Option<Entry>) -> Option<Score> {
        let eval = self.pruning.prunable(frame).filter(|_| frame.depth >= MIN_PROBCUT_DEPTH)?;
        let tuning = &self.pruning.tuning;
        let margin = tuning.probcut_margin * frame.depth + eval.doubt.scale(tuning.probcut_doubt * frame.depth);
        let raised = frame.window.beta + margin;
        let expected = stored.filter(|entry| entry.bound != Bound::Lower || entry.score > eval.score);
        if expected.map_or(eval.score, |entry| entry.score) < raised - margin / 2 {
            return None;
        }
        let score = self.search(frame.node, frame.depth * 2 / 5, Window::above(raised - 1));
        (score >= raised).then(|| if score.is_proven() { score } else { score - margin })
    }

    /// The singular extension: the table's move gets one ply more if a shallow search shows every other to be worse.
    #[inline(always)]
    pub(super) fn singular_extension(
        &mut self,
        frame: &Frame,
        stored: Option<Entry>,
        moves: &MoveList,
        picker: &MovePicker,
    ) -> Depth {
        let is_due = frame.depth >= MIN_SINGULAR_DEPTH && (frame.node.ply as Depth) < 2 * self.iteration.depth;
        let (true, Some(eval), Some(entry)) = (is_due && !self.is_exhaustive(), frame.eval, stored) else { return 0 };
        let is_trusted = entry.best_index.is_some() && entry.bound != Bound::Upper && entry.depth >= frame.depth - 3;
        if !is_trusted || entry.score.is_proven() {
            return 0;
        }
        let tuning = &self.pruning.tuning;
        let rival = entry.score - tuning.singular_margin - eval.doubt.scale(tuning.singular_doubt);
        let trial = Frame { depth: frame.depth / 2, window: Window::above(rival - 1), ..*frame };
        let mut others = picker.clone();
        others.next();
        let (score, _) = self.search_moves(&trial, moves, &mut others, 1);
        Depth::from(score < rival)
    }
}
