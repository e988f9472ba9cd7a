//! `crownhead analyse`: the scores and mistakes of games, and the solutions of problems.

mod annotate;
mod input;
mod json;
mod judge;
mod output;
mod page;
mod review;
mod searchers;
mod text;
mod value;

use std::collections::{BTreeSet, VecDeque};
use std::io::{Read, Seek};
use std::num::{NonZeroU32, NonZeroU64};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use self::input::Input;
use self::output::Output;
use self::review::Review;
use self::searchers::{Effort, Searchers};
use super::progress::Progress;
use super::threads::Threads;
use crate::notation::parse_fen;
use crate::notation::pdn::Reader;

#[derive(clap::Args)]
pub struct Args {
    /// A PDN file, a list of moves or a list of FENs; - is standard input
    #[arg(required_unless_present = "fen")]
    file: Option<PathBuf>,
    /// Solve this position instead of reading a file
    #[arg(long, conflicts_with = "file", value_parser = |text: &str| parse_fen(text).map(|_| text.to_owned()))]
    fen: Option<String>,
    /// Search each position to this depth, which gives the same result on every run
    #[arg(long, value_name = "N", conflicts_with = "movetime")]
    depth: Option<NonZeroU32>,
    /// Search each position for this long [default: 200, and 2000 for a problem]
    #[arg(long, value_name = "MS")]
    movetime: Option<NonZeroU64>,
    /// Only replay the moves, and report those that are illegal
    #[arg(long)]
    check: bool,
    /// Print one JSON object for each game instead of text
    #[arg(long)]
    json: bool,
    /// Write the games with annotations to this file; - is standard output
    #[arg(long, value_name = "OUT")]
    pdn: Option<PathBuf>,
    /// Write a page with a board and a score graph to this file; - is standard output
    #[arg(long, value_name = "OUT")]
    html: Option<PathBuf>,
    /// Take only these games, counted from 1
    #[arg(long, value_name = "N,...", value_delimiter = ',')]
    game: Vec<NonZeroU64>,
    /// Positions to search at once
    #[arg(long, value_name = "N", default_value_t)]
    threads: Threads,
    /// Set an engine option, such as EndgamePath=DIR
    #[arg(long, value_name = "NAME=VALUE", value_parser = parse_option)]
    option: Vec<(String, String)>,
}

impl Args {
    fn effort(&self) -> Effort {
        match (self.depth, self.movetime) {
            (Some(depth), _) => Effort::Depth(depth.get()),
            (None, Some(time)) => Effort::Time(Duration::from_millis(time.get())),
            (None, None) => Effort::Usual,
        }
    }
}

fn parse_option(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("the form is NAME=VALUE")?;
    Ok((name.to_owned(), value.to_owned()))
}

pub fn run(args: Args) -> Result<()> {
    let input = match &args.file {
        Some(path) => Input::open(path)?,
        None => Input::position(args.fen.as_deref().unwrap_or_default().parse()?),
    };
    let name = input.name.clone();
    let mut output = Output::open(&args, &input)?;
    if args.check {
        for review in reviews(input.into_stream(), &name, &args) {
            output.write(&review?, None)?;
            if output.is_interrupted() {
                break;
            }
        }
    } else {
        analyse(input, &args, &mut output)?;
    }
    output.finish(&name)
}

/// The chosen games, replayed.
fn reviews(stream: impl Read, name: &str, args: &Args) -> impl Iterator<Item = Result<Review>> {
    let mut wanted: BTreeSet<u64> = args.game.iter().map(|number| number.get()).collect();
    let (takes_all, mut records, mut count) = (wanted.is_empty(), Reader::new(stream), 0);
    let is_check = args.check;
    let mut next = move || {
        while takes_all || !wanted.is_empty() {
            let Some(record) = records.next().transpose().with_context(|| format!("cannot read {name}"))? else {
                ensure!(count > 0, "{name} has no games: found no tags, moves or FEN");
                let Some(missing) = wanted.first() else { break };
                bail!("{name} has no game {missing}: the last is game {count}");
            };
            count = record.number;
            if takes_all || wanted.remove(&count) {
                return Ok(Some(Review::new(if is_check { record } else { annotate::without_analysis(record) })));
            }
        }
        Ok(None)
    };
    std::iter::from_fn(move || next().transpose())
}

fn analyse(input: Input, args: &Args, output: &mut Output) -> Result<()> {
    let name = input.name.clone();
    let mut stream = input.into_rewindable()?;
    // A first pass counts the work, for the progress bar.
    let total =
        reviews(&mut stream, &name, args).map(|review| Ok(review?.questions().count())).sum::<Result<usize>>()?;
    stream.rewind()?;

    let searchers = Searchers::start(args.effort(), args.threads, total, &args.option)?;
    let progress = Progress::new(total as u64, 0);
    let mut reviews = reviews(stream, &name, args);
    let mut pending = VecDeque::new();
    loop {
        // Later games keep the threads busy while the last searches of the first one end.
        while pending.len() <= 2 * args.threads.get()
            && let Some(review) = reviews.next().transpose()?
        {
            let answers: Vec<_> = review.questions().map(|question| searchers.ask(question)).collect();
            pending.push_back((review, answers));
        }
        let Some((mut review, answers)) = pending.pop_front() else { return Ok(()) };
        let mut lines = Vec::new();
        for answer in answers {
            let Some(line) = answer.wait(|| output.is_interrupted())? else { return Ok(()) };
            lines.push(line);
            progress.advance(1, format!("game {}", review.record.number));
        }
        judge::judge(&mut review, lines);
        output.write(&review, Some(&progress))?;
    }
}
