//! How much memory a job may take. Swap does not count: what is swapped out is too slow to search or build in.

use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};

use super::threads::Threads;
use crate::system::memory::affordable_megabytes;

/// The bytes that are free on the machine, or in its container, if the system tells.
pub fn free() -> Option<u64> {
    let mut system = System::new();
    system.refresh_memory();
    // A container's own free memory leaves out the file cache, which would give way.
    let in_container = system.cgroup_limits().map(|limits| limits.total_memory.saturating_sub(limits.rss));
    in_container.into_iter().chain([system.available_memory()]).filter(|&bytes| bytes > 0).min()
}

/// The part of that which a cap on this process leaves, once it has started so many threads.
pub fn available(threads: Threads) -> Option<u64> {
    Some((affordable_megabytes((free()? >> 20) as usize, threads.get()) as u64) << 20)
}

/// The bytes that these processes hold. One may stand several times.
pub fn held_by(processes: &[u32]) -> u64 {
    let (processes, mut system) = (Vec::from_iter(processes.iter().copied().map(Pid::from_u32)), System::new());
    let memory_only = ProcessRefreshKind::nothing().without_tasks().with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&processes), false, memory_only);
    processes.iter().filter_map(|&id| system.process(id)).map(|process| process.memory()).sum()
}
