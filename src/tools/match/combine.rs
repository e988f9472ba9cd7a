//! The games of several shards together.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::identity::Identity;
use super::tally::Tally;
use super::{input, journal};

pub fn tally(files: &[PathBuf]) -> Result<(Identity, Tally)> {
    let mut combined = None;
    for file in files {
        let mut add = || {
            journal::read_games(&input::read(file)?, |identity, entry| {
                let (first, tally) = combined.get_or_insert_with(|| (identity.clone(), Tally::new(&identity)));
                first.ensure_same_but_for_builds(&identity).context("it is from another match than the first game")?;
                tally.add(entry)
            })
        };
        add().with_context(|| format!("cannot use {}", file.display()))?;
    }
    let (identity, tally) = combined.context("the files hold no finished game")?;
    if let gaps @ 1.. = tally.gaps() {
        writeln!(io::stderr(), "warning: {gaps} games are missing; a shard is left out or has not finished").ok();
    }
    Ok((identity, tally))
}
