//! Which of a network's blocks feed which head.

use std::ops::Range;

use super::features::HEADS;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Layout {
    /// The blocks that feed one head.
    pub width: usize,
    /// Whether each head has blocks of its own.
    pub is_split: bool,
}

impl Layout {
    /// The blocks of the whole network.
    pub fn blocks(self) -> usize {
        self.feeding(HEADS - 1).end
    }

    #[inline(always)]
    pub fn feeding(self, head: usize) -> Range<usize> {
        let first = if self.is_split { head * self.width } else { 0 };
        first..first + self.width
    }
}
