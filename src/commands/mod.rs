//! The subcommands for players.

mod analyse;
mod engines;
mod evaluate;
mod games;
pub mod play;
mod solve;
mod tree;

use anyhow::Result;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Play a game against the engine on a terminal board
    Play(play::Args),
    /// Find the mistakes in the games of a PDN file, or solve its problems
    Analyse(analyse::Args),
    /// Make a table of best moves and scores from a list or a spreadsheet of positions
    Evaluate(evaluate::Args),
    /// Find games in PDN files by position and player, and sum up what was played next
    Games(games::Args),
    /// Prove whether positions are won, lost or drawn, or check such proofs
    Solve(solve::Args),
    /// Draw the textbook search of a position, with the branches that alpha-beta cuts
    Tree(tree::Args),
}

impl Command {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Play(args) => play::run(args),
            Self::Analyse(args) => analyse::run(args),
            Self::Evaluate(args) => evaluate::run(args),
            Self::Games(args) => games::run(args),
            Self::Solve(args) => solve::run(args),
            Self::Tree(args) => tree::run(args),
        }
    }
}
