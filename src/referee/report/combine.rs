//! The games of several shards together.

use std::path::PathBuf;

use anyhow::{Context, Result};

use super::tally::Tally;
use crate::referee::saved::identity::Identity;
use crate::referee::saved::journal;
use crate::support::input::Input;
use crate::support::progress::note;

pub fn tally(files: &[PathBuf]) -> Result<(Identity, Tally)> {
    let (mut combined, mut has_same_files) = (None, true);
    for file in files {
        let mut add = || {
            journal::read_games(&Input::at(file)?.read_all()?, |identity, entry| {
                let (first, tally) = combined.get_or_insert_with(|| (identity.clone(), Tally::new(&identity)));
                first.ensure_same_but_for_builds(&identity).context("it is from another match than the first game")?;
                has_same_files &= first.has_same_files(&identity);
                tally.add(entry)
            })
        };
        add().with_context(|| format!("cannot use {}", file.display()))?;
    }
    let (identity, tally) = combined.context("the files hold no finished game")?;
    if !has_same_files {
        note("warning: a file among the players' arguments or options differs between games");
    }
    if let gaps @ 1.. = tally.gaps() {
        note(&format!("warning: {gaps} games are missing; a shard is left out or has not finished"));
    }
    Ok((identity, tally))
}
