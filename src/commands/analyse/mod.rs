//! `crownhead analyse`: the scores and mistakes of games, and the solutions of problems.

mod annotate;
mod args;
mod effort;
mod json;
mod judge;
mod output;
mod page;
mod review;
mod searchers;
mod solver;
mod text;
mod value;

use std::collections::VecDeque;
use std::io::Read;

use anyhow::{Context, Result};

pub use self::args::Args;
use self::output::Output;
use self::review::Review;
use self::searchers::{Job, Searchers};
use crate::support::input::Input;
use crate::support::outputs;
use crate::support::progress::Progress;
use crate::support::signals::{self, is_interrupted};

pub fn run(args: Args) -> Result<()> {
    let input = Input::either(args.file.as_deref(), args.fen)?;
    let output = if args.check { check(&input, &args)? } else { analyse(&input, &args)? };
    output.finish(&input)
}

fn check(input: &Input, args: &Args) -> Result<Output> {
    let mut output = Output::open(args, input, None)?;
    for record in input.records(input.open()?, &args.game).take_while(|_| !is_interrupted()) {
        output.write(&Review::new(record?, None))?;
    }
    Ok(output)
}

/// The chosen games, replayed, without what an earlier analysis added.
fn reviews(input: &Input, stream: impl Read, args: &Args) -> impl Iterator<Item = Result<Review>> {
    input.records(stream, &args.game).map(|record| Ok(Review::new(annotate::without_analysis(record?), args.lines)))
}

fn jobs(review: &Review) -> impl Iterator<Item = Job> {
    review.questions().map(Job::Search).chain(review.problem().map(Job::Solve))
}

fn analyse(input: &Input, args: &Args) -> Result<Output> {
    let mut stream = input.rewindable()?;
    // A first pass counts the work, for the progress bar.
    let work = reviews(input, &mut stream, args).map(|it| Ok(jobs(&it?).count())).collect::<Result<Vec<_>>>()?;
    let total = work.iter().sum();
    let searchers = Searchers::start(args, total)?;

    let settings = format!("{} {:?}", args.effort(), (args.lines, &args.game, &args.option, &searchers.databases));
    let files = args.option.iter().map(|option| option.value.as_str().into()).collect();
    let mut output = Output::open(args, input, Some(outputs::Job::new(&mut stream, &settings, files)?))?;
    let (mut reviews, kept) = (reviews(input, stream, args), output.kept());
    reviews.by_ref().take(kept).try_for_each(|review| output.write(&review?))?;

    let progress = Progress::new(total as u64, work.iter().take(kept).sum::<usize>() as u64);
    let mut pending = VecDeque::new();
    loop {
        // Later games keep the threads busy while the last searches of the first one end.
        while pending.len() <= 2 * args.threads.get()
            && let Some(review) = reviews.next().transpose()?
        {
            let answers: Vec<_> = jobs(&review).map(|job| searchers.ask(job)).collect();
            pending.push_back((review, answers));
        }
        let Some((mut review, answers)) = pending.pop_front() else { return Ok(output) };
        let mut lines = Vec::new();
        for answer in answers {
            match signals::wait(&answer) {
                None if is_interrupted() => return Ok(output),
                best => lines.push(best.context(searchers::NO_RESULT)??),
            }
            progress.advance(1, format!("game {}", review.record.number));
        }
        let proved = review.problem().and_then(|_| lines.pop()?.pop());
        judge::judge(&mut review, lines, proved, &searchers.databases);
        review.book_departure = review.replay.parts.first().and_then(|game| searchers.book.departure(game));
        progress.suspend(|| output.write(&review))?;
    }
}
