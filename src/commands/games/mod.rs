//! `crownhead games`: finding games by position and player, one game in memory at a time.

mod found;
mod query;
mod summary;

use std::path::PathBuf;

use anyhow::{Result, ensure};

use self::query::{Player, Query};
use self::summary::Summary;
use crate::notation::pdn;
use crate::rules::{Position, Rules};
use crate::support::input::{Input, warn};
use crate::support::outputs::{self, Force, Mark, Outputs};
use crate::support::progress::report;
use crate::support::signals::is_interrupted;

#[derive(clap::Args)]
pub struct Args {
    /// PDN files; - is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Find the games that pass through this position
    #[arg(long)]
    fen: Option<Position>,
    /// Find the games that reach the position after these moves, in any order
    #[arg(long, value_name = "\"M ...\"", conflicts_with = "fen", value_parser = parse_moves)]
    moves: Option<Position>,
    /// Find the games of a player whose name holds these words, in any letter case
    #[arg(long, value_name = "NAME")]
    player: Option<Player>,
    /// Print one JSON object for each game found instead of text
    #[arg(long)]
    json: bool,
    /// Write the games found to this file; - is standard output
    #[arg(long, value_name = "OUT")]
    pdn: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
}

fn parse_moves(text: &str) -> Result<Position, pdn::Error> {
    Ok(pdn::parse_game(text, Rules::STANDARD)?.position())
}

#[derive(Clone, Copy, Debug)]
enum Format {
    Text,
    Json,
    Pdn,
}

impl outputs::Format for Format {
    const MARK: Mark = Mark("games");
}

pub fn run(args: Args) -> Result<()> {
    let inputs = args.files.iter().map(|path| Input::at(path)).collect::<Result<Vec<_>>>()?;
    let flags = [(Format::Pdn, "--pdn", &args.pdn)];
    let mut outputs =
        Outputs::open(&inputs, (args.json.then_some(Format::Json), Format::Text), &flags, args.force, None)?;
    let mut query = Query { position: args.fen.or(args.moves), player: args.player };
    let (mut summary, mut bad_files) = (Summary::new(&query), 0);
    for (input, stream) in inputs.iter().zip(query.look_ahead(&inputs)) {
        let prefix = if inputs.len() > 1 { format!("{input}: ") } else { String::new() };
        let records = stream.unwrap_or_else(|| input.open()).map(|stream| input.records(stream, &[]));
        let Ok(records) = records.inspect_err(report).inspect_err(|_| bad_files += 1) else { continue };
        for record in records.map_while(|record| record.inspect_err(report).inspect_err(|_| bad_files += 1).ok()) {
            ensure!(!is_interrupted(), "interrupted; no file is written");
            let replay = record.replay();
            warn(&replay, &prefix);
            replay.fault.iter().for_each(|fault| report(&format!("{prefix}{fault}")));
            let found = query.find(&record, &replay);
            summary.add(&replay, found.as_ref());
            let Some(found) = found else { continue };
            outputs.write(|format, out| match format {
                Format::Text => found.write_line(out, &prefix),
                Format::Json => writeln!(out, "{}", found.to_json(&input.to_string())),
                Format::Pdn => write!(out, "{record}"),
            })?;
        }
    }
    // With nothing read, an empty file must not take the place of an older one.
    if bad_files < inputs.len() || summary.searched > 0 {
        outputs.print(|format, out| if let Format::Text = format { write!(out, "{summary}") } else { Ok(()) })?;
        outputs.finish()?;
    }
    ensure!(bad_files == 0, "files that could not be read: {bad_files}");
    ensure!(summary.faulty == 0, "games with an error, searched as far as they are legal: {}", summary.faulty);
    Ok(())
}
