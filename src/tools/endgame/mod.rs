//! `crownhead endgame`: building, probing and checking databases.

mod armies;
mod army_graph;
mod build;
mod build_folder;
mod captures;
mod census;
mod columns;
mod compress;
mod distances;
mod huffman;
mod layout;
mod lineup;
mod plan;
mod probe;
mod retrograde;
mod scan;
mod solver;
mod stats;
mod table;
#[cfg(test)]
mod tests;
mod tile;
mod verify;
mod work_table;

use std::path::PathBuf;

use anyhow::Result;

use super::atomic_file;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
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
    },
}

pub fn run(args: Args) -> Result<()> {
    match args.command {
        Command::Build(args) => build::run(args),
        Command::Probe(args) => probe::run(args),
        Command::Stats(args) => stats::run(&args),
        Command::Verify(args) => verify::run(args),
        Command::Distances { file } => atomic_file::write(&file, &distances::table()),
    }
}
