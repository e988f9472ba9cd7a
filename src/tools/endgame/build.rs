//! `endgame build`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use sysinfo::System;

use super::plan::{self, Step};
use super::roster::Roster;
use super::workshop::Workshop;
use super::{compress, solver, stats};
use crate::endgame::material::{ByMaterial, MAX_DATABASE_PIECES, Material};
use crate::endgame::slice;
use crate::tools::progress::Progress;
use crate::tools::threads::Threads;

const MEGABYTE: u64 = 1_000_000;

#[derive(clap::Args)]
pub struct Args {
    /// The folder for the databases; it is made if need be
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Build every position with up to this many pieces
    #[arg(long, value_parser = clap::value_parser!(u32).range(2..=i64::from(MAX_DATABASE_PIECES)))]
    pieces: u32,
    /// Threads to build with
    #[arg(long, default_value_t)]
    threads: Threads,
    /// The memory that the build may use, if not all that is free
    #[arg(long, value_name = "MB")]
    memory: Option<u32>,
}

pub fn run(args: Args) -> Result<()> {
    let workshop = Workshop::open(&args.folder)?;
    let has_table = |material| workshop.load_table(material).is_ok();
    let steps = plan::steps(args.pieces, |material| has_database(&args.folder, material), has_table);
    check_fit(&steps, &args)?;

    let all_steps = plan::steps(args.pieces, |_| false, |_| false);
    let [total, left] = [&all_steps, &steps].map(|steps| steps.iter().map(Step::work).sum::<u64>());
    let progress = Progress::new(total, total - left);
    let threads = args.threads.pool()?;
    for step in &steps {
        progress.advance(0, format!("solving {}", step.material));
        threads.install(|| take_step(step, &workshop)).context("the build stopped, and the same command resumes it")?;
        progress.advance(step.work(), format!("solved {}", step.material));
    }
    drop(progress);
    workshop.finish(args.pieces)?;

    let (folder, pieces, all) = (args.folder.display(), args.pieces, Material::up_to(args.pieces).count());
    let built = steps.iter().map(|step| step.material.both_turns().len()).sum::<usize>();
    Ok(writeln!(io::stdout(), "{folder} has all {all} databases of up to {pieces} pieces; {built} were built now")?)
}

fn has_database(folder: &Path, material: Material) -> bool {
    let result = stats::read_counts(folder, material);
    if let Err(error) = &result
        && slice::path(folder, material).exists()
    {
        writeln!(io::stderr(), "{error:#}; it will be built again").ok();
    }
    result.is_ok()
}

fn check_fit(steps: &[Step], args: &Args) -> Result<()> {
    let memory = steps.iter().map(Step::memory_bytes).max().unwrap_or(0);
    let allowed = args.memory.map(|megabytes| u64::from(megabytes) * MEGABYTE).or_else(free_memory);
    let needs =
        [("memory", memory, allowed), ("disk space", plan::disk_bytes(steps), fs4::available_space(&args.folder).ok())];
    for (resource, needed, available) in needs {
        // Where the system does not tell, the build is tried.
        let available = available.unwrap_or(u64::MAX);
        ensure!(
            needed <= available,
            "building {} pieces needs {} MB of {resource}, but only {} MB is available",
            args.pieces,
            needed.div_ceil(MEGABYTE),
            available / MEGABYTE
        );
    }
    Ok(())
}

fn free_memory() -> Option<u64> {
    let mut system = System::new();
    system.refresh_memory();
    // A container's own free memory leaves out the file cache, which would give way.
    let in_container = system.cgroup_limits().map(|limits| limits.total_memory.saturating_sub(limits.rss));
    in_container.into_iter().chain([system.available_memory()]).filter(|&bytes| bytes > 0).min()
}

fn take_step(step: &Step, workshop: &Workshop) -> Result<()> {
    let mut sequels = ByMaterial::default();
    for &sequel in &step.sequels {
        sequels.insert(sequel, workshop.load_table(sequel)?);
    }
    let (first, second) = (Roster::new(step.material.mover), Roster::new(step.material.waiter));
    let tables = solver::solve(&first, &second, &sequels);
    drop(sequels);
    for (table, (mover, waiter)) in tables.into_iter().zip([(&first, &second), (&second, &first)]) {
        let material = Material { mover: mover.force, waiter: waiter.force };
        if step.kept.contains(&material) {
            workshop.save_table(material, &table)?;
        }
        workshop.save_database(material, &compress::file_bytes(&table, mover, waiter))?;
    }
    step.spent.iter().try_for_each(|&material| workshop.discard_table(material))
}
