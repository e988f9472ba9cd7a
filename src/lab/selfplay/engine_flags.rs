//! The network and databases that self-play is done with.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use crate::endgame::Databases;
use crate::eval::Evaluation;
use crate::eval::network::Network;
use crate::search::Settings;
use crate::support::endgame_flags::EndgameFlags;

#[derive(clap::Args)]
#[group(skip)]
pub struct EngineFlags {
    /// Play with this network instead of the built-in one
    #[arg(long, value_name = "FILE")]
    network: Option<PathBuf>,
    /// Play with the material count, to start from nothing
    #[arg(long, conflicts_with = "network")]
    material: bool,
    #[command(flatten)]
    endgames: EndgameFlags,
}

impl EngineFlags {
    pub fn load(&self) -> Result<EngineFiles> {
        let network = Network::chosen(self.network.as_deref())?;
        let databases = self.endgames.open()?;
        databases.take_faults().into_iter().next().map_or(Ok(()), Err)?;
        Ok(EngineFiles { network: (!self.material).then_some(network), databases })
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
