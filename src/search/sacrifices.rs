//! Sacrifices. Pruning ends any line in which a side is far behind, so the two ways in which such a side can still
//! win are spared: more shots, and a block that leaves the other side without a move.

use super::pruning::Frame;
use super::worker::Worker;
use crate::eval::network::Kernels;
use crate::rules::Position;

/// In pieces. One piece is won and lost all over the tree, and sparing those lines costs a sixth more nodes.
const FAR_AHEAD: i32 = 2;
/// A side with no more steps than this is in danger of a block.
const FEW_STEPS: u32 = 5;

impl<K: Kernels> Worker<'_, K> {
    /// Whether the mover has given up pieces for nothing that shows yet. Its shots, the steps that force a capture, are
    /// then all searched and cost no depth. Each gives up a piece, so they run out.
    #[inline(always)]
    pub fn is_sacrificing(&self, frame: &Frame) -> bool {
        let Some(eval) = frame.eval.filter(|eval| !eval.score.is_proven()) else { return false };
        frame.depth >= self.tuning.sacrifice_depth
            && lead(&frame.node.position) <= -FAR_AHEAD
            && frame.window.alpha.centi().min(0) - eval.score.centi() > self.tuning.sacrifice_margin
            && self.rules.forced_capture
            && !self.is_exhaustive
    }
}

/// Whether the side that is far ahead is short of moves, so that the evaluation cannot be trusted.
#[inline(always)]
pub fn is_blockade(position: &Position) -> bool {
    let lead = lead(position);
    lead.abs() >= FAR_AHEAD && if lead > 0 { *position } else { position.passed() }.step_count() <= FEW_STEPS
}

/// The pieces that the mover is ahead.
#[inline(always)]
fn lead(position: &Position) -> i32 {
    position.own().count() as i32 - position.opponent().count() as i32
}
