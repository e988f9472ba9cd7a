//! Using what earlier searches of a position found, from the node cache or the transposition table.

use super::limits::Depth;
use super::path::Node;
use super::pruning::Frame;
use super::score::{Bound, Score};
use super::table::{Entry, PackedEntry};
use super::worker::Worker;
use crate::eval::network::Kernels;

/// A shallower search is quicker to repeat than to fetch, and is kept only in the node cache.
const TABLE_DEPTH: Depth = 6;
/// Threads would each repeat it, so they share more.
pub const SHARED_TABLE_DEPTH: Depth = 3;

/// The least depth that goes into the table.
pub fn table_depth(threads: usize) -> Depth {
    if threads > 1 { SHARED_TABLE_DEPTH } else { TABLE_DEPTH }
}

impl<K: Kernels> Worker<'_, K> {
    #[inline(always)]
    pub fn prefetch(&self, node: &Node, depth: Depth) {
        self.cache.prefetch(node.key);
        if depth >= self.table_depth {
            self.shared.table.prefetch(node.key);
        }
    }

    #[inline(always)]
    pub fn recall(&mut self, node: &Node, depth: Depth) -> Option<Entry> {
        let key = self.table_key(node, depth);
        let cached = self.cache.slot(node.key).entry.unpack(key);
        if depth >= self.table_depth && cached.is_none_or(|entry| entry.depth < depth) {
            return self.shared.table.probe(key).or(cached);
        }
        cached
    }

    #[inline(always)]
    pub fn remember(&mut self, node: &Node, entry: Entry) {
        let key = self.table_key(node, entry.depth);
        let cached = &mut self.cache.slot(node.key).entry;
        if cached.unpack(key).is_none_or(|old| entry.supersedes(old.depth)) {
            *cached = PackedEntry::new(key, entry);
        }
        if entry.depth >= self.table_depth {
            self.shared.table.store(key, entry);
        }
    }

    /// An earlier search already has the answer.
    #[inline(always)]
    pub fn table_cutoff(&mut self, frame: &Frame, stored: Option<Entry>) -> Option<Score> {
        let entry = stored.filter(|_| !frame.window.is_open())?;
        let score = if entry.depth >= frame.depth {
            let is_true = entry.score.mate_in_plies().is_none_or(|plies| self.mate_holds(frame, plies.unsigned_abs()));
            let score = entry.score.delayed(frame.node.ply as i32);
            (is_true && entry.bound.settles(score, frame.window)).then_some(score)
        } else {
            self.shallow_cutoff(frame, entry)
        };
        self.has_estimated |= score.is_some();
        score
    }

    /// A somewhat shallower search ended so far outside the window that the missing plies will not bring it back.
    #[inline(always)]
    fn shallow_cutoff(&self, frame: &Frame, entry: Entry) -> Option<Score> {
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

    /// The key of the score of `node`. Whatever else the score rests on is part of it, so the score is
    /// never met in a game, at a count of quiet plies or in a kind of search for which it does not hold.
    #[inline(always)]
    fn table_key(&self, node: &Node, depth: Depth) -> u64 {
        let clock = if self.feels_forty_move_rule(node, depth) { node.quiet_plies as u64 + 1 } else { 0 };
        let context = clock << 4 | self.endings.mode_key() << 1 | u64::from(self.is_exhaustive);
        node.key ^ self.path.history_key(node) ^ self.contempt_key ^ context.wrapping_mul(0x9e37_79b9_7f4a_7c15)
    }
}
