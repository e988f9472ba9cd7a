//! Sacrifices. Pruning ends any line in which a side is far behind, so the two ways in which such a side can still
//! win are spared: more shots, and a block that leaves the other side without a move.
//!
//! A short search leaves out combinations and last tempi, which would cost it about 5 Elo.

use super::limits::Depth;
use super::path::Node;
use super::pruning::Frame;
use super::worker::Worker;
use crate::eval::network::Kernels;
use crate::rules::{Move, Position};

/// A sacrifice is followed this many plies for each piece that it has cost...
const PLIES_PER_PIECE: Depth = 3;
/// ...at this depth of the root, and one more for every four beyond it.
const USUAL_ROOT_DEPTH: Depth = 20;
const MIN_COMBINATION_DEPTH: Depth = 2;
/// In pieces. One piece is won and lost all over the tree, and sparing all those lines costs a sixth more nodes.
const FAR_AHEAD: i32 = 2;
/// A side with no more steps than this is in danger of a block...
const FEW_STEPS: u32 = 5;
/// ...and with no more than this it is close to one.
const LAST_STEPS: u32 = 3;

impl<K: Kernels> Worker<'_, K> {
    /// Whether the mover is so many pieces behind, so near the root, that this may be a combination. Further out, it
    /// has nearly always lost them by mistakes.
    #[inline(always)]
    pub fn is_combination(&self, node: &Node) -> bool {
        let deficit = -lead(&node.position);
        deficit > 0
            && !self.is_short
            && node.ply as Depth <= PLIES_PER_PIECE * deficit + (self.root_depth - USUAL_ROOT_DEPTH).div_euclid(4)
    }

    /// Whether the mover has given up pieces for nothing that shows yet. Its shots, the steps that force a capture, are
    /// then all searched and cost no depth. Each gives up a piece, so they run out.
    #[inline(always)]
    pub fn is_sacrificing(&self, frame: &Frame) -> bool {
        let Some(eval) = frame.eval.filter(|eval| !eval.score.is_proven()) else { return false };
        let is_due = if frame.is_combination {
            frame.depth >= MIN_COMBINATION_DEPTH
        } else {
            frame.depth >= self.tuning.sacrifice_depth && lead(&frame.node.position) <= -FAR_AHEAD
        };
        is_due
            && frame.window.alpha.centi().min(0) - eval.score.centi() > self.tuning.sacrifice_margin
            && self.rules.forced_capture
            && !self.is_exhaustive
    }

    /// Whether `mv` uses up one of the last steps of a side that is being blocked. These run out too, and cost no depth.
    #[inline(always)]
    pub fn spends_last_tempo(&self, frame: &Frame, mv: Move) -> bool {
        let position = &frame.node.position;
        frame.is_blockade
            && lead(position) > 0
            && position.step_count() <= LAST_STEPS
            && !position.is_reversible(mv)
            && !self.is_short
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
