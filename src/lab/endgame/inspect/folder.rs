//! The folder that a command examines.

use std::path::{Path, PathBuf};

use crate::support::endgame_flags::EndgamePath;

#[derive(clap::Args)]
#[command(mut_arg("endgame_path", |flag| flag.required_unless_present("folder").help("A folder of built databases")))]
pub struct Folder {
    #[command(flatten)]
    flag: EndgamePath,
    #[arg(value_name = "DIR", hide = true, conflicts_with = "endgame_path")]
    folder: Option<PathBuf>,
}

impl Folder {
    pub fn path(&self) -> &Path {
        self.folder.as_deref().or(self.flag.endgame_path.as_deref()).unwrap_or(Path::new(""))
    }
}
