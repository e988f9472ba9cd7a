//! `endgame stats`.

use std::io::{self, Write};
use std::path::Path;

use anyhow::{Result, ensure};

use crate::endgame::army::Placement;
use crate::endgame::databases::{MEMORY_LIMIT, expected_materials};
use crate::endgame::material::{Force, Material};
use crate::endgame::slice::{self, Counts, Slice};
use crate::endgame::{BUILT_IN_PIECES, Distance, distance};

const HEADER: &str =
    "mover_kings\tmover_men\topp_kings\topp_men\tpositions\twins\tdraws\tlosses\tlongest_win\tlongest_loss\tbytes";

/// Prints a table with tabs, one row for each material.
pub fn run(folder: &Path) -> Result<()> {
    let materials = expected_materials(folder)?;
    let mut stdout = io::stdout().lock();
    writeln!(stdout, "{HEADER}")?;
    let mut bad_files = 0;
    for material in materials {
        match row(folder, material).inspect_err(super::report) {
            Ok(row) => writeln!(stdout, "{row}")?,
            Err(_) => bad_files += 1,
        }
    }
    ensure!(bad_files == 0, "{bad_files} of the files could not be used");
    Ok(())
}

fn row(folder: &Path, material: Material) -> Result<String> {
    let [losses, draws, wins] = read_counts(folder, material)?;
    let [mover, waiter] = [material.mover, material.waiter].map(|Force { kings, men }| format!("{kings}\t{men}"));
    let (positions, bytes) = (material.position_count(), slice::path(folder, material).metadata()?.len());
    let longest = longest_win_and_loss(material).map_or("-\t-".to_owned(), |(win, loss)| format!("{win}\t{loss}"));
    Ok(format!("{mover}\t{waiter}\t{positions}\t{wins}\t{draws}\t{losses}\t{longest}\t{bytes}"))
}

/// Checks the whole file on the way.
pub fn read_counts(folder: &Path, material: Material) -> Result<Counts> {
    let mut bytes_allowed = MEMORY_LIMIT;
    Ok(Slice::read(folder, material, &mut bytes_allowed)?.1.counts)
}

/// Only the built-in table knows distances.
fn longest_win_and_loss(material: Material) -> Option<(u32, u32)> {
    let waiters = (material.pieces() <= BUILT_IN_PIECES).then(|| material.waiter.armies())?;
    let (mut win, mut loss) = (0, 0);
    for mover in material.mover.armies() {
        for position in waiters.iter().filter_map(|&waiter| Placement { mover, waiter }.position()) {
            match distance(&position)? {
                Distance::Win(plies) => win = win.max(plies),
                Distance::Loss(plies) => loss = loss.max(plies),
                Distance::Draw => {}
            }
        }
    }
    Some((win, loss))
}
