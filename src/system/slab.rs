//! Zeroed memory that threads share, and that the system hands out only as it is touched.

use std::io;
use std::marker::PhantomData;
use std::ops::Deref;
use std::sync::atomic::AtomicU32;

use anyhow::{Context, Result};

use super::{MmapMut, memory};

/// # Safety
///
/// The type must consist of atomic integers alone.
pub unsafe trait Atomics: Sync {}

// SAFETY: it is one.
unsafe impl Atomics for AtomicU32 {}

pub struct Slab<T> {
    memory: MmapMut,
    items: PhantomData<T>,
}

impl<T: Atomics> Slab<T> {
    pub fn new(length: usize) -> Result<Self> {
        let slab = Self::with_small_pages(length).inspect(Self::ask_for_huge_pages);
        slab.with_context(|| format!("cannot reserve {} MB", (length * size_of::<T>()) >> 20))
    }

    /// Huge pages are faster, but the first touch of each is slow.
    pub fn with_small_pages(length: usize) -> io::Result<Self> {
        Ok(Self { memory: memory::map(length.saturating_mul(size_of::<T>()))?, items: PhantomData })
    }

    /// Only a hint: everything works without them.
    pub fn ask_for_huge_pages(&self) {
        #[cfg(target_os = "linux")]
        self.memory.advise(memmap2::Advice::HugePage).ok();
    }

    pub fn clear(&mut self) {
        self.memory.fill(0);
    }
}

impl<T: Atomics> Deref for Slab<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: the mapping is writable and aligned to a page, any bytes are valid atomics, and
        // nothing else refers to it.
        unsafe { std::slice::from_raw_parts(self.memory.as_ptr().cast(), self.memory.len() / size_of::<T>()) }
    }
}
