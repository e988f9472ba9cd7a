//! `crownhead solve`: the proved values of problems, and the checking of proofs.

mod annotate;
mod checkpoints;
mod json;
mod report;
mod text;
mod verify;
mod words;

use std::io::{self, Write};
use std::num::{NonZeroU64, NonZeroUsize};
use std::path::PathBuf;
use std::sync::Mutex;
use std::time::Duration;

use anyhow::{Result, ensure};

use self::checkpoints::{Checkpoint, Work};
use self::report::{Problem, Report};
use crate::endgame::Databases;
use crate::eval::network::Network;
use crate::notation::Fen;
use crate::notation::pdn::Record;
use crate::proof::{self, Settings, Solution, Status};
use crate::rules::Game;
use crate::support::endgame_flags::EndgameFlags;
use crate::support::input::Input;
use crate::support::memory;
use crate::support::outputs::{self, Force, Job, Mark, Outputs};
use crate::support::progress::{self, Progress};
use crate::support::signals::{self, is_interrupted};
use crate::support::threads::Threads;

/// The progress bar's units for one problem.
const TICKS: u64 = 1000;
const TICK_INTERVAL: Duration = Duration::from_millis(200);
/// For a system that does not tell how much is free.
const FALLBACK_MEGABYTES: usize = 1024;

#[derive(clap::Args)]
pub struct Args {
    /// A PDN file, a list of moves or a list of FENs; - is standard input
    #[arg(required_unless_present_any = ["fen", "verify"])]
    file: Option<PathBuf>,
    /// Solve this position instead of reading a file
    #[arg(long, conflicts_with = "file")]
    fen: Option<Fen>,
    /// Check the proofs of this file instead of solving; - is standard input
    #[arg(long, value_name = "PROOF")]
    #[arg(conflicts_with_all = ["file", "fen", "seconds", "value_only", "json", "pdn", "proof", "game", "memory"])]
    verify: Option<PathBuf>,
    #[command(flatten)]
    endgames: EndgameFlags,
    /// Let a proof rest only on the databases of up to this many pieces
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(4..))]
    endgame_pieces: Option<u32>,
    /// The time for each problem
    #[arg(long, value_name = "S", default_value = "10", value_parser = parse_seconds)]
    seconds: Duration,
    /// The solver's memory [default: half of what is free]
    #[arg(long, value_name = "MB")]
    memory: Option<NonZeroUsize>,
    /// Stop when a problem's own value is known, and leave its other moves open
    #[arg(long)]
    value_only: bool,
    /// Print one JSON object for each problem instead of text
    #[arg(long)]
    json: bool,
    /// Write the problems with their solutions to this file; - is standard output
    #[arg(long, value_name = "OUT")]
    pdn: Option<PathBuf>,
    /// Write the proofs to this file; - is standard output
    #[arg(long, value_name = "OUT")]
    proof: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
    /// Take only these problems, counted from 1
    #[arg(long, value_name = "N,...", value_delimiter = ',')]
    game: Vec<NonZeroU64>,
    /// Threads to solve with
    #[arg(long, value_name = "N", default_value_t)]
    threads: Threads,
}

#[derive(Clone, Copy, Debug)]
enum Format {
    Text,
    Json,
    Pdn,
    Proof,
}

impl outputs::Format for Format {
    const MARK: Mark = Mark("solve");
}

fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|time| !time.is_zero()).ok_or("it must be a number of seconds above zero, such as 10 or 0.5")
}

pub fn run(args: Args) -> Result<()> {
    let databases = args.endgames.open()?.limited_to(args.endgame_pieces);
    // A bad database file costs time or answers, but never makes one wrong.
    let report_faults = || databases.take_faults().iter().for_each(progress::report);
    report_faults();
    let outcome = match &args.verify {
        Some(path) => verify::run(&Input::at(path)?, &databases),
        None => solve_all(Input::either(args.file.as_deref(), args.fen)?, &args, &databases),
    };
    report_faults();
    outcome
}

