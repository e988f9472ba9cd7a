//! `crownhead tree`: a drawing of what the textbook search looked at, and of what it cut.

mod counts;
mod dot;
mod label;
mod text;
mod trace;

use std::io::{self, BufWriter, Write};

use anyhow::{Context, Result, bail};
use clap::ValueEnum;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::engine::{self, Eval, Search};
use crate::eval::network::Network;
use crate::notation::pdn::play_moves;
use crate::rules::Rules;
use crate::search::textbook::Algorithm;
use crate::support::house_rules::GameFlags;
use trace::{MAX_COUNTED, MAX_DRAWN, Trace};

#[derive(clap::Args)]
pub struct Args {
    /// Moves to play first, such as 11-15 23-19
    #[arg(value_name = "MOVE", conflicts_with = "move_list")]
    moves: Vec<String>,
    /// The same moves in one argument
    #[arg(long = "moves", value_name = "MOVES")]
    move_list: Option<String>,
    /// Plies to search; with --counts the default is 8
    #[arg(long, default_value = "3", default_value_if("counts", "true", "8"), value_parser = clap::value_parser!(u32).range(1..=40))]
    depth: u32,
    /// The algorithm to draw
    #[arg(long, default_value = "alphabeta", ignore_case = true)]
    #[arg(value_parser = PossibleValuesParser::new(["alphabeta", "minimax"]).try_map(|word| Search::from_str(&word, true)))]
    search: Search,
    /// How the leaves are scored
    #[arg(long, default_value = "advance", ignore_case = true)]
    eval: Eval,
    /// Write Graphviz DOT instead of indented text
    #[arg(long)]
    dot: bool,
    /// Draw nothing: give a table of both algorithms' nodes at each depth
    #[arg(long, conflicts_with_all = ["dot", "search"])]
    counts: bool,
    #[command(flatten)]
    start: GameFlags,
}

pub fn run(args: Args) -> Result<()> {
    let mut game = args.start.game(Rules::STANDARD);
    play_moves(&mut game, &args.move_list.unwrap_or(args.moves.join(" "))).context("cannot play the moves")?;
    let network = Network::built_in();
    let evaluation = engine::evaluation(args.eval, &network);
    let algorithm = if args.search == Search::Minimax { Algorithm::Minimax } else { Algorithm::AlphaBeta };
    let note = label::note(&game, args.search, args.eval, args.depth);
    let mut out = BufWriter::new(io::stdout().lock());
    if args.counts {
        counts::write(&mut out, &game, evaluation, args.depth)?;
        writeln!(out, "\n{}", note.join("\n"))?;
        return Ok(out.flush()?);
    }

    let trace_to = |depth| Trace::record(algorithm, &game, evaluation, depth);
    let Some(trace) = trace_to(args.depth) else {
        let fitting = (1..args.depth).take_while(|&depth| trace_to(depth).is_some()).count();
        bail!(
            "the tree of depth {} is too large (over {MAX_DRAWN} nodes to draw, or {MAX_COUNTED} for minimax to \
             count); --depth {fitting} fits",
            args.depth
        );
    };
    if args.dot { dot::write(&mut out, &trace, &note[0]) } else { text::write(&mut out, &trace, &note) }?;
    Ok(out.flush()?)
}
