//! `endgame stats`.

use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::folder::{Folder, materials};
use crate::endgame::army::Placement;
use crate::endgame::material::{Force, Material};
use crate::endgame::slice::{self, Slice};
use crate::endgame::{DISTANCE_PIECES, Distance, distance};
use crate::support::progress::report;

const HEADER: &str =
    "mover_kings\tmover_men\topp_kings\topp_men\tpositions\twins\tdraws\tlosses\tlongest_win\tlongest_loss\tbytes";

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    folder: Folder,
    /// Leave out the positions in which the side to move can capture, as published counts often do
    #[arg(long)]
    without_captures: bool,
}

/// Prints a table with tabs, one row for each material.
pub fn run(args: &Args) -> Result<()> {
    let folder = &args.folder.path()?;
    let materials = materials(folder)?;
    let mut stdout = io::stdout().lock();
    writeln!(stdout, "{HEADER}")?;
    let mut bad_files = 0;
    for material in materials {
        match row(args, folder, material).inspect_err(report) {
            Ok(row) => writeln!(stdout, "{row}")?,
            Err(_) => bad_files += 1,
        }
    }
    ensure!(bad_files == 0, "{bad_files} of the files could not be used");
    Ok(())
}

fn row(args: &Args, folder: &Path, material: Material) -> Result<String> {
    let (slice, path) = (Slice::open(folder, material)?, slice::path(folder, material));
    slice.check()?;
    let counts = if args.without_captures { slice.census.without_captures } else { Some(slice.census.all) };
    let [losses, draws, wins] =
        counts.with_context(|| format!("{} is of version 1, which counts only all positions", path.display()))?;
    let [mover, waiter] = material.forces().map(|Force { kings, men }| format!("{kings}\t{men}"));
    let (positions, bytes) = (u128::from(losses) + u128::from(draws) + u128::from(wins), path.metadata()?.len());
    let longest = longest_win_and_loss(material, args.without_captures);
    let longest = longest.map_or("-\t-".to_owned(), |(win, loss)| format!("{win}\t{loss}"));
    Ok(format!("{mover}\t{waiter}\t{positions}\t{wins}\t{draws}\t{losses}\t{longest}\t{bytes}"))
}

/// Only the built-in table knows distances.
fn longest_win_and_loss(material: Material, without_captures: bool) -> Option<(u32, u32)> {
    let waiters = (material.pieces() <= DISTANCE_PIECES).then(|| material.waiter.armies())?;
    let (mut win, mut loss) = (0, 0);
    for mover in material.mover.armies() {
        for position in waiters.iter().filter_map(|&waiter| Placement { mover, waiter }.position()) {
            match distance(&position)? {
                _ if without_captures && position.has_capture() => {}
                Distance::Win(plies) => win = win.max(plies),
                Distance::Loss(plies) => loss = loss.max(plies),
                Distance::Draw => {}
            }
        }
    }
    Some((win, loss))
}
