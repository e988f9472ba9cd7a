//! `crownhead tree`: a drawing of what the textbook search looked at, and of what it cut.

mod dot;
mod label;
mod text;
mod trace;

use std::io::{self, BufWriter, Write};

use anyhow::{Result, bail};

use super::house_rules::HouseRules;
use crate::eval::Evaluation;
use crate::eval::network::Network;
use crate::notation::parse_fen;
use crate::rules::{Game, Position};
use crate::search::textbook::Algorithm;
use trace::{MAX_COUNTED, MAX_DRAWN, Trace};

#[derive(clap::Args)]
pub struct Args {
    /// The position, if not the start
    #[arg(long, value_parser = parse_fen)]
    fen: Option<Position>,
    /// Plies to search
    #[arg(long, default_value = "3", value_parser = clap::value_parser!(u32).range(1..=40))]
    depth: u32,
    /// The algorithm to draw
    #[arg(long, default_value = "alphabeta", ignore_case = true)]
    search: Search,
    /// How the leaves are scored
    #[arg(long, default_value = "advance", ignore_case = true)]
    eval: Eval,
    /// Write Graphviz DOT instead of indented text
    #[arg(long)]
    dot: bool,
    #[command(flatten)]
    house_rules: HouseRules,
}

#[derive(clap::ValueEnum, Clone, Copy)]
enum Search {
    Alphabeta,
    Minimax,
}

#[derive(clap::ValueEnum, Clone, Copy)]
enum Eval {
    /// 100 a piece, king or man
    Material,
    /// 100 a man in his own half, 140 in the far half, 200 a king
    Advance,
    /// The built-in network
    Network,
}

pub fn run(args: Args) -> Result<()> {
    let game = Game::new(args.fen.unwrap_or(Position::START), args.house_rules.rules());
    let network = Network::built_in();
    let evaluation = match args.eval {
        Eval::Material => Evaluation::Material,
        Eval::Advance => Evaluation::Advance,
        Eval::Network => Evaluation::Network(&network),
    };
    let algorithm = match args.search {
        Search::Alphabeta => Algorithm::AlphaBeta,
        Search::Minimax => Algorithm::Minimax,
    };
    let trace_to = |depth| Trace::record(algorithm, &game, evaluation, depth);
    let Some(trace) = trace_to(args.depth) else {
        let fitting = (1..args.depth).take_while(|&depth| trace_to(depth).is_some()).count();
        bail!(
            "the tree of depth {} is too large (over {MAX_DRAWN} nodes to draw, or {MAX_COUNTED} for minimax to \
             count); --depth {fitting} fits",
            args.depth
        );
    };

    let mut out = BufWriter::new(io::stdout().lock());
    if args.dot { dot::write(&mut out, &trace) } else { text::write(&mut out, &trace) }?;
    Ok(out.flush()?)
}
