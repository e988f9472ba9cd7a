//! How the builder divides the armies of a force.
//!
//! Armies are numbered by their men first, and men never go back. So a run of armies that has every
//! placement of the kings for its men, a *group*, can be left only for a later one. A group fills whole
//! *blocks* of `LANES` slots, and a *division* of some groups is one side of a segment of a file.

use std::ops::Range;

use super::tile::LANES;
use crate::endgame::army::Army;
use crate::endgame::material::{Force, binomial};

/// The numbers of armies to aim for.
#[derive(Clone, Copy)]
pub struct Grain {
    pub group: usize,
    pub division: usize,
}

impl Grain {
    /// Two groups against each other fit in the processor's cache, and two divisions in 64 MB.
    pub const USUAL: Self = Self { group: 512, division: 1 << 14 };
}

#[derive(Clone, Copy)]
pub struct Layout {
    pub force: Force,
    pub grain: Grain,
    pub group_armies: usize,
    pub group_blocks: usize,
    pub division_groups: usize,
}

impl Layout {
    pub fn new(force: Force, grain: Grain) -> Self {
        let king_placements = binomial(32 - force.men, force.kings);
        let group_armies = (king_placements * (grain.group / king_placements).max(1)).min(force.army_count());
        // Five or six pieces meet only one or two, which have few armies.
        let division_armies = if force.pieces() > 4 { 16 * grain.division } else { grain.division };
        let division_groups = (division_armies / group_armies).max(1);
        Self { force, grain, group_armies, group_blocks: group_armies.div_ceil(LANES), division_groups }
    }

    /// The layout of another force in the same build.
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

    pub fn group_count(&self) -> usize {
        self.force.army_count().div_ceil(self.group_armies)
    }

    pub fn block_count(&self) -> usize {
        let full_groups = self.group_count() - 1;
        full_groups * self.group_blocks + (self.force.army_count() - full_groups * self.group_armies).div_ceil(LANES)
    }

    pub fn division_count(&self) -> usize {
        self.group_count().div_ceil(self.division_groups)
    }

    pub fn division_armies(&self) -> usize {
        self.division_groups * self.group_armies
    }

    pub fn groups_of_division(&self, division: usize) -> Range<usize> {
        division * self.division_groups..self.group_count().min((division + 1) * self.division_groups)
    }

    pub fn blocks_of_groups(&self, groups: Range<usize>) -> Range<usize> {
        groups.start * self.group_blocks..self.block_count().min(groups.end * self.group_blocks)
    }
}
