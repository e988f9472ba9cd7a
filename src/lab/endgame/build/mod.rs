//! `endgame build`.

pub mod folder;
pub mod plan;
pub mod work_table;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;

use super::compress::Compressor;
use super::solver;
use super::tables::army_graph::ArmyGraph;
use crate::endgame::material::{ByMaterial, MAX_DATABASE_PIECES, Material};
use crate::endgame::slice::Slice;
use crate::endgame::{Error, default_folder};
use crate::notation::Printable;
use crate::support::memory;
use crate::support::outputs::AtomicFile;
use crate::support::progress::{Progress, note};
use crate::support::threads::Threads;
use folder::BuildFolder;
use plan::{Step, layouts};

const MEGABYTE: u64 = 1_000_000;

#[derive(clap::Args)]
pub struct Args {
    /// The folder for the databases; it is made if need be [default: the one where every command looks]
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,
    /// Build every position with up to this many pieces; of eight, four against four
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
    let path = &args.folder.clone().or_else(default_folder).context("there is no default folder, so name one")?;
    let folder = BuildFolder::open(path)?;
    let has_table = |material, rows| work_table::holds(&folder.table_path(material), material, rows);
    let steps = plan::steps(args.pieces, |material| has_database(path, material), has_table);
    check_fit(&steps, path, &args)?;

    let all_steps = plan::steps(args.pieces, |_| false, |_, _| false);
    let [total, left] = [&all_steps, &steps].map(|steps| steps.iter().map(Step::work).sum::<u64>());
    let (progress, threads) = (Progress::new(total, total - left), args.threads.pool()?);
    for step in &steps {
        let result = threads.install(|| take_step(step, &folder, &progress));
        result.context("the build stopped, and the same command resumes it")?;
    }
    drop(progress);
    folder.finish(args.pieces)?;

    let (folder, pieces, all) = (Printable(path.display()), args.pieces, Material::up_to(args.pieces).count());
    let built = steps.iter().map(|step| step.missing.len()).sum::<usize>();
    Ok(writeln!(io::stdout(), "{folder} has all {all} databases of up to {pieces} pieces; {built} were built now")?)
}

fn has_database(folder: &Path, material: Material) -> bool {
    let result = Slice::open(folder, material).and_then(|slice| slice.check());
    if let Err(error @ Error::Damaged { .. }) = &result {
        note(&format!("{error}; it will be built again"));
    }
    result.is_ok()
}

fn check_fit(steps: &[Step], folder: &Path, args: &Args) -> Result<()> {
    let memory = steps.iter().map(Step::memory_bytes).max().unwrap_or(0);
    let allowed = args
        .memory
        .map(|megabytes| u64::from(megabytes) * MEGABYTE)
        .into_iter()
        .chain(memory::available(args.threads))
        .min();
    let needs =
        [("memory", memory, allowed), ("disk space", plan::disk_bytes(steps), fs4::available_space(folder).ok())];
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

fn take_step(step: &Step, folder: &BuildFolder, progress: &Progress) -> Result<()> {
    let status = format!("solving {}", step.material);
    progress.advance(0, &status);
    let mut sequels = ByMaterial::default();
    let load = |&(sequel, rows)| Ok((sequel, work_table::load(&folder.table_path(sequel), layouts(sequel), rows)?));
    for (sequel, table) in step.sequels.par_iter().map(load).collect::<Result<Vec<_>>>()? {
        sequels.insert(sequel, table);
    }
    let create = |&(turn, rows)| Ok((turn, rows, AtomicFile::create(&folder.table_path(turn))?));
    let mut tables = step.kept.iter().map(create).collect::<Result<Vec<_>>>()?;
    let mut databases = Vec::from_iter(step.missing.iter().map(|&turn| (turn, Compressor::new(layouts(turn)))));
    let cannot_write = |turn| format!("cannot write {}", folder.table_path(turn).display());

    solver::solve(layouts(step.material).map(ArmyGraph::new).each_ref(), &sequels, |segment| {
        let turn = segment.material();
        let table = tables.iter_mut().find(|table| table.0 == turn);
        let database = databases.iter_mut().find(|database| database.0 == turn);
        let (written, _) = rayon::join(
            || table.map_or(Ok(()), |(_, rows, file)| work_table::append(file, segment, *rows)),
            || database.map(|(_, compressor)| compressor.add(segment)),
        );
        progress.advance((segment.mover.blocks.len() * segment.waiter.blocks.len()) as u64, &status);
        written.with_context(|| cannot_write(turn))
    })?;

    for (turn, rows, mut file) in tables {
        work_table::end(&mut file, turn, rows).with_context(|| cannot_write(turn))?;
        file.commit()?;
    }
    databases.iter().try_for_each(|(turn, compressor)| folder.save_database(*turn, compressor))?;
    step.spent.iter().try_for_each(|&material| folder.discard_table(material))
}
