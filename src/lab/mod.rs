//! The subcommands for makers of databases, books and networks.

mod adam;
mod book;
mod costs;
mod endgame;
pub mod selfplay;
mod train;
mod tune;

use anyhow::Result;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Build, probe and check endgame databases
    #[command(subcommand)]
    Endgame(endgame::Command),
    /// Build and read opening books
    #[command(subcommand)]
    Book(book::Command),
    /// Play the engine against itself to make training data
    Selfplay(selfplay::Args),
    /// Train a network on self-play games
    Train(train::Args),
    /// Train the network by which the solver guesses the cost of a proof
    TrainCosts(costs::Args),
    /// Tune the numbers of the search by self-play
    Tune(tune::Args),
}

impl Command {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Endgame(args) => endgame::run(args),
            Self::Book(args) => book::run(args),
            Self::Selfplay(args) => selfplay::run(args),
            Self::Train(args) => train::run(args),
            Self::TrainCosts(args) => costs::run(args),
            Self::Tune(args) => tune::run(args),
        }
    }
}
