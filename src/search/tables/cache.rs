//! The node cache: what one thread has learnt of the nodes that it met last.
//!
//! Most nodes lie near the leaves, and are met again soon or never. This is small enough for the processor's own
//! cache, so they need not wait for the transposition table.

use super::table::PackedEntry;
use crate::eval::{Doubt, Priors};

const SLOTS: usize = 1 << 14;

/// Half a cache line.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub struct Slot {
    key: u64,
    pub entry: PackedEntry,
    /// As the evaluator gave them.
    pub evaluation: Option<(i16, Doubt)>,
    pub priors: Priors,
    pub has_priors: bool,
}

impl Slot {
    const EMPTY: Self =
        Self { key: 0, entry: PackedEntry::NONE, evaluation: None, priors: Priors::EVEN, has_priors: false };
}

pub struct NodeCache {
    slots: Box<[Slot; SLOTS]>,
    /// Mixed into the keys, so that clearing need not touch the slots.
    generation: u64,
}

impl NodeCache {
    pub fn new() -> Self {
        Self { slots: vec![Slot::EMPTY; SLOTS].try_into().ok().expect("the lengths agree"), generation: 0 }
    }

    pub fn clear(&mut self) {
        self.generation += 1;
    }

    #[inline(always)]
    pub fn prefetch(&self, key: u64) {
        crate::system::cpu::prefetch(&self.slots[index(key)]);
    }

    /// The slot of the position with `key`, emptied if it was another's.
    #[inline(always)]
    pub fn slot(&mut self, key: u64) -> &mut Slot {
        let (slot, key) = (&mut self.slots[index(key)], key ^ self.generation);
        if slot.key != key {
            *slot = Slot { key, ..Slot::EMPTY };
        }
        slot
    }
}

#[inline(always)]
fn index(key: u64) -> usize {
    (key >> 32) as usize % SLOTS
}
