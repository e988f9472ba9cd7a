//! `endgame probe`.

use std::io::{self, BufReader, Write};

use anyhow::{Context, Result, ensure};

use crate::endgame::conversion::Conversions;
use crate::endgame::{Databases, Distance, Value, distance};
use crate::notation::{Decoder, Line, Lines, pdn};
use crate::rules::{Position, Rules};
use crate::support::endgame_flags::EndgameFlags;
use crate::support::progress::report;

#[derive(clap::Args)]
#[command(mut_arg("endgame_path", |flag| flag.alias("path")))]
pub struct Args {
    #[command(flatten)]
    endgames: EndgameFlags,
    /// Give the plies to the next capture or man's move, with best play, instead of those to the end
    #[arg(long)]
    conversion: bool,
    /// The positions; without any, or for `-`, one a line from standard input
    #[arg(value_name = "FEN")]
    fens: Vec<String>,
}

pub fn run(args: Args) -> Result<()> {
    let opened = args.endgames.open().inspect_err(report);
    let (mut faults, mut bad_positions, databases) = (usize::from(opened.is_err()), 0, opened.unwrap_or_default());
    let mut report_faults = || faults += databases.take_faults().iter().inspect(report).count();
    report_faults();
    let mut conversions = args.conversion.then(Conversions::default);
    // A position that cannot be read gets a line too, so that answers and questions stay in step.
    let mut answer = |position: Result<Position>| {
        let position = position.inspect_err(report).inspect_err(|_| bad_positions += 1);
        let answer = position.ok().and_then(|position| describe(&databases, conversions.as_mut(), &position));
        report_faults();
        writeln!(io::stdout(), "{}", answer.as_deref().unwrap_or("unknown"))
    };
    for fen in if args.fens.is_empty() { vec!["-".to_owned()] } else { args.fens } {
        if fen != "-" {
            answer(fen.parse())?;
            continue;
        }
        // Each line is answered as soon as it ends, so that a script can ask and wait.
        for (line, number) in Lines::new(BufReader::new(Decoder::new(io::stdin().lock()))).zip(1_u64..) {
            let position = parse_line(&line.context("cannot read standard input")?);
            position.with_context(|| format!("line {number}")).transpose().map_or(Ok(()), &mut answer)?;
        }
    }
    ensure!(bad_positions == 0, "{bad_positions} of the positions could not be read");
    ensure!(faults == 0, "the answers were given without some databases");
    Ok(())
}

/// `None` for a blank line or a comment.
fn parse_line(line: &Line) -> Result<Option<Position>> {
    (!line.is_remark()).then(|| Ok(pdn::parse_entry(line.text()?, Rules::STANDARD)?.position())).transpose()
}

fn describe(databases: &Databases, conversions: Option<&mut Conversions>, position: &Position) -> Option<String> {
    let value = databases.probe(position)?;
    Some(match (conversions, distance(position).and_then(Distance::plies)) {
        _ if value == Value::Draw => value.to_string(),
        (Some(conversions), _) => {
            let plies = conversions.solver(position, &[], databases, &|| true).plies(position, value == Value::Win);
            format!("{value} converts in {} plies", plies.ok()?)
        }
        (None, Some(1)) => format!("{value} in 1 ply"),
        (None, Some(plies)) => format!("{value} in {plies} plies"),
        _ => value.to_string(),
    })
}
