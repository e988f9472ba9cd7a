//! How much memory a job may take.

use sysinfo::System;

use super::threads::Threads;

/// The bytes that are free for so many threads to use, if the system tells.
pub fn available(threads: Threads) -> Option<u64> {
    let mut system = System::new();
    system.refresh_memory();
    // A container's own free memory leaves out the file cache, which would give way.
    let in_container = system.cgroup_limits().map(|limits| limits.total_memory.saturating_sub(limits.rss));
    let free = in_container.into_iter().chain([system.available_memory()]).filter(|&bytes| bytes > 0);
    free.chain(under_limits(threads)).min()
}

/// What `ulimit -v` and `ulimit -d` leave.
#[cfg(unix)]
fn under_limits(threads: Threads) -> Option<u64> {
    /// The addresses that the program takes, and that the allocator sets aside for each thread.
    const RESERVED_BYTES: u64 = 70 << 20;
    let limit = |resource| {
        let mut limit = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: 0 };
        // SAFETY: the pointer is to one valid `rlimit`.
        unsafe { libc::getrlimit(resource, &raw mut limit) };
        #[allow(clippy::useless_conversion, reason = "the type is not the same on every system")]
        u64::try_from(limit.rlim_cur).ok().filter(|_| limit.rlim_cur != libc::RLIM_INFINITY)
    };
    let least = [libc::RLIMIT_AS, libc::RLIMIT_DATA].into_iter().filter_map(limit).min()?;
    Some(least.saturating_sub(RESERVED_BYTES * (1 + threads.get() as u64)))
}

#[cfg(not(unix))]
fn under_limits(_: Threads) -> Option<u64> {
    None
}
