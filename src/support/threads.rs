//! The value of a `--threads` flag.

use std::fmt;
use std::num::NonZeroUsize;
use std::str::FromStr;

use anyhow::{Context, Error, Result, anyhow};
use memmap2::MmapMut;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// More than any machine has cores. Starting a pool takes time as the square of its size.
const MAX_THREADS: usize = 1024;

/// How many threads to work with; by default, one for each core.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Threads(usize);

impl Threads {
    pub fn get(self) -> usize {
        self.0
    }

    pub fn pool(self) -> Result<ThreadPool> {
        ThreadPoolBuilder::new()
            .num_threads(self.0)
            .spawn_handler(|worker| {
                ensure_room().and_then(|()| std::thread::Builder::new().spawn(|| worker.run()).map(drop))
            })
            .build()
            .map_err(|error| anyhow!("cannot start {self} threads: {error}"))
    }
}

/// Under a cap on this process's memory, a thread that gets its stack and nothing more would abort the program.
pub fn ensure_room() -> std::io::Result<()> {
    MmapMut::map_anon(16 << 20).map(drop)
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

impl fmt::Display for Threads {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
