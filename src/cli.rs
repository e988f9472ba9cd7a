//! The command line: arguments in, exit status out.

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::process::ExitCode;

use anyhow::{Error, Result};
use clap::{Parser, Subcommand};

use crate::cpu::Cpu;
use crate::engine::bench;
use crate::notation::{Printable, parse_fen};
use crate::protocol::{self, Start};
use crate::rules::{self, Game, MAX_PERFT_DEPTH, Position, Rules};

/// An English draughts (American checkers) engine.
///
/// With no subcommand it reads engine commands from standard input; type `help` there for a list.
#[derive(Parser)]
#[command(name = "crownhead", version)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    #[cfg(feature = "tools")]
    #[command(flatten)]
    Tool(crate::tools::Tool),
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
        #[arg(long, value_parser = parse_fen)]
        fen: Option<Position>,
        /// Threads to count with
        #[arg(long, default_value = "1")]
        threads: NonZeroUsize,
    },
    /// Be the engine, speaking the Hub protocol
    Hub,
}

/// Runs the `crownhead` program.
pub fn main() -> ExitCode {
    match run(Arguments::parse().command) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            // There is nowhere left to report a failure to write this.
            writeln!(io::stderr(), "error: {:#}", Printable(error)).ok();
            ExitCode::FAILURE
        }
    }
}

fn run(command: Option<Command>) -> Result<()> {
    Cpu::requested()?;
    match command {
        None => protocol::serve(Start::Detect),
        Some(Command::Hub) => protocol::serve(Start::Hub),
        Some(Command::Bench { threads, depth }) => run_bench(threads, depth),
        Some(Command::Perft { depth, fen, threads }) => perft(fen.unwrap_or(Position::START), depth, threads),
        #[cfg(feature = "tools")]
        Some(Command::Tool(tool)) => tool.run(),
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
