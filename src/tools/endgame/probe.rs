//! `endgame probe`.

use std::io::{self, BufRead, Read, Write};
use std::mem::{replace, take};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use crate::endgame::{Databases, Distance, distance};
use crate::notation::pdn;
use crate::rules::Position;

/// No FEN comes near this, and a longer line is not kept in memory.
const MAX_LINE_BYTES: usize = 4096;
const MAX_UTF_16_BYTES: u64 = 1 << 28;
const CANNOT_READ: &str = "cannot read standard input";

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
        if fen == "-" { prober.answer_input(io::stdin().lock())? } else { prober.answer(fen.parse())? }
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
    fn answer_input(&mut self, mut input: impl BufRead) -> Result<()> {
        // UTF-16, as PowerShell saves it, cannot be split into lines before it is decoded.
        if input.fill_buf().context(CANNOT_READ)?.contains(&0) {
            let mut bytes = Vec::new();
            input.take(MAX_UTF_16_BYTES).read_to_end(&mut bytes).context(CANNOT_READ)?;
            ensure!((bytes.len() as u64) < MAX_UTF_16_BYTES, "{CANNOT_READ}: so much text must be in UTF-8");
            return self.answer_lines(pdn::decode(&bytes).context(CANNOT_READ)?.as_bytes());
        }
        self.answer_lines(input)
    }

    /// Answers each line as soon as it ends, so that a script can ask and wait.
    fn answer_lines(&mut self, input: impl BufRead) -> Result<()> {
        let (mut line, mut number, mut previous) = (Vec::new(), 0_u64, 0);
        for byte in input.bytes().chain([Ok(b'\n')]) {
            let byte = byte.context(CANNOT_READ)?;
            match (replace(&mut previous, byte), byte) {
                (b'\r', b'\n') => {}
                (_, b'\r' | b'\n') => {
                    number += 1;
                    let position = parse_line(&take(&mut line)).with_context(|| format!("line {number}"));
                    position.transpose().map_or(Ok(()), |position| self.answer(position))?;
                }
                _ if line.len() < MAX_LINE_BYTES => line.push(byte),
                _ => {}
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

/// `None` for a blank line or a comment.
fn parse_line(line: &[u8]) -> Result<Option<Position>> {
    ensure!(line.len() < MAX_LINE_BYTES, "it is too long for a position");
    let text = pdn::decode(line)?;
    let text = text.trim();
    (!text.is_empty() && !text.starts_with('#')).then(|| text.parse()).transpose()
}

fn describe(databases: &Databases, position: &Position) -> Option<String> {
    let value = databases.probe(position)?;
    Some(match distance(position) {
        Some(Distance::Win(1)) => format!("{value} in 1 ply"),
        Some(Distance::Win(plies) | Distance::Loss(plies)) => format!("{value} in {plies} plies"),
        _ => value.to_string(),
    })
}
