//! Counting nodes, and looking at the budget every so many.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use super::budget::Budget;

/// Nodes between looks at the clock: about a tenth of a millisecond.
const POLL_INTERVAL: u64 = 256;
/// The first iteration may overrun any limit by this many nodes, so that its move is a sound one.
const GRACE_NODES: u64 = 20_000;

/// What all threads of a search have done.
#[derive(Default)]
pub struct Tally {
    nodes: AtomicU64,
    pub database_hits: AtomicU64,
    /// Set when the main thread has finished.
    pub is_over: AtomicBool,
}

/// The count of one thread.
pub struct Meter<'a> {
    budget: &'a Budget<'a>,
    tally: &'a Tally,
    nodes: u64,
    published_nodes: u64,
    next_poll: u64,
    has_result: bool,
    is_aborted: bool,
}

impl<'a> Meter<'a> {
    pub fn new(budget: &'a Budget<'a>, tally: &'a Tally) -> Self {
        Self { budget, tally, nodes: 0, published_nodes: 0, next_poll: 0, has_result: false, is_aborted: false }
    }

    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    /// Once this is so, scores mean nothing and the search unwinds.
    #[inline(always)]
    pub fn is_aborted(&self) -> bool {
        self.is_aborted
    }

    /// The root is no place to stop.
    pub fn count_root(&mut self) {
        self.nodes += 1;
    }

    #[inline(always)]
    pub fn count_node(&mut self) {
        self.nodes += 1;
        if self.nodes >= self.next_poll {
            self.poll();
        }
    }

    /// There is a move to give, so limits now apply.
    pub fn end_grace(&mut self) {
        self.has_result = true;
    }

    /// Adds this thread's count to the tally, and returns the nodes of all threads.
    pub fn publish(&mut self) -> u64 {
        let fresh = self.nodes - self.published_nodes;
        self.published_nodes = self.nodes;
        self.tally.nodes.fetch_add(fresh, Relaxed) + fresh
    }

    #[cold]
    pub fn poll(&mut self) {
        let nodes = self.publish();
        let may_stop = self.has_result || self.nodes >= GRACE_NODES;
        self.is_aborted |= self.tally.is_over.load(Relaxed) || (may_stop && self.budget.is_spent(nodes));
        // Early nodes can be slow: the system hands out the table's memory as it is first touched.
        let interval = POLL_INTERVAL.min(8 + self.nodes / 16);
        self.next_poll = self.nodes + self.budget.nodes_left(nodes).clamp(1, interval);
    }
}
