//! The folder that a command examines.

use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::endgame::default_folder;
use crate::support::endgame_flags::EndgamePath;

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
