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
use std::io::{Read, Seek};

use anyhow::Result;

pub use self::args::Args;
use self::output::Output;
use self::review::Review;
use self::searchers::{Job, Searchers};
use super::input::Input;
use super::outputs::is_interrupted;
use super::progress::Progress;

pub fn run(args: Args) -> Result<()> {
    let input = match &args.file {
        Some(path) => Input::at(path)?,
        None => Input::position(args.fen.as_deref().unwrap_or_default().parse()?),
    };
    let mut output = Output::open(&args, &input)?;
    if args.check {
        for record in input.records(input.open()?, &args.game) {
            output.write(&Review::new(record?, None))?;
            if is_interrupted() {
                break;
            }
        }
    } else {
        analyse(&input, &args, &mut output)?;
    }
    output.finish(&input)
}

/// The chosen games, replayed, without what an earlier analysis added.
fn reviews(input: &Input, stream: impl Read, args: &Args) -> impl Iterator<Item = Result<Review>> {
    input.records(stream, &args.game).map(|record| Ok(Review::new(annotate::without_analysis(record?), args.lines)))
}

fn jobs(review: &Review) -> impl Iterator<Item = Job> {
    review.questions().map(Job::Search).chain(review.problem().map(Job::Solve))
}

fn analyse(input: &Input, args: &Args, output: &mut Output) -> Result<()> {
    let mut stream = input.rewindable()?;
    // A first pass counts the work, for the progress bar.
    let total = reviews(input, &mut stream, args).map(|review| Ok(jobs(&review?).count())).sum::<Result<usize>>()?;
    stream.rewind()?;

    let searchers = Searchers::start(args.effort(), args.threads, total, &args.option)?;
    let progress = Progress::new(total as u64, 0);
    let mut reviews = reviews(input, stream, args);
    let mut pending = VecDeque::new();
    loop {
        // Later games keep the threads busy while the last searches of the first one end.
        while pending.len() <= 2 * args.threads.get()
            && let Some(review) = reviews.next().transpose()?
        {
            let answers: Vec<_> = jobs(&review).map(|job| searchers.ask(job)).collect();
            pending.push_back((review, answers));
        }
        let Some((mut review, answers)) = pending.pop_front() else { return Ok(()) };
        let mut lines = Vec::new();
        for answer in answers {
            let Some(best) = answer.wait(is_interrupted)? else { return Ok(()) };
            lines.push(best);
            progress.advance(1, format!("game {}", review.record.number));
        }
        let proved = review.problem().and_then(|_| lines.pop()?.pop());
        judge::judge(&mut review, lines, proved, &searchers.databases);
        review.book_departure = review.replay.parts.first().and_then(|game| searchers.book.departure(game));
        progress.suspend(|| output.write(&review))?;
    }
}
