//! Finding a cut-off file of Cake's before the driver, which would read past its end.

use std::fs::{self, File};
use std::io::BufReader;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use nom::Parser;
use nom::bytes::complete::take_until;
use nom::character::complete::{char, u32};
use nom::sequence::{preceded, separated_pair};

use crate::notation::Lines;

const BLOCK_BYTES: u64 = 1024;

/// Checks that each `.cpr` file reaches the last block that its `.idx` file names.
pub fn check_lengths(folder: &Path) -> Result<()> {
    for entry in fs::read_dir(folder)? {
        let (index, data) = entry.map(|entry| (entry.path(), entry.path().with_extension("cpr")))?;
        if index.extension().is_some_and(|extension| extension == "idx") && index.is_file() && data.is_file() {
            let last_start = last_start(&index).with_context(|| format!("cannot read {}", index.display()))?;
            ensure!(data.metadata()?.len() > last_start, "{} is cut off", data.display());
        }
    }
    Ok(())
}

/// A slice's line ends in `:block/byte`, and a line with a number follows for each further block that it fills.
fn last_start(index: &Path) -> Result<u64> {
    let (mut offset, mut last) = (0, 0);
    for line in Lines::new(BufReader::new(File::open(index)?)) {
        let line = line?;
        let mut start = preceded((take_until::<_, _, ()>(":"), char(':')), separated_pair(u32, char('/'), u32));
        if let Ok((_, (block, byte))) = start.parse(line.lossy()) {
            offset = u64::from(block) * BLOCK_BYTES + u64::from(byte);
        } else if line.lossy().parse::<u64>().is_ok() {
            offset = (offset / BLOCK_BYTES + 1) * BLOCK_BYTES;
        }
        last = last.max(offset);
    }
    Ok(last)
}
