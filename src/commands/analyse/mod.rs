//! `crownhead analyse`: the scores and mistakes of games, and the solutions of problems.

mod annotate;
mod args;
mod effort;
mod examine;
mod graph;
mod json;
mod judge;
mod output;
mod page;
mod review;
mod solver;
mod stated;
mod text;
mod value;
mod words;

use std::collections::VecDeque;
use std::io::Read;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

pub use self::args::Args;
use self::output::Output;
use self::review::Review;
use super::engines::{Crew, NO_RESULT};
use crate::rules::Rules;
use crate::support::input::Input;
use crate::support::outputs;
use crate::support::progress::Progress;
use crate::support::signals::{self, is_interrupted};

/// The table is cleared for each game, and its searches are short.
const HASH_MEGABYTES: usize = 32;

pub fn run(args: Args) -> Result<()> {
    let input = Input::either(args.file.as_deref(), args.fen)?;
    let output = if args.check { check(&input, &args)? } else { analyse(&input, &args)? };
    output.finish(&input)
}

fn check(input: &Input, args: &Args) -> Result<Output> {
    let mut output = Output::open(args, input, None)?;
    for record in input.records(input.open()?, &args.game).take_while(|_| !is_interrupted()) {
        output.write(&Review::new(record?, None, false))?;
    }
    Ok(output)
}

/// The chosen games, replayed, without what an earlier analysis added.
fn reviews(input: &Input, stream: impl Read, args: &Args) -> impl Iterator<Item = Result<Review>> {
    input
        .records(stream, &args.game)
        .map(|record| Ok(Review::new(annotate::without_analysis(record?), args.lines, !args.main_line)))
}

fn analyse(input: &Input, args: &Args) -> Result<Output> {
    let mut stream = input.rewindable()?;
    // A first pass counts the work, for the progress bar.
    let work = reviews(input, &mut stream, args).map(|it| Ok(examine::work(&it?))).collect::<Result<Vec<_>>>()?;
    // Each game has one engine, and threads that are left over join in its searches.
    let at_once = args.threads.get().min(work.len()).max(1);
    let effort = args.effort(args.threads.get() / at_once);
    let threads_each = if effort.is_repeatable() { 1 } else { args.threads.get() / at_once };
    let engines = args.engine.engines(at_once, HASH_MEGABYTES, threads_each)?;
    ensure!(engines[0].rules() == Rules::STANDARD, "house rules are set by a game's tags, such as [Regicide \"true\"]");

    let options = &args.engine.option;
    let settings = format!("{effort} {:?}", (args.lines, args.main_line, &args.game, options, engines[0].databases()));
    let files = options.iter().map(|option| option.value.as_str().into()).collect();
    let mut output = Output::open(args, input, Some(outputs::Job::new(&mut stream, &settings, files)?))?;
    let (mut reviews, kept) = (reviews(input, stream, args), output.kept());
    reviews.by_ref().take(kept).try_for_each(|review| output.write(&review?))?;

    let progress =
        Arc::new(Progress::new(work.iter().sum::<usize>() as u64, work.iter().take(kept).sum::<usize>() as u64));
    let shown = Arc::downgrade(&progress);
    let crew = Crew::start(engines, move |engine, mut review: Review| {
        let status = format!("game {}", review.record.number);
        let on_step = || shown.upgrade().iter().for_each(|progress| progress.advance(1, &status));
        examine::examine(&mut review, engine, effort, &on_step).map(|()| review)
    })?;
    let mut pending = VecDeque::new();
    loop {
        // Later games keep the threads busy while a long one ends.
        while pending.len() <= 4 * at_once
            && let Some(review) = reviews.next().transpose()?
        {
            pending.push_back(crew.ask(review));
        }
        let Some(answer) = pending.pop_front() else { return Ok(output) };
        let review = match signals::wait(&answer) {
            None if is_interrupted() => return Ok(output),
            review => review.context(NO_RESULT)??,
        };
        progress.suspend(|| output.write(&review))?;
    }
}
