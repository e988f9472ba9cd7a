//! Refusing a match that the machine has no memory for, before the system starts to kill processes.

use anyhow::{Context, Result, ensure};
use memmap2::MmapMut;
use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};

/// Fails unless `copies` more of each of these processes fit in the free memory.
pub fn ensure_room_for(processes: &[u32], copies: usize) -> Result<()> {
    let processes: Vec<Pid> = processes.iter().copied().map(Pid::from_u32).collect();
    let mut system = System::new();
    system.refresh_memory();
    let memory_only = ProcessRefreshKind::nothing().without_tasks().with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&processes), false, memory_only);
    let each: u64 = processes.iter().filter_map(|&id| system.process(id)).map(|process| process.memory()).sum();
    let free = system.available_memory() + system.free_swap();
    let free = system.cgroup_limits().map_or(free, |cap| free.min(cap.total_memory.saturating_sub(cap.rss)));
    ensure!(
        each * copies as u64 <= free || free == 0,
        "the players of one game take {} MB, and {} MB are free: lower --concurrency",
        each >> 20,
        free >> 20
    );
    Ok(())
}

/// Under a cap on this process's memory, a thread that gets its stack and nothing more would abort the program.
pub fn ensure_room_for_threads() -> Result<()> {
    MmapMut::map_anon(16 << 20).map(drop).context("the referee is out of memory")
}
