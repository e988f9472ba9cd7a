//! Refusing a match that the machine has no memory for, before the system starts to kill processes.

use anyhow::{Context, Result, ensure};
use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};

use crate::support::threads;

/// Fails unless a copy of each of these processes fits in the free memory. One may stand several times.
pub fn ensure_room_for_copies(processes: &[u32]) -> Result<()> {
    let processes: Vec<Pid> = processes.iter().copied().map(Pid::from_u32).collect();
    let mut system = System::new();
    let memory_only = ProcessRefreshKind::nothing().without_tasks().with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&processes), false, memory_only);
    let needed: u64 = processes.iter().filter_map(|&id| system.process(id)).map(|process| process.memory()).sum();
    let free = free_bytes();
    ensure!(
        needed <= free || free == 0,
        "the players need {} MB more, and {} MB are free: lower --concurrency",
        needed >> 20,
        free >> 20
    );
    Ok(())
}

/// Whether there is too little to keep processes that are not playing.
pub fn is_short() -> bool {
    free_bytes() < 2 << 30
}

fn free_bytes() -> u64 {
    let mut system = System::new();
    system.refresh_memory();
    let free = system.available_memory() + system.free_swap();
    system.cgroup_limits().map_or(free, |cap| free.min(cap.total_memory.saturating_sub(cap.rss)))
}

pub fn ensure_room_for_threads() -> Result<()> {
    threads::ensure_room().context("the referee is out of memory")
}
