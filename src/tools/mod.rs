//! The subcommands that are built on the engine.

mod analyse;
mod book;
mod endgame;
mod endgame_flags;
mod games;
mod host;
mod house_rules;
mod input;
mod r#match;
mod memory;
mod outputs;
mod play;
mod progress;
mod record_json;
mod selfplay;
mod shard;
mod signals;
mod solve;
mod statistics;
mod threads;
mod train;
mod tree;
mod tune;

use anyhow::Result;
use clap::Subcommand;

pub use play::resave as resave_game;
pub use selfplay::games_file::read as read_self_play_games;

/// A subcommand with its arguments.
#[derive(Subcommand)]
pub enum Tool {
    /// Play a game against the engine on a terminal board
    Play(play::Args),
    /// Find the mistakes in the games of a PDN file, or solve its problems
    Analyse(analyse::Args),
    /// Find games in PDN files by position and player, and sum up what was played next
    Games(games::Args),
    /// Prove whether positions are won, lost or drawn, or check such proofs
    Solve(solve::Args),
    /// Draw the textbook search of a position, with the branches that alpha-beta cuts
    Tree(tree::Args),
    /// Referee a match between two engines, or a tournament of more
    Match(Box<r#match::Args>),
    /// Build, probe and check endgame databases
    Endgame(endgame::Args),
    /// Build and read opening books
    Book(book::Args),
    /// Play the engine against itself to make training data
    Selfplay(selfplay::Args),
    /// Train a network on self-play games
    Train(train::Args),
    /// Tune the numbers of the search by self-play
    Tune(tune::Args),
    /// Host a CheckerBoard library for `match`
    #[command(hide = true)]
    Host(host::Args),
}

impl Tool {
    /// Runs it to its end.
    pub fn run(self) -> Result<()> {
        match self {
            Self::Play(args) => play::run(args),
            Self::Analyse(args) => analyse::run(args),
            Self::Games(args) => games::run(args),
            Self::Solve(args) => solve::run(args),
            Self::Tree(args) => tree::run(args),
            Self::Match(args) => r#match::run(*args),
            Self::Endgame(args) => endgame::run(args),
            Self::Book(args) => book::run(args),
            Self::Selfplay(args) => selfplay::run(args),
            Self::Train(args) => train::run(args),
            Self::Tune(args) => tune::run(args),
            Self::Host(args) => host::run(args),
        }
    }
}
