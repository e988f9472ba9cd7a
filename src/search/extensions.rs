//! The singular extension: more depth for a move that has no rival.

use super::limits::Depth;
use super::ordering::MovePicker;
use super::pruning::Frame;
use super::score::{Bound, Window};
use super::table::Entry;
use super::worker::Worker;
use crate::eval::network::Kernels;
use crate::rules::MoveList;

const MIN_SINGULAR_DEPTH: Depth = 8;

impl<K: Kernels> Worker<'_, K> {
    /// The table's move gets one ply more if a shallow search shows every other to be worse.
    #[inline(always)]
    pub fn singular_extension(
        &mut self,
        frame: &Frame,
        stored: Option<Entry>,
        moves: &MoveList,
        picker: &MovePicker,
    ) -> Depth {
        let is_due = frame.depth >= MIN_SINGULAR_DEPTH && (frame.node.ply as Depth) < 2 * self.root_depth;
        let (true, Some(eval), Some(entry)) = (is_due && !self.is_exhaustive, frame.eval, stored) else { return 0 };
        let is_trusted = entry.best_index.is_some() && entry.bound != Bound::Upper && entry.depth >= frame.depth - 3;
        if !is_trusted || entry.score.is_proven() {
            return 0;
        }
        let rival = entry.score - self.tuning.singular_margin - eval.doubt.scale(self.tuning.singular_doubt);
        let trial = Frame { depth: frame.depth / 2, window: Window::above(rival - 1), ..*frame };
        let mut others = picker.clone();
        others.next();
        let (score, _) = self.search_moves(&trial, moves, &mut others, 1);
        Depth::from(score < rival)
    }
}
