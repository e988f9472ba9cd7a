//! `endgame build` and `endgame plan`.

pub mod builder;
mod costs;
pub mod folder;
mod parts;
pub mod plan;
pub mod snakefile;
pub mod target;

use std::collections::HashSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use indicatif::HumanDuration;

use super::tables::layout::Grain;
use crate::endgame::default_folder;
use crate::notation::Printable;
use crate::support::memory;
use crate::support::progress::{Progress, note};
use crate::support::threads::Threads;
use builder::Builder;
use costs::{MEGABYTE, Memory};
use folder::BuildFolder;
use parts::Part;
use plan::{Plan, Product};
use target::{Target, TargetFlags};

#[derive(clap::Args)]
pub struct Args {
    /// The folder for the databases; it is made if need be [default: the one where every command looks]
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,
    #[command(flatten)]
    target: TargetFlags,
    /// Threads to build with
    #[arg(long, default_value_t)]
    threads: Threads,
    /// The memory that the build may use, if not all that is free
    #[arg(long, value_name = "MB")]
    memory: Option<u32>,
    /// Build only as far as this job of `endgame plan`; other jobs may run beside it
    #[arg(long)]
    part: Option<Part>,
}

pub fn run(args: Args) -> Result<()> {
    let (path, target) = (&folder_or_default(args.folder.clone())?, args.target.target());
    if let Some(part) = args.part {
        ensure!(target.has(part.material), "{part} is no part of a build of {target}");
    }
    let is_wanted = |part: Part| args.part.map_or(target.has(part.material), |last| last.needs(part));
    let folder = BuildFolder::open(path, args.part.is_some())?;
    let limit = args.memory.map(|megabytes| u64::from(megabytes) * MEGABYTE);
    let memory = limit.into_iter().chain(memory::available(args.threads)).min().unwrap_or(u64::MAX);
    // A job leaves the reading of whole files to the build that ends them all.
    let missing = missing(path, &[folder.targets()?, vec![target]].concat(), args.part.is_none());
    let mut builder = Builder { folder: &folder, grain: Grain::USUAL, memory, missing };

    let plan = builder.plan(is_wanted)?;
    announce(&plan, &folder.scratch, target, memory, args.threads)?;
    folder.begin(target)?;
    let progress = Progress::new(costs::total_work(&plan.steps), 0);
    let result = args.threads.pool()?.install(|| builder.build(is_wanted, &progress));
    result.context("the build stopped, and the same command resumes it")?;
    drop(progress);

    if let Some(part) = args.part {
        let is_last = builder.missing.is_empty();
        drop(folder);
        // If another job still runs, that one clears up.
        let alone = is_last.then(|| BuildFolder::open(path, false).ok()).flatten();
        alone.map_or(Ok(()), |folder| folder.finish(target))?;
        return Ok(writeln!(io::stdout(), "the part {part} is done")?);
    }
    folder.finish(target)?;

    let (name, all) = (Printable(path.display()), target.materials().count());
    let built =
        plan.steps.iter().flat_map(|step| &step.missing).filter(|it| matches!(it, Product::Database(_))).count();
    let summary = match target {
        Target::Pieces(pieces) => format!("of up to {pieces} pieces"),
        Target::Material(material) => format!("of {material} and what it leads to"),
    };
    Ok(writeln!(io::stdout(), "{name} has all {all} databases {summary}; {built} were built now")?)
}

fn folder_or_default(folder: Option<PathBuf>) -> Result<PathBuf> {
    folder.or_else(default_folder).context("there is no default folder, so name one")
}

fn missing(folder: &Path, targets: &[Target], is_thorough: bool) -> HashSet<Product> {
    let products = HashSet::<_>::from_iter(targets.iter().flat_map(|it| it.materials()).flat_map(Product::of));
    products.into_iter().filter(|product| !product.is_in(folder, is_thorough)).collect()
}

/// Says what the plan will take, or refuses it.
fn announce(plan: &Plan, scratch: &Path, target: Target, memory: u64, threads: Threads) -> Result<()> {
    let steps = &plan.steps;
    let most_memory = steps.iter().map(|step| Memory::of(step.material).total(memory)).max().unwrap_or(0);
    let disk = costs::disk_bytes(plan, |file| file.path(scratch).metadata().map_or(0, |file| file.len()));
    let free_disk = fs4::available_space(scratch);
    let needs = [("memory", most_memory, memory), ("disk space", disk, free_disk.unwrap_or(u64::MAX))];
    for (resource, needed, available) in needs {
        let (needed_megabytes, megabytes) = (needed.div_ceil(MEGABYTE), available / MEGABYTE);
        ensure!(
            needed <= available,
            "building {target} needs {needed_megabytes} MB of {resource}, but only {megabytes} MB is available"
        );
    }
    if !steps.is_empty() {
        let cores = threads.get().min(Threads::default().get()) as u32;
        let time = HumanDuration((costs::time(costs::total_work(steps)) / cores).max(Duration::from_secs(1)));
        let [memory, disk] = [most_memory, disk].map(|bytes| bytes.div_ceil(MEGABYTE));
        let threads = if threads == Threads::ONE { "one thread".to_owned() } else { format!("{threads} threads") };
        note(&format!(
            "this takes about {time} on {threads}, and up to {memory} MB of memory and {disk} MB of disk space"
        ));
    }
    Ok(())
}
