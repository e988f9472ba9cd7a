//! The clock, memory and waiting in WebAssembly. The host is `npm/worker.js`.

use std::cell::Cell;
use std::io;
use std::ops::{Deref, DerefMut, Sub};
use std::time::Duration;

use bytemuck::{Pod, Zeroable};

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    safe fn milliseconds() -> f64;
    /// Every few milliseconds, lets the host hand over the input that has come. The caller holds no lock.
    pub safe fn admit_input();
    /// Returns once the host has handed over more input. The caller holds no lock.
    pub safe fn await_input();
}

thread_local! {
    static IS_UNSUSPENDABLE: Cell<bool> = const { Cell::new(false) };
}

/// Code that can be suspended runs a sixth slower, so `work` is compiled twice, and brief work gets the plain copy.
#[inline(always)]
pub fn admit_input_unless<R>(is_brief: bool, work: impl FnOnce() -> R) -> R {
    if is_brief || IS_UNSUSPENDABLE.get() { run_unsuspendable(work) } else { run_suspendable(work) }
}

/// `.ci/build-npm` has Asyncify leave the functions of this name alone.
#[inline(never)]
fn run_unsuspendable<R>(work: impl FnOnce() -> R) -> R {
    let before = IS_UNSUSPENDABLE.replace(true);
    let result = work();
    IS_UNSUSPENDABLE.set(before);
    result
}

#[inline(never)]
fn run_suspendable<R>(work: impl FnOnce() -> R) -> R {
    admit_input();
    work()
}

/// Stands in for the standard library's, which panics here.
#[derive(Clone, Copy, Debug)]
pub struct Instant(Duration);

impl Instant {
    pub fn now() -> Self {
        Self(Duration::from_secs_f64(milliseconds() / 1000.0))
    }

    pub fn elapsed(&self) -> Duration {
        Self::now() - *self
    }
}

impl Sub for Instant {
    type Output = Duration;

    fn sub(self, earlier: Self) -> Duration {
        self.0.saturating_sub(earlier.0)
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(4096))]
struct Page([u8; 4096]);

/// Stands in for an anonymous mapping: zeroed pages.
pub struct MmapMut(Vec<Page>);

impl MmapMut {
    pub fn map_anon(bytes: usize) -> io::Result<Self> {
        let (mut pages, count) = (Vec::new(), bytes.div_ceil(size_of::<Page>()));
        pages.try_reserve_exact(count)?;
        pages.resize(count, Page::zeroed());
        Ok(Self(pages))
    }
}

impl Deref for MmapMut {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        bytemuck::cast_slice(&self.0)
    }
}

impl DerefMut for MmapMut {
    fn deref_mut(&mut self) -> &mut [u8] {
        bytemuck::cast_slice_mut(&mut self.0)
    }
}
