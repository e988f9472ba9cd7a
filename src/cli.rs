//! The command line: arguments in, exit status out.

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::process::ExitCode;

use anyhow::{Error, Result};
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::engine::bench;
use crate::notation::Printable;
use crate::protocol::{self, Start};
use crate::rules::{self, Game, MAX_PERFT_DEPTH, Position, Rules};
use crate::system::cpu::Cpu;

/// An English draughts (American checkers) engine.
///
/// With no subcommand it reads engine commands from standard input; type `help` there for a list.
#[derive(Parser)]
#[command(name = "crownhead", version)]
pub struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    #[cfg(feature = "tools")]
    #[command(flatten)]
    Players(crate::commands::Command),
    /// Referee a match between two engines, or a tournament of more
    #[cfg(feature = "tools")]
    Match(Box<crate::referee::Args>),
    /// Host a CheckerBoard library for `match`
    #[cfg(feature = "tools")]
    #[command(hide = true)]
    Host(crate::referee::host::Args),
    /// Be the engine, speaking the Hub protocol
    Hub,
    #[command(flatten)]
    Makers(MakersCommand),
}

#[derive(Subcommand)]
enum MakersCommand {
    #[cfg(feature = "tools")]
    #[command(flatten)]
    Lab(crate::lab::Command),
    /// Search a fixed set of positions, and print the nodes and the speed
    Bench {
        /// Threads to search with; with one, the node count is the build's signature
        #[arg(long, default_value = "1")]
        threads: NonZeroUsize,
        /// Plies to search
        #[arg(long, default_value_t = bench::DEFAULT_DEPTH, value_parser = clap::value_parser!(u32).range(1..=100))]
        depth: u32,
    },
    /// Count the leaves of the move tree
    Perft {
        /// Plies to count down
        #[arg(value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_PERFT_DEPTH)))]
        depth: u32,
        /// The position, if not the start
        #[arg(long)]
        fen: Option<Position>,
        /// Threads to count with
        #[arg(long, default_value = "1")]
        threads: NonZeroUsize,
    },
}

/// Runs the `crownhead` program.
pub fn main() -> ExitCode {
    let arguments = Arguments::from_arg_matches(&parser().get_matches()).unwrap_or_else(|error| error.exit());
    match arguments.run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            // There is nowhere left to report a failure to write this.
            writeln!(io::stderr(), "error: {:#}", Printable(error)).ok();
            ExitCode::FAILURE
        }
    }
}

/// Clap has one heading for all subcommands, so the makers' are hidden from it and listed apart.
fn parser() -> clap::Command {
    let makers = MakersCommand::augment_subcommands(clap::Command::new("")).disable_help_subcommand(true);
    let list = makers.help_template("{subcommands}").render_help();
    Arguments::command()
        .mut_subcommands(
            |command| if MakersCommand::has_subcommand(command.get_name()) { command.hide(true) } else { command },
        )
        .help_template(format!(
            "{{about-with-newline}}\n{{usage-heading}} {{usage}}\n\nCommands:\n{{subcommands}}\n\n\
             Commands for makers of databases, books, networks and engines:\n{list}\nOptions:\n{{options}}"
        ))
}

impl Arguments {
    /// Does what they ask, to its end.
    pub fn run(self) -> Result<()> {
        Cpu::requested()?;
        let Some(command) = self.command else { return protocol::serve(Start::Detect) };
        match command {
            #[cfg(feature = "tools")]
            Command::Players(command) => command.run(),
            #[cfg(feature = "tools")]
            Command::Match(args) => crate::referee::run(*args),
            #[cfg(feature = "tools")]
            Command::Host(args) => crate::referee::host::run(args),
            Command::Hub => protocol::serve(Start::Hub),
            #[cfg(feature = "tools")]
            Command::Makers(MakersCommand::Lab(command)) => command.run(),
            Command::Makers(MakersCommand::Bench { threads, depth }) => run_bench(threads, depth),
            Command::Makers(MakersCommand::Perft { depth, fen, threads }) => {
                perft(fen.unwrap_or(Position::START), depth, threads)
            }
        }
    }
}

fn run_bench(threads: NonZeroUsize, depth: u32) -> Result<()> {
    let total = bench::run(threads, depth, &mut |position, report| {
        Ok(writeln!(io::stdout(), "{:>10} nodes  {position}", report.nodes)?)
    })?;
    Ok(writeln!(io::stdout(), "{} nodes {} nps", total.nodes, total.nodes_per_second())?)
}

fn perft(position: Position, depth: u32, threads: NonZeroUsize) -> Result<()> {
    let counts = rules::divide(&Game::new(position, Rules::STANDARD), depth, threads, &|| false)?;
    Ok(writeln!(io::stdout(), "{}", crate::notation::perft_text(&counts))?)
}

/// A reader such as `head` has seen enough, which is no failure.
fn is_closed_pipe(error: &Error) -> bool {
    error
        .chain()
        .next()
        .and_then(|cause| cause.downcast_ref::<io::Error>())
        .is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}
