//! `endgame probe`.

use std::io::{self, BufRead, Read, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};

use crate::endgame::{Databases, Distance, distance};
use crate::rules::Position;

/// No FEN comes near this, and a longer line is not kept in memory.
const MAX_LINE_BYTES: u64 = 4096;

#[derive(clap::Args)]
pub struct Args {
    /// A folder of built databases; without it, positions of up to four pieces are known
    #[arg(long, value_name = "DIR")]
    path: Option<PathBuf>,
    /// The positions; without any, or for `-`, one a line from standard input
    #[arg(value_name = "FEN")]
    fens: Vec<String>,
}

pub fn run(args: Args) -> Result<()> {
    let (databases, errors) = args.path.as_deref().map(Databases::open).unwrap_or_default();
    errors.iter().for_each(super::report);
    let mut prober = Prober { databases, bad_positions: 0 };
    let fens = if args.fens.is_empty() { vec!["-".to_owned()] } else { args.fens };
    for fen in fens {
        if fen == "-" { prober.answer_lines(io::stdin().lock())? } else { prober.answer(fen.parse())? }
    }
    ensure!(prober.bad_positions == 0, "{} of the positions could not be read", prober.bad_positions);
    ensure!(errors.is_empty(), "the answers were given without some databases");
    Ok(())
}

struct Prober {
    databases: Databases,
    bad_positions: u64,
}

impl Prober {
    fn answer_lines(&mut self, mut input: impl BufRead) -> Result<()> {
        for number in 1_u64.. {
            let mut line = Vec::new();
            if (&mut input).take(MAX_LINE_BYTES).read_until(b'\n', &mut line).context("cannot read standard input")?
                == 0
            {
                break;
            }
            if line.len() as u64 == MAX_LINE_BYTES && !line.ends_with(b"\n") {
                input.skip_until(b'\n').context("cannot read standard input")?;
            }
            if let Some(position) = parse_line(&line).with_context(|| format!("line {number}")).transpose() {
                self.answer(position)?;
            }
        }
        Ok(())
    }

    /// A position that cannot be read gets a line too, so that answers and questions stay in step.
    fn answer(&mut self, position: Result<Position>) -> io::Result<()> {
        let position = position.inspect_err(super::report).inspect_err(|_| self.bad_positions += 1);
        let answer = position.ok().and_then(|position| describe(&self.databases, &position));
        writeln!(io::stdout(), "{}", answer.as_deref().unwrap_or("unknown"))
    }
}

/// `None` for a blank line.
fn parse_line(line: &[u8]) -> Result<Option<Position>> {
    ensure!((line.len() as u64) < MAX_LINE_BYTES, "it is too long for a position");
    let Ok(text) = str::from_utf8(line) else { bail!("it is not UTF-8 text") };
    let text = text.trim_start_matches('\u{feff}').trim();
    (!text.is_empty()).then(|| text.parse()).transpose()
}

fn describe(databases: &Databases, position: &Position) -> Option<String> {
    let value = databases.probe(position)?;
    Some(match distance(position) {
        Some(Distance::Win(1)) => format!("{value} in 1 ply"),
        Some(Distance::Win(plies) | Distance::Loss(plies)) => format!("{value} in {plies} plies"),
        _ => value.to_string(),
    })
}
