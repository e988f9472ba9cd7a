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
    let mut prober = Prober { has_faults: opened.is_err(), databases: opened.unwrap_or_default(), bad_positions: 0 };
    prober.report_faults();
    let fens = if args.fens.is_empty() { vec!["-".to_owned()] } else { args.fens };
    for fen in fens {
        if fen == "-" { prober.answer_input()? } else { prober.answer(fen.parse())? }
    }
    ensure!(prober.bad_positions == 0, "{} of the positions could not be read", prober.bad_positions);
    ensure!(!prober.has_faults, "the answers were given without some databases");
    Ok(())
}

struct Prober {
    databases: Databases,
    bad_positions: u64,
    has_faults: bool,
}

impl Prober {
    /// Answers each line as soon as it ends, so that a script can ask and wait.
    fn answer_input(&mut self) -> Result<()> {
        for (line, number) in Lines::new(BufReader::new(Decoder::new(io::stdin().lock()))).zip(1_u64..) {
            let position = parse_line(&line.context("cannot read standard input")?);
            if let Some(position) = position.with_context(|| format!("line {number}")).transpose() {
                self.answer(position)?;
            }
        }
        Ok(())
    }

    /// A position that cannot be read gets a line too, so that answers and questions stay in step.
    fn answer(&mut self, position: Result<Position>) -> io::Result<()> {
        let position = position.inspect_err(report).inspect_err(|_| self.bad_positions += 1);
        let answer = position.ok().and_then(|position| describe(&self.databases, &position));
        self.report_faults();
        writeln!(io::stdout(), "{}", answer.as_deref().unwrap_or("unknown"))
    }

    fn report_faults(&mut self) {
        for fault in self.databases.take_faults() {
            report(&fault);
            self.has_faults = true;
        }
    }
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
