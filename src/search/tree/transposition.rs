//! When an earlier search of a position answers this one.

use super::Tree;
use super::pruning::Frame;
use crate::eval::network::Kernels;
use crate::search::limits::Depth;
use crate::search::path::Node;
use crate::search::score::Score;
use crate::search::tables::Entry;

impl<K: Kernels> Tree<'_, K> {
    /// An earlier search already has the answer.
    #[inline(always)]
    pub(super) fn table_cutoff(&mut self, frame: &Frame, stored: Option<Entry>) -> Option<Score> {
        let entry = stored.filter(|_| !frame.window.is_open())?;
        let score = if entry.depth >= frame.depth {
            let is_true = entry.score.mate_in_plies().is_none_or(|plies| self.mate_holds(frame, plies.unsigned_abs()));
            let score = entry.score.delayed(frame.node.ply as i32);
            (is_true && entry.bound.settles(score, frame.window)).then_some(score)
        } else {
            self.pruning.shallow_cutoff(frame, entry)
        };
        self.iteration.has_estimated |= score.is_some();
        score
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

    /// Whether the count of quiet plies bears on a search of `node` to `depth`.
    #[inline(always)]
    fn feels_forty_move_rule(&self, node: &Node, depth: Depth) -> bool {
        !node.has_room_for(depth as usize + 1) || self.endings.has_distance(&node.position)
    }

    /// The key of a node's score. Whatever else the score rests on is part of it, so the score is
    /// never met in a game, at a count of quiet plies or in a kind of search for which it does not hold.
    #[inline(always)]
    pub(super) fn table_key(&self, &Frame { node, depth, is_forcing_line, .. }: &Frame) -> u64 {
        let clock = if self.feels_forty_move_rule(node, depth) { node.quiet_plies as u64 + 1 } else { 0 };
        let context = clock << 4
            | self.endings.mode_key() << 2
            | u64::from(is_forcing_line) << 1
            | u64::from(self.is_exhaustive());
        node.key ^ self.path.history_key(node) ^ self.evaluator.key ^ context.wrapping_mul(0x9e37_79b9_7f4a_7c15)
    }
}
