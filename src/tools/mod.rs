//! The subcommands that are built on the engine.

mod analyse;
mod arena;
mod atomic_file;
mod endgame;
mod house_rules;
mod play;
mod progress;
mod shard;
mod statistics;
mod training;
mod tree;

use std::num::NonZeroUsize;

use anyhow::Result;
use clap::Subcommand;

#[derive(Subcommand)]
pub enum Tool {
    /// Play a game against the engine on a terminal board
    Play(play::Args),
    /// Find the mistakes in the games of a PDN file, or solve its problems
    Analyse(analyse::Args),
    /// Draw the textbook search of a position, with the branches that alpha-beta cuts
    Tree(tree::Args),
    /// Referee a match between two engines
    Match(Box<arena::Args>),
    /// Build, probe and check endgame databases
    Endgame(endgame::Args),
    /// Play the engine against itself to make training data
    Selfplay(training::SelfplayArgs),
    /// Train a network on self-play games
    Train(training::TrainArgs),
    /// Tune the numbers of the search by self-play
    Tune(training::TuneArgs),
    /// Host a CheckerBoard library for `match`
    #[command(hide = true)]
    Host(arena::HostArgs),
}

impl Tool {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Play(args) => play::run(args),
            Self::Analyse(args) => analyse::run(args),
            Self::Tree(args) => tree::run(args),
            Self::Match(args) => arena::run(*args),
            Self::Endgame(args) => endgame::run(args),
            Self::Selfplay(args) => training::selfplay(args),
            Self::Train(args) => training::train(args),
            Self::Tune(args) => training::tune(args),
            Self::Host(args) => arena::host(args),
        }
    }
}

/// The default of every `--threads` flag that uses the whole machine.
fn all_cores() -> NonZeroUsize {
    std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN)
}