fn solve_all(input: Input, args: &Args, databases: &Databases) -> Result<()> {
    let mut stream = input.rewindable()?;
    let count = input.records(&mut stream, &args.game).try_fold(0, |count, record| record.map(|_| count + 1))?;
    let settings = format!("{:?}", (args.seconds, args.memory, args.value_only, &args.game, databases));
    let job = Job::new(&mut stream, &settings, Vec::new())?;
    let printed = (args.json.then_some(Format::Json), Format::Text);
    let flags = [(Format::Pdn, "--pdn", &args.pdn), (Format::Proof, "--proof", &args.proof)];
    let mut outputs = Outputs::open(std::slice::from_ref(&input), printed, &flags, args.force, Some(job))?;
    signals::catch()?;

    let network = Network::built_in();
    let half_of_free = || memory::available(args.threads).map_or(FALLBACK_MEGABYTES, |bytes| (bytes >> 21) as usize);
    let settings = Settings {
        databases,
        network: &network,
        time: args.seconds,
        megabytes: args.memory.map_or_else(half_of_free, NonZeroUsize::get),
        is_value_only: args.value_only,
    };
    let mut work = Work::beside(args.proof.as_deref(), databases);
    let pool = args.threads.pool()?;
    let (progress, mut faulty) = (Progress::new(count * TICKS, outputs.kept() as u64 * TICKS), 0);
    for record in input.records(stream, &args.game).take_while(|_| !is_interrupted()) {
        let record = record?;
        let (problem, fault) = Problem::of(&record);
        let checkpoint = problem.as_ref().and_then(|problem| work.checkpoint(&problem.stated.start(), &progress));
        let solve = |problem: &Problem| {
            pool.install(|| solve(&problem.stated, record.number, checkpoint.as_ref(), &settings, &progress))
        };
        let solution = problem.as_ref().filter(|_| outputs.kept() == 0).map(solve).transpose()?;
        work.record(checkpoint.as_ref(), solution.as_ref().is_some_and(|solution| solution.value().is_some()));
        let report = problem.zip(solution).map(|(problem, solution)| Report { record: &record, problem, solution });
        progress.suspend(|| {
            faulty += u64::from(fault.as_ref().inspect(progress::report).is_some());
            outputs.write(|format, out| write(format, out, &record, report.as_ref(), fault.as_deref()))?;
            outputs.flush()
        })?;
    }
    outputs.finish()?;
    drop(progress);
    work.finish();
    ensure!(!is_interrupted(), "interrupted; what was settled so far is written");
    ensure!(faulty == 0, "problems of {input} with an error: {faulty}");
    Ok(())
}

/// There is no `report` if `fault` leaves no position to solve.
fn write(
    format: Format,
    out: &mut dyn Write,
    record: &Record,
    report: Option<&Report>,
    fault: Option<&str>,
) -> io::Result<()> {
    match (format, report) {
        (Format::Text, Some(report)) => text::write(out, report),
        (Format::Json, Some(report)) => writeln!(out, "{}", json::report(report, fault)),
        (Format::Json, None) => writeln!(out, "{}", json::refusal(record, fault)),
        (Format::Pdn, Some(report)) => write!(out, "{}", annotate::annotated(report)),
        (Format::Pdn, None) => write!(out, "{record}"),
        (Format::Proof, Some(report)) => report.solution.write_proof(out),
        (Format::Text | Format::Proof, None) => Ok(()),
    }
}

/// Solves one problem, and moves the bar on as its time passes.
fn solve<'a>(
    problem: &Game,
    number: u64,
    checkpoint: Option<&'a Checkpoint>,
    settings: &Settings<'a>,
    progress: &Progress,
) -> Result<Solution<'a>> {
    let ticks = |time: Duration| TICKS.min((TICKS as f64 * time.div_duration_f64(settings.time)) as u64);
    let shown = Mutex::new(Duration::ZERO);
    let solution =
        proof::solve_from(checkpoint.map(|it| it as _), problem, settings, |Status { facts, positions, elapsed }| {
            if let Ok(mut shown) = shown.try_lock()
                && elapsed >= *shown + TICK_INTERVAL
            {
                let status = format!("problem {number}: {}; {positions} positions", words::outcome(facts));
                progress.advance(ticks(elapsed) - ticks(*shown), status);
                *shown = elapsed;
            }
            is_interrupted()
        });
    progress.advance(TICKS - ticks(shown.into_inner().unwrap_or_default()), format!("problem {number}"));
    solution
}
