//! What the engine needs from the processor and the operating system. WebAssembly gets the latter from its host.

pub mod container;
pub mod cpu;
pub mod memory;
pub mod slab;
pub mod vectors;
#[cfg(target_family = "wasm")]
mod wasm;

use std::sync::{Mutex, MutexGuard, PoisonError};

#[cfg(target_family = "wasm")]
pub use wasm::*;
#[cfg(not(target_family = "wasm"))]
pub use {memmap2::MmapMut, std::time::Instant};

/// WebAssembly has no further threads, because they need server headers that static hosts do not send.
pub const HAS_THREADS: bool = cfg!(not(target_family = "wasm"));

/// Long work calls this often, holding no lock, so that input is read even with no thread to read it.
#[cfg(not(target_family = "wasm"))]
#[inline(always)]
pub fn admit_input() {}

/// Does `work`, a step of a hot recursion, and admits input unless it is brief.
#[cfg(not(target_family = "wasm"))]
#[inline(always)]
pub fn admit_input_unless<R>(_is_brief: bool, work: impl FnOnce() -> R) -> R {
    work()
}

/// A panic is reported where it happens, and must not take the other threads with it.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
