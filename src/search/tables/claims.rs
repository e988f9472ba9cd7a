//! How threads leave alone what another is busy with, as in ABDADA.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::search::limits::Depth;

/// Threads would each repeat a search of this depth, so they claim it and share its result.
pub const SHARED_DEPTH: Depth = 3;
const CLAIM_SLOTS: usize = 1 << 12;

/// The keys of the positions that threads are searching now. A lost or stale claim costs only time.
pub struct Claims(Vec<AtomicU64>);

impl Claims {
    pub fn new(threads: usize) -> Self {
        Self((0..if threads > 1 { CLAIM_SLOTS } else { 0 }).map(|_| AtomicU64::new(0)).collect())
    }

    #[inline(always)]
    pub fn is_taken(&self, key: u64, depth: Depth) -> bool {
        self.slot(key, depth).is_some_and(|slot| slot.load(Relaxed) == key)
    }

    /// It lasts until it is dropped.
    #[inline(always)]
    pub fn claim(&self, key: u64, depth: Depth) -> Option<impl Drop> {
        let slot = self.slot(key, depth).inspect(|slot| slot.store(key, Relaxed))?;
        Some(scopeguard::guard(slot, |slot| slot.store(0, Relaxed)))
    }

    #[inline(always)]
    fn slot(&self, key: u64, depth: Depth) -> Option<&AtomicU64> {
        self.0.get(key as usize % CLAIM_SLOTS).filter(|_| depth >= SHARED_DEPTH)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_claim_lasts_until_it_is_dropped_and_a_lone_thread_makes_none() {
        let (shared, alone) = (Claims::new(2), Claims::new(1));
        let claims = (shared.claim(77, 9), alone.claim(77, 9));
        assert!(shared.is_taken(77, 9) && !shared.is_taken(78, 9) && !alone.is_taken(77, 9));
        drop(claims);
        assert!(!shared.is_taken(77, 9));
    }
}
