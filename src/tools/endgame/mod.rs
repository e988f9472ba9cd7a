//! `crownhead endgame`: building, probing and checking databases.

mod armies;
mod build;
mod compress;
mod distances;
mod encoder;
mod plan;
mod probe;
mod roster;
mod solver;
mod spans;
mod stats;
mod table;
#[cfg(test)]
mod tests;
mod verify;
mod workshop;

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Error, Result};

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
    Stats {
        /// A folder of built databases
        #[arg(value_name = "DIR")]
        folder: PathBuf,
    },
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
        Command::Stats { folder } => stats::run(&folder),
        Command::Verify(args) => verify::run(args),
        Command::Distances { file } => atomic_file::write(&file, &distances::table()),
    }
}

/// Shows an error after which the command goes on.
fn report(error: &Error) {
    writeln!(io::stderr(), "error: {error:#}").ok();
}
