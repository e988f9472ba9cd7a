//! The folder that a command examines.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::endgame::default_folder;
use crate::endgame::folder::{expected_materials, is_unfinished};
use crate::endgame::material::Material;
use crate::support::endgame_flags::EndgamePath;
use crate::support::progress::note;

#[derive(clap::Args)]
#[command(mut_arg("endgame_path", |flag| flag.help("A folder of built databases [default: where `endgame build` puts them]")))]
pub struct Folder {
    #[command(flatten)]
    flag: EndgamePath,
    #[arg(value_name = "DIR", hide = true, conflicts_with = "endgame_path")]
    folder: Option<PathBuf>,
}

impl Folder {
    pub fn path(&self) -> Result<PathBuf> {
        let named = self.folder.clone().or(self.flag.endgame_path.clone());
        named.or_else(default_folder).context("there is no default folder, so name one with --endgame-path")
    }
}

/// The materials to examine in a folder of our own files.
pub fn materials(folder: &Path) -> Result<Vec<Material>> {
    if is_unfinished(folder) {
        note(&format!("a build in {} is unfinished, so what it has not reached is left out", folder.display()));
    }
    Ok(expected_materials(folder)?)
}
