//! `crownhead endgame`: building, probing and checking databases.

mod build;
mod compress;
mod conversions;
mod distances;
mod inspect;
mod solver;
mod tables;
#[cfg(test)]
mod tests;
mod work;

use std::fs;
use std::io::Cursor;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::support::outputs::{Force, Mark};
use crate::support::threads::Threads;

use inspect::{bench, probe, stats, verify};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Build the databases, or finish or mend an earlier build
    Build(build::Args),
    /// Print a build as a Snakefile, for Snakemake to run on one machine or on a cluster
    Plan(build::snakefile::Args),
    /// Say whether positions are won, lost or drawn for the side to move, without the 40-move rule
    Probe(probe::Args),
    /// List the wins, draws and losses of each material
    Stats(stats::Args),
    /// Check that every file is whole, and that random values follow from the rules
    Verify(verify::Args),
    /// Compare the speed of the search with and without the databases
    Bench(bench::Args),
    /// Compute the four-piece table that is built into the program
    Distances {
        /// The file to write
        file: PathBuf,
        #[command(flatten)]
        force: Force,
    },
}

pub fn run(command: Command) -> Result<()> {
    match command {
        Command::Build(args) => build::run(args),
        Command::Plan(args) => build::snakefile::run(&args),
        Command::Probe(args) => probe::run(args),
        Command::Bench(args) => bench::run(&args),
        Command::Stats(args) => stats::run(&args),
        Command::Verify(args) => Threads::default().pool()?.install(|| verify::run(args)),
        Command::Distances { file, force } => write_table(&file, distances::table(), force),
    }
}

fn write_table(file: &Path, table: Vec<u8>, force: Force) -> Result<()> {
    let mark = Mark("endgame distances");
    force.claim(file, || if fs::read(file).is_ok_and(|old| old == table) { Ok(()) } else { mark.ensure_on(file) })?;
    mark.write(file, Cursor::new(table))
}
