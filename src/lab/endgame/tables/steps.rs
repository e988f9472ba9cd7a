//! The steps within one group, army by army, so that a sweep can pick single rows.

use std::ops::Range;

use super::army_graph::ArmyGraph;
use super::tile::LANES;

/// Slots count from the group's first.
pub struct Steps {
    pub successors: Lists,
    pub predecessors: Lists,
}

impl Steps {
    pub fn new(graph: &ArmyGraph, blocks: Range<usize>) -> Self {
        let mut steps = Vec::new();
        for (block, first) in graph.blocks[blocks.clone()].iter().zip((0..).step_by(LANES)) {
            steps.extend(block.steps.all().map(|(row, target)| (first + row, target - blocks.start * LANES)));
        }
        let (slots, back) = (blocks.len() * LANES, steps.iter().map(|&(from, to)| (to, from)));
        Self { successors: Lists::new(slots, steps.iter().copied()), predecessors: Lists::new(slots, back) }
    }
}

/// A list of slots for each slot. All are filled up with the slot after the group's last, so that the end of a loop over one
/// is never mispredicted.
pub struct Lists {
    length: usize,
    slots: Vec<u32>,
}

impl Lists {
    fn new(slots: usize, pairs: impl Iterator<Item = (usize, usize)> + Clone) -> Self {
        let mut lengths = vec![0; slots];
        pairs.clone().for_each(|(owner, _)| lengths[owner] += 1);
        let length = lengths.iter().copied().max().unwrap_or(0);
        let mut lists = Self { length, slots: vec![slots as u32; slots * length] };
        for (owner, slot) in pairs {
            lengths[owner] -= 1;
            lists.slots[owner * length + lengths[owner]] = slot as u32;
        }
        lists
    }

    #[inline(always)]
    pub fn of(&self, slot: usize) -> impl Iterator<Item = usize> {
        self.slots[slot * self.length..][..self.length].iter().map(|&slot| slot as usize)
    }
}
