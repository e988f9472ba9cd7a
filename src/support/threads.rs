//! The value of a `--threads` flag.

use std::num::NonZeroUsize;
use std::str::FromStr;

use anyhow::{Context, Error, Result};
use rayon::ThreadPool;

use crate::system::memory;

/// More than any machine has cores. Starting a pool takes time as the square of its size.
const MAX_THREADS: usize = 1024;

/// How many threads to work with; by default, one for each core.
#[derive(Clone, Copy, PartialEq, Eq, Debug, derive_more::Display)]
pub struct Threads(usize);

impl Threads {
    pub const ONE: Self = Self(1);

    pub fn get(self) -> usize {
        self.0
    }

    pub fn pool(self) -> Result<ThreadPool> {
        memory::pool(self.0)
    }
}

impl Default for Threads {
    fn default() -> Self {
        Self(std::thread::available_parallelism().map_or(1, NonZeroUsize::get).min(MAX_THREADS))
    }
}

impl FromStr for Threads {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let count = text.parse().ok().filter(|count| (1..=MAX_THREADS).contains(count));
        count.map(Self).with_context(|| format!("the number of threads must be from 1 to {MAX_THREADS}"))
    }
}
