//! The network and databases that self-play is done with.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use crate::endgame::{DEFAULT_CACHE_MEGABYTES, Databases, set_cache_megabytes};
use crate::eval::Evaluation;
use crate::eval::network::Network;
use crate::search::Settings;

#[derive(clap::Args)]
#[group(skip)]
pub struct EngineFlags {
    /// Play with this network instead of the built-in one
    #[arg(long, value_name = "FILE")]
    network: Option<PathBuf>,
    /// Play with the material count, to start from nothing
    #[arg(long, conflicts_with = "network")]
    material: bool,
    /// Take exact results from the databases in this folder
    #[arg(long, value_name = "DIR")]
    endgame_path: Option<PathBuf>,
    /// Megabytes for what has been read of those databases
    #[arg(long, value_name = "MB", default_value_t = DEFAULT_CACHE_MEGABYTES as u32)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=1 << 20))]
    endgame_cache: u32,
}

impl EngineFlags {
    pub fn load(&self) -> Result<EngineFiles> {
        let network = Network::chosen(self.network.as_deref())?;
        set_cache_megabytes(self.endgame_cache as usize);
        let (databases, faults) = self.endgame_path.as_deref().map(Databases::open).unwrap_or_default();
        match faults.into_iter().next() {
            Some(fault) => Err(fault),
            None => Ok(EngineFiles { network: (!self.material).then_some(network), databases }),
        }
    }
}

/// What the flags name, once it is loaded.
pub struct EngineFiles {
    network: Option<Arc<Network>>,
    databases: Databases,
}

impl EngineFiles {
    pub fn settings(&self) -> Settings<'_> {
        Settings::new(self.network.as_deref().map_or(Evaluation::Material, Evaluation::Network), &self.databases)
    }
}
