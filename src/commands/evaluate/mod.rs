//! `crownhead evaluate`: a table of best moves and scores, with a row for each position of a file.

mod rows;
mod table;

use std::io::{self, BufWriter, IsTerminal, Write};
use std::num::{NonZeroU32, NonZeroU64};
use std::path::PathBuf;
use std::slice;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use self::rows::{Row, Rows};
use self::table::{Evaluated, Table};
use super::engines::{Crew, EngineFlags, NO_RESULT};
use crate::engine::{Analysis, Control, Engine, Goal, Limits};
use crate::notation::pdn;
use crate::rules::MAX_MOVES;
use crate::support::input::Input;
use crate::support::progress::Progress;
use crate::support::threads::Threads;
use crate::support::{outputs, signals};

const USUAL_NODES: u64 = 100_000;
/// For each thread, so that a slow row does not hold up the others.
const ROWS_AHEAD: usize = 32;

#[derive(clap::Args)]
pub struct Args {
    /// One position a line, or a CSV or TSV file with a column of FENs; - is standard input
    file: PathBuf,
    /// Search each position for this many nodes [default: 100000]
    #[arg(long, value_name = "N", group = "limit")]
    nodes: Option<NonZeroU64>,
    /// Search each position to this depth
    #[arg(long, value_name = "N", group = "limit")]
    depth: Option<NonZeroU32>,
    /// Search each position for this long, which gives other results on each run
    #[arg(long, value_name = "MS", group = "limit")]
    movetime: Option<NonZeroU64>,
    /// Give this many of the best moves
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=MAX_MOVES as i64))]
    lines: u16,
    /// Print one JSON object for each row instead of CSV
    #[arg(long)]
    json: bool,
    /// Positions to search at once
    #[arg(long, value_name = "N", default_value_t)]
    threads: Threads,
    #[command(flatten)]
    engine: EngineFlags,
}

impl Args {
    fn limits(&self) -> Limits {
        let (depth, move_time) =
            (self.depth.map(u32::from), self.movetime.map(|time| Duration::from_millis(time.get())));
        let usual = (depth.is_none() && move_time.is_none()).then_some(USUAL_NODES);
        Limits { nodes: self.nodes.map(u64::from).or(usual), depth, move_time, ..Limits::default() }
    }
}

pub fn run(args: Args) -> Result<()> {
    let input = Input::at(&args.file)?;
    outputs::ensure_stdout_is_not(slice::from_ref(&input))?;
    let open = || Rows::new(input.open()?).with_context(|| input.failure());
    let progress = Progress::new(if input.is_file() { open()?.count() as u64 } else { 0 }, 0);
    let (rows, limits, lines) = (open()?, args.limits(), args.lines.into());
    let mut engines = args.engine.engines(args.threads.get(), table_megabytes(&limits), 1)?;
    engines.iter_mut().try_for_each(|engine| engine.configure(|options| options.multi_pv = lines))?;
    let crew = Crew::start(engines, move |engine, row: Result<Row>| row.map(|row| evaluate(engine, row, &limits)))?;

    let table =
        Table { columns: rows.columns.clone(), lines, is_json: args.json, is_terminal: io::stdout().is_terminal() };
    let answers = signals::read_apart(rows.map(move |row| crew.ask(row)), ROWS_AHEAD * args.threads.get())?;
    let (mut out, mut done, mut bad) = (BufWriter::new(io::stdout()), 0_u64, 0_u64);
    for answer in answers {
        let row = answer.recv().context(NO_RESULT)?.with_context(|| input.failure())?;
        progress.suspend(|| table.write(&mut out, &row, done == 0).and_then(|()| out.flush()))?;
        (done, bad) = (done + 1, bad + u64::from(row.found.is_err()));
        progress.advance(1, format!("{done} positions"));
    }
    ensure!(done > 0, "{input} has no positions");
    ensure!(bad == 0, "{bad} of the {done} rows could not be read; the error column says why");
    Ok(())
}

/// The table is cleared for each position, so it is no larger than the search can use.
fn table_megabytes(limits: &Limits) -> usize {
    let by_depth = limits.depth.map(|depth| 2_u64.saturating_pow(4 + depth * 2 / 3));
    let by_time = limits.move_time.map(|time| (time.as_secs_f64() * 4e6) as u64);
    let nodes = limits.nodes.or(by_depth).or(by_time).unwrap_or_default();
    1 + (nodes >> 20).min(63) as usize
}

fn evaluate(engine: &mut Engine, Row { cells, position }: Row, limits: &Limits) -> Evaluated {
    let game = position.and_then(|text| pdn::parse_entry(&text, engine.rules()));
    let found = game.map(|game| {
        // So a row does not depend on those before it.
        engine.new_game();
        let think = || engine.think(&game, Goal::Analyse, limits, &Control::new(), |_| ());
        let analysis: Option<Analysis> = game.outcome().is_none().then(think);
        (game, analysis.unwrap_or_default())
    });
    Evaluated { cells, found }
}
