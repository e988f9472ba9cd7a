//! How the builder divides the armies of a force.
//!
//! Armies are numbered by their men first, and men never go back. So a run of armies that has every
//! placement of the kings for its men, a *group*, can be left only for a later one. A group fills whole
//! *blocks* of `LANES` slots, and a *division* of some groups is solved at once against one of the other side.
//! A *span* is one side of a segment of a file: a division, or a piece of one that is too large.

use std::ops::Range;

use super::tile::LANES;
use crate::endgame::army::Army;
use crate::endgame::material::{Force, MAN_SQUARES, Material, binomial};

/// The numbers of armies to aim for.
#[derive(Clone, Copy)]
pub struct Grain {
    pub group: usize,
    pub division: usize,
}

impl Grain {
    /// Two groups against each other fit in the processor's cache, and two divisions in 64 MB.
    pub const USUAL: Self = Self { group: 512, division: 1 << 14 };

    /// The mover's and the waiter's.
    pub fn layouts(self, material: Material) -> [Layout; 2] {
        [material, material.passed()].map(|Material { mover, waiter }| {
            // One or two pieces have few armies.
            let factor = if mover.pieces() > 4 && waiter.pieces() <= 2 { 16 } else { 1 };
            Layout::new(mover, Self { division: factor * self.division, ..self })
        })
    }
}

#[derive(Clone, Copy)]
pub struct Layout {
    pub force: Force,
    grain: Grain,
    pub group_armies: usize,
    pub group_blocks: usize,
    division_groups: usize,
}

impl Layout {
    fn new(force: Force, grain: Grain) -> Self {
        let king_placements = binomial(32 - force.men, force.kings);
        let group_armies = (king_placements * (grain.group / king_placements).max(1)).min(force.army_count());
        let division_groups = (grain.division / group_armies).max(1);
        Self { force, grain, group_armies, group_blocks: group_armies.div_ceil(LANES), division_groups }
    }

    /// For the slots of another force in the same build.
    pub fn with_force(self, force: Force) -> Self {
        Self::new(force, self.grain)
    }

    /// The army's row or lane in a table.
    #[inline(always)]
    pub fn slot(&self, army: Army) -> usize {
        // Division is quicker in 32 bits.
        let (number, group_armies) = (army.number() as u32, self.group_armies as u32);
        (number / group_armies) as usize * self.group_blocks * LANES + (number % group_armies) as usize
    }

    /// The armies of a block, lane by lane.
    pub fn armies(&self, block: usize) -> impl Iterator<Item = Army> + use<> {
        let place = block % self.group_blocks * LANES;
        let armies = self.force.armies_from(block / self.group_blocks * self.group_armies + place);
        armies.take(LANES.min(self.group_armies - place))
    }

    fn group_count(&self) -> usize {
        self.force.army_count().div_ceil(self.group_armies)
    }

    pub fn block_count(&self) -> usize {
        let full_groups = self.group_count() - 1;
        full_groups * self.group_blocks + (self.force.army_count() - full_groups * self.group_armies).div_ceil(LANES)
    }

    pub fn division_count(&self) -> usize {
        self.group_count().div_ceil(self.division_groups)
    }

    /// The later divisions that a step from this one may lead to.
    pub fn reach(&self, division: usize) -> Range<usize> {
        let (Force { kings, men }, armies) = (self.force, self.division_groups * self.group_armies);
        let last = self.force.armies_from(self.force.army_count().min((division + 1) * armies) - 1).next();
        let leader = last.and_then(|army| army.men.into_iter().last()).map_or(0, |man| man.index() as u32);
        // No step takes a man more than five squares on.
        let within_reach = binomial(MAN_SQUARES.min(leader + 6), men) * binomial(32 - men, kings);
        division + 1..within_reach.div_ceil(armies)
    }

    /// Only kings alone make a group so large, and it is their one division.
    fn is_cut(&self) -> bool {
        self.force.men == 0 && self.group_armies > 4 * self.grain.division
    }

    pub fn span_armies(&self) -> usize {
        if self.is_cut() { self.span_blocks() * LANES } else { self.division_groups * self.group_armies }
    }

    pub fn span_blocks(&self) -> usize {
        if self.is_cut() { self.grain.division.div_ceil(LANES) } else { self.division_groups * self.group_blocks }
    }

    pub fn span_count(&self) -> usize {
        self.block_count().div_ceil(self.span_blocks())
    }

    pub fn spans_of_division(&self, division: usize) -> Range<usize> {
        if self.is_cut() { 0..self.span_count() } else { division..division + 1 }
    }

    pub fn blocks_of_span(&self, span: usize) -> Range<usize> {
        span * self.span_blocks()..self.block_count().min((span + 1) * self.span_blocks())
    }

    pub fn blocks_of_division(&self, division: usize) -> Range<usize> {
        self.blocks_of_groups(self.groups_of_division(division))
    }

    pub fn groups_of_division(&self, division: usize) -> Range<usize> {
        division * self.division_groups..self.group_count().min((division + 1) * self.division_groups)
    }

    pub fn blocks_of_groups(&self, groups: Range<usize>) -> Range<usize> {
        groups.start * self.group_blocks..self.block_count().min(groups.end * self.group_blocks)
    }
}

/// Pieces of `size`, but for the last.
pub fn cut(blocks: Range<usize>, size: usize) -> impl Iterator<Item = Range<usize>> + Clone {
    blocks.clone().step_by(size).map(move |start| start..blocks.end.min(start + size))
}
