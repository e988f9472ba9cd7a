//! The flags of every command that can use endgame databases.

use std::path::PathBuf;

use anyhow::Result;

use super::progress::note;
use crate::endgame::{DEFAULT_CACHE_MEGABYTES, Databases, set_cache_megabytes};
use crate::engine::Engine;

#[derive(clap::Args)]
#[group(skip)]
pub struct EndgamePath {
    /// A folder of endgame databases of more than five pieces [default: where `endgame build` puts them]
    #[arg(long, value_name = "DIR")]
    pub endgame_path: Option<PathBuf>,
}

#[derive(clap::Args)]
#[group(skip)]
pub struct EndgameFlags {
    #[command(flatten)]
    folder: EndgamePath,
    /// Megabytes for what has been read of those databases
    #[arg(long, value_name = "MB", default_value_t = DEFAULT_CACHE_MEGABYTES as u32)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=1 << 20))]
    endgame_cache: u32,
}

impl EndgameFlags {
    /// Missing and damaged files are left to [`Databases::take_faults`].
    pub fn open(&self) -> Result<Databases> {
        set_cache_megabytes(self.endgame_cache as usize);
        if let Some(folder) = &self.folder.endgame_path {
            return Ok(Databases::from_folder(folder)?);
        }
        let Some((folder, found)) = Databases::find_default() else { return Ok(Databases::default()) };
        let databases = found?.loaded()?;
        note(&databases.announcement(&folder));
        Ok(databases)
    }

    pub fn apply(&self, engine: &mut Engine) -> Result<()> {
        Ok(engine.configure(|options| {
            options.endgame_path.clone_from(&self.folder.endgame_path);
            options.endgame_cache = self.endgame_cache as usize;
        })?)
    }
}
