//! `crownhead endgame`: building, probing and checking databases.

mod armies;
mod distances;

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
    /// Compute the four-piece table that is built into the program
    Distances {
        /// The file to write
        file: PathBuf,
    },
}

pub fn run(args: Args) -> Result<()> {
    match args.command {
        Command::Distances { file } => atomic_file::write(&file, &distances::table()),
    }
}
