//! Sacrifices. Pruning ends any line in which a side is far behind, so the two ways in which such a side can still
//! win are spared: more shots, and a block that leaves the other side without a move.

use super::pruning::{Frame, Pruning};
use crate::rules::{Move, Position, Rules};
use crate::search::limits::Depth;
use crate::search::path::Node;

/// Enough for four shots by either side.
const FORCING_PLIES: usize = 8;
/// A sacrifice is followed this many plies for each piece that it has cost...
const PLIES_PER_PIECE: Depth = 3;
/// ...at this depth of the root, and one more for every four beyond it.
const USUAL_ROOT_DEPTH: Depth = 20;
const MIN_COMBINATION_DEPTH: Depth = 2;
/// In pieces. One piece is won and lost all over the tree, and there are too many such lines to spare.
const FAR_AHEAD: i32 = 2;
/// A side with no more steps than this is in danger of a block...
const FEW_STEPS: u32 = 5;
/// ...and with no more than this it is close to one.
const LAST_STEPS: u32 = 3;

pub struct Sacrifices {
    forced_capture: bool,
}

impl Sacrifices {
    pub fn new(rules: Rules) -> Self {
        Self { forced_capture: rules.forced_capture }
    }

    /// Whether all moves since the root but one have been captures or shots, the steps that force one. Few lines are like
    /// that, so once the search can afford it, each is followed however bad it looks.
    #[inline(always)]
    pub fn is_forcing_line(&self, node: &Node, has_capture: bool, root_depth: Depth, pruning: &Pruning) -> bool {
        node.ply < FORCING_PLIES
            && node.free_steps <= 1 + u8::from(has_capture)
            && root_depth >= pruning.tuning.forcing_depth
            && self.forced_capture
            && !pruning.is_exhaustive
    }

    /// Whether the mover is so many pieces behind, so near the root, that this may be a combination. Further out, it
    /// has nearly always lost them by mistakes.
    #[inline(always)]
    pub fn is_combination(&self, node: &Node, root_depth: Depth) -> bool {
        let deficit = -lead(&node.position);
        deficit > 0 && node.ply as Depth <= PLIES_PER_PIECE * deficit + (root_depth - USUAL_ROOT_DEPTH).div_euclid(4)
    }

    /// Whether the mover has given up pieces for nothing that shows yet. Its shots are then
    /// all searched and cost no depth. Each gives up a piece, so they run out.
    #[inline(always)]
    pub fn is_sacrificing(&self, frame: &Frame, pruning: &Pruning) -> bool {
        let Some(eval) = frame.eval else { return false };
        let is_due = if frame.is_combination {
            frame.depth >= MIN_COMBINATION_DEPTH
        } else {
            frame.depth >= pruning.tuning.sacrifice_depth && lead(&frame.node.position) <= -FAR_AHEAD
        };
        is_due
            && frame.window.alpha.centi().min(0) - eval.score.centi() > pruning.tuning.sacrifice_margin
            && self.forced_capture
            && !pruning.is_exhaustive
    }

    /// Whether `mv` uses up one of the last steps of a side that is being blocked. These run out too, and cost no depth.
    #[inline(always)]
    pub fn spends_last_tempo(&self, frame: &Frame, mv: Move, pruning: &Pruning) -> bool {
        let position = &frame.node.position;
        frame.is_blockade
            && lead(position) > 0
            && position.step_count() <= LAST_STEPS
            && !position.is_reversible(mv)
            && !pruning.is_exhaustive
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
