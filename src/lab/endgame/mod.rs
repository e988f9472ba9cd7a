//! `crownhead endgame`: building, probing and checking databases.

mod build;
mod built_in;
mod compress;
mod inspect;
mod solver;
mod tables;
#[cfg(test)]
mod tests;

use std::fs;
use std::io::Cursor;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::support::outputs::{Force, Mark};
use crate::support::threads::Threads;

use built_in::{distances, three_kings};
use inspect::{probe, stats, verify};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Build the databases, or finish or mend an earlier build
    Build(build::Args),
    /// Say whether positions are won, lost or drawn for the side to move, without the 40-move rule
    Probe(probe::Args),
    /// List the wins, draws and losses of each material
    Stats(stats::Args),
    /// Check that every file is whole, and that random values follow from the rules
    Verify(verify::Args),
    /// Compute the four-piece table that is built into the program
    Distances {
        /// The file to write
        file: PathBuf,
        /// The built-in table of three kings against two instead
        #[arg(long)]
        three_kings: bool,
        #[command(flatten)]
        force: Force,
    },
}

pub fn run(command: Command) -> Result<()> {
    match command {
        Command::Build(args) => build::run(args),
        Command::Probe(args) => probe::run(args),
        Command::Stats(args) => stats::run(&args),
        Command::Verify(args) => Threads::default().pool()?.install(|| verify::run(args)),
        Command::Distances { file, three_kings: false, force } => write_table(&file, distances::table(), force),
        Command::Distances { file, three_kings: true, force } => write_table(&file, three_kings::table(), force),
    }
}

fn write_table(file: &Path, table: Vec<u8>, force: Force) -> Result<()> {
    let mark = Mark("endgame distances");
    force.claim(file, || if fs::read(file).is_ok_and(|old| old == table) { Ok(()) } else { mark.ensure_on(file) })?;
    mark.write(file, Cursor::new(table))
}
