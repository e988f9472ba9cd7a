//! The steps within one group, army by army, so that a sweep can pick single rows.

use std::ops::Range;

use super::army_graph::ArmyGraph;
use super::tile::{LANES, ones};

/// If one reply has changed for so many open rows, nearly all of those are due, and finding which would not pay.
const OPEN_ROWS_A_CHANGE: u32 = 3;

/// Slots count from the group's first.
pub struct Steps {
    pub successors: Lists,
    predecessors: Lists,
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

    /// Marks the armies with a step to a row that has `changed`, or more. Returns whether there is anything to do.
    #[inline(always)]
    pub fn mark_due(
        &self,
        due: &mut [[bool; LANES]],
        open: impl Iterator<Item = u64>,
        changed: impl Iterator<Item = u64> + Clone,
    ) -> bool {
        let changes @ 1.. = changed.clone().map(u64::count_ones).sum::<u32>() else { return false };
        let open_rows @ 1.. = open.map(u64::count_ones).sum::<u32>() else { return false };
        let (due, are_all_due) = (due.as_flattened_mut(), changes * OPEN_ROWS_A_CHANGE >= open_rows);
        due.fill(are_all_due);
        for (block, rows) in changed.enumerate().filter(|_| !are_all_due) {
            for row in ones(rows) {
                self.predecessors.of(block * LANES + row).for_each(|slot| due[slot] = true);
            }
        }
        true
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
