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
mod three_kings;
mod tile;
mod verify;
mod work_table;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::support::outputs::{Force, Mark};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

/// The folder that a command examines.
#[derive(clap::Args)]
#[group(required = true, multiple = false)]
struct Folder {
    /// A folder of built databases
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,
    /// The same, as the other commands take it
    #[arg(long, value_name = "DIR")]
    endgame_path: Option<PathBuf>,
}

impl Folder {
    fn path(&self) -> &Path {
        self.folder.as_deref().or(self.endgame_path.as_deref()).unwrap_or(Path::new(""))
    }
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
        /// The built-in table of three kings against two instead
        #[arg(long)]
        three_kings: bool,
        #[command(flatten)]
        force: Force,
    },
}

pub fn run(args: Args) -> Result<()> {
    match args.command {
        Command::Build(args) => build::run(args),
        Command::Probe(args) => probe::run(args),
        Command::Stats(args) => stats::run(&args),
        Command::Verify(args) => verify::run(args),
        Command::Distances { file, three_kings: false, force } => write_table(&file, distances::table(), force),
        Command::Distances { file, three_kings: true, force } => write_table(&file, three_kings::table(), force),
    }
}

fn write_table(file: &Path, table: Vec<u8>, force: Force) -> Result<()> {
    let mark = Mark("endgame distances");
    force.claim(file, || if fs::read(file).is_ok_and(|old| old == table) { Ok(()) } else { mark.ensure_on(file) })?;
    mark.write(file, &table)
}
