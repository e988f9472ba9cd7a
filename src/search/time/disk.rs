//! When the search may wait for the disk.

use std::time::Duration;

use super::budget::Budget;
use crate::search::limits::Depth;

/// From this depth on, a value saves enough search to deserve the greatest share of time.
const DEEP: Depth = 4;

pub struct DiskGate<'a> {
    budget: &'a Budget<'a>,
    waited: Duration,
    slowest: Duration,
    /// Set by each read, after which the search must look at the clock.
    pub has_read: bool,
}

impl<'a> DiskGate<'a> {
    pub fn new(budget: &'a Budget<'a>) -> Self {
        Self { budget, waited: Duration::ZERO, slowest: Duration::ZERO, has_read: false }
    }

    /// Calls `read` for a node with `depth` still to search, if there is time for it.
    pub fn read<T>(&mut self, depth: Depth, read: impl FnOnce() -> Option<T>) -> Option<T> {
        let began = self.budget.elapsed();
        if !self.is_open(depth, began) {
            return None;
        }
        let value = read();
        let wait = self.budget.elapsed() - began;
        (self.waited, self.slowest, self.has_read) = (self.waited + wait, self.slowest.max(wait), true);
        value
    }

    /// Reads may take a quarter of the time for a leaf, and up to three quarters for deep nodes. None begins
    /// that could outlast the deadline.
    fn is_open(&self, depth: Depth, elapsed: Duration) -> bool {
        let eighths = 2 + depth.clamp(0, DEEP) as u32;
        let is_affordable = self.budget.is_repeatable() || self.waited <= elapsed * eighths / 8;
        is_affordable && self.budget.has_time_for(self.slowest)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::{Control, Limits};

    #[test]
    fn a_slow_disk_is_read_only_for_deep_nodes_and_never_past_the_deadline() {
        let (control, hour) = (Control::new(), Duration::from_secs(3600));
        let open_depths = |limits: Limits, waited: u32, slowest| {
            let budget = Budget::new(&limits, &control, Duration::ZERO);
            let gate = DiskGate { waited: hour * waited / 100, slowest, ..DiskGate::new(&budget) };
            [0, 2, 9].map(|depth| gate.is_open(depth, hour))
        };
        let timed = || Limits { move_time: Some(hour), ..Limits::default() };
        assert_eq!(open_depths(timed(), 10, Duration::ZERO), [true, true, true]);
        assert_eq!(open_depths(timed(), 60, Duration::ZERO), [false, false, true]);
        assert_eq!(open_depths(timed(), 80, Duration::ZERO), [false, false, false]);
        assert_eq!(open_depths(timed(), 10, hour), [false, false, false]);
        let counted = || Limits { nodes: Some(9), ..Limits::default() };
        assert_eq!(open_depths(counted(), 99, hour), [true, true, true]);
        control.stop();
        assert_eq!(open_depths(counted(), 0, Duration::ZERO), [false, false, false]);
    }
}
