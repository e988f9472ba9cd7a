//! `endgame probe`.

use std::io::{self, BufReader, Write};

use anyhow::{Context, Result, ensure};

use crate::endgame::{Databases, Distance, distance};
use crate::notation::{Decoder, Line, Lines, pdn};
use crate::rules::Position;
use crate::support::endgame_flags::EndgameFlags;
use crate::support::progress::report;

#[derive(clap::Args)]
#[command(mut_arg("endgame_path", |flag| flag.alias("path")))]
pub struct Args {
    #[command(flatten)]
    endgames: EndgameFlags,
    /// The positions; without any, or for `-`, one a line from standard input
    #[arg(value_name = "FEN")]
    fens: Vec<String>,
}

pub fn run(args: Args) -> Result<()> {
    let opened = args.endgames.open().inspect_err(report);
    let (mut faults, mut bad_positions, databases) = (usize::from(opened.is_err()), 0, opened.unwrap_or_default());
    let mut report_faults = || faults += databases.take_faults().iter().inspect(report).count();
    report_faults();
    // A position that cannot be read gets a line too, so that answers and questions stay in step.
    let mut answer = |position: Result<Position>| {
        let position = position.inspect_err(report).inspect_err(|_| bad_positions += 1);
        let answer = position.ok().and_then(|position| describe(&databases, &position));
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
    let text = line.text()?;
    (!text.is_empty() && !text.starts_with(['#', ';', '%'])).then(|| pdn::parse_position(text)).transpose()
}

fn describe(databases: &Databases, position: &Position) -> Option<String> {
    let value = databases.probe(position)?;
    Some(match distance(position) {
        Some(Distance::Win(1)) => format!("{value} in 1 ply"),
        Some(Distance::Win(plies) | Distance::Loss(plies)) => format!("{value} in {plies} plies"),
        _ => value.to_string(),
    })
}
