//! `crownhead book`: growing, trimming and reading opening books.

mod build;
mod graph;
mod roots;
mod show;
mod store;
mod trim;

use anyhow::Result;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Grow a book by drop-out expansion, or go on with one
    Build(build::Args),
    /// Give the book's moves and the opening's name for a position
    Show(show::Args),
    /// Copy a book without the positions at its edge, which a long search judges better
    Trim(trim::Args),
}

pub fn run(command: Command) -> Result<()> {
    match command {
        Command::Build(args) => build::run(args),
        Command::Show(args) => show::run(args),
        Command::Trim(args) => trim::run(args),
    }
}
