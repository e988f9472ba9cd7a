//! Keeping within a cap on the process's memory. A small allocation that fails ends the program, so tables and
//! threads are made only where they leave room for the small ones.

use std::{io, thread};

use memmap2::MmapOptions;

use crate::system::MmapMut;

const MEGABYTE: usize = 1 << 20;
/// For stacks, input and the searches' lists.
const HEADROOM: usize = 16 * MEGABYTE;
/// The address space of a thread: its stack, and the arena that glibc's allocator reserves for it.
const THREAD: usize = 68 * MEGABYTE;

/// Zeroed memory, whose pages the system hands out as they are touched.
pub fn map(megabytes: usize) -> io::Result<MmapMut> {
    let memory = MmapMut::map_anon(megabytes.saturating_mul(MEGABYTE))?;
    if cfg!(target_family = "wasm") { Ok(memory) } else { reserve(HEADROOM).map(|()| memory) }
}

/// Every thread starts here: one that got its stack and nothing more would end the program.
pub fn thread() -> io::Result<thread::Builder> {
    reserve(HEADROOM).map(|()| thread::Builder::new())
}

/// As many of `wanted` further threads as there is room for.
pub fn affordable_threads(wanted: usize) -> usize {
    let fits = |&threads: &usize| cfg!(not(target_os = "linux")) || reserve(HEADROOM + threads * THREAD).is_ok();
    (1..=wanted).rev().find(fits).unwrap_or(0)
}

fn reserve(bytes: usize) -> io::Result<()> {
    MmapOptions::new().len(bytes).no_reserve_swap().map_anon().map(drop)
}
