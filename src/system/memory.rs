//! Keeping within a cap on the process's memory. A small allocation that fails ends the program, so tables and
//! threads are made only where they leave room for the small ones.

use std::{io, thread};

use anyhow::{Context, Result, anyhow};
use memmap2::MmapOptions;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::system::MmapMut;

pub const MEGABYTE: usize = 1 << 20;
/// For stacks, input and the searches' lists.
const HEADROOM: usize = 16 * MEGABYTE;
/// The address space of a thread: its stack, and the arena that glibc's allocator reserves for it.
const THREAD: usize = 68 * MEGABYTE;

/// Zeroed memory. A mapping no larger than an ordinary allocation is made in any case.
pub(super) fn map(bytes: usize) -> io::Result<MmapMut> {
    let memory = MmapMut::map_anon(bytes)?;
    if cfg!(target_family = "wasm") || bytes < MEGABYTE { Ok(memory) } else { reserve(HEADROOM).map(|()| memory) }
}

/// Every thread starts here: one that got its stack and nothing more would end the program.
#[expect(clippy::disallowed_methods)]
pub fn thread() -> io::Result<thread::Builder> {
    reserve(HEADROOM).map(|()| thread::Builder::new()).map_err(|_| io::ErrorKind::OutOfMemory.into())
}

pub fn spawn<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<thread::JoinHandle<T>> {
    thread().and_then(|thread| thread.spawn(work)).context("cannot start a thread")
}

#[expect(clippy::disallowed_methods)]
pub fn pool(threads: usize) -> Result<ThreadPool> {
    ThreadPoolBuilder::new()
        .num_threads(threads)
        .spawn_handler(|worker| thread()?.spawn(|| worker.run()).map(drop))
        .build()
        .map_err(|error| anyhow!("cannot start {threads} threads: {error}"))
}

/// As many of `wanted` further threads as there is room for.
pub fn affordable_threads(wanted: usize) -> usize {
    most_that_fit(wanted, THREAD, 0)
}

/// As many of `wanted` megabytes as there is room for, beside so many further threads.
pub fn affordable_megabytes(wanted: usize, threads: usize) -> usize {
    most_that_fit(wanted, MEGABYTE, threads * THREAD)
}

/// Only Linux both enforces a cap and lets it be tried at no cost.
fn most_that_fit(wanted: usize, size: usize, beside: usize) -> usize {
    let fits = |count: usize| reserve(count.saturating_mul(size).saturating_add(HEADROOM + beside)).is_ok();
    if wanted == 0 || cfg!(not(target_os = "linux")) || fits(wanted) {
        return wanted;
    }
    (0..=wanted.ilog2())
        .rev()
        .fold(0, |most, bit| if fits(most | 1 << bit) { most | 1 << bit } else { most })
        .min(wanted)
}

fn reserve(bytes: usize) -> io::Result<()> {
    MmapOptions::new().len(bytes).no_reserve_swap().map_anon().map(drop)
}
