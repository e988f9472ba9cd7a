//! Threads that search or solve one position each.

use std::collections::HashSet;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, ensure};

use super::args::Args;
use super::effort::Effort;
use super::review::{Line, Question};
use super::solver;
use super::value::Value;
use crate::book::Book;
use crate::endgame::Databases;
use crate::engine::{Analysis, Control, Engine, Goal, Limits, Variation};
use crate::rules::{Position, Rules};
use crate::support::progress::report;
use crate::system::memory;

/// The table is cleared for each position, so a large one would cost more than it saves.
const HASH_MEGABYTES: usize = 16;
pub const NO_RESULT: &str = "a search ended with no result";

/// The threads end when this is dropped. Nobody waits for them, so an interrupt need not.
pub struct Searchers {
    queue: Sender<(Job, Sender<Result<Vec<Line>>>)>,
    /// Those that the options name.
    pub databases: Databases,
    pub book: Arc<Book>,
}

pub enum Job {
    /// Gives the lines that were asked for.
    Search(Question),
    /// Gives a line only if the position's value is proved.
    Solve(Position),
}

impl Searchers {
    /// Starts enough threads for this many `jobs`.
    pub fn start(args: &Args, jobs: usize) -> Result<Self> {
        let (effort, threads) = (args.effort(), args.threads);
        let engines = threads.get().min(jobs).max(1);
        // Threads that share a search would make a given depth unrepeatable.
        let threads_each = if matches!(effort, Effort::Depth(_)) { 1 } else { threads.get() / engines };
        let (queue, jobs) = mpsc::channel::<(Job, Sender<_>)>();
        let jobs = Arc::new(Mutex::new(jobs));
        let shown_warnings = Arc::new(Mutex::new(HashSet::new()));
        let (mut databases, mut book) = Default::default();
        for _ in 0..engines {
            let (mut engine, jobs) = (new_engine(threads_each, args)?, Arc::clone(&jobs));
            (databases, book) = (engine.databases().clone(), engine.book());
            let shown = Arc::clone(&shown_warnings);
            let is_new = move |warning: &String| shown.lock().is_ok_and(|mut shown| shown.insert(warning.clone()));
            let next_job = move || jobs.lock().ok()?.recv().ok();
            let work = move || {
                while let Some((job, reply)) = next_job() {
                    let lines = match job {
                        Job::Search(question) => answer(&mut engine, question, effort).context(NO_RESULT),
                        Job::Solve(start) => solver::solve(start, engine.databases(), effort).map(Vec::from_iter),
                    };
                    engine.take_warnings().into_iter().filter(&is_new).for_each(|warning| report(&warning));
                    if reply.send(lines).is_err() {
                        break;
                    }
                }
            };
            memory::spawn(work)?;
        }
        Ok(Self { queue, databases, book })
    }

    pub fn ask(&self, job: Job) -> Receiver<Result<Vec<Line>>> {
        let (reply, answer) = mpsc::channel();
        // If the threads are gone, waiting for the answer reports it.
        self.queue.send((job, reply)).ok();
        answer
    }
}

fn new_engine(threads: usize, args: &Args) -> Result<Engine> {
    let mut engine = Engine::new();
    engine.configure(|options| (options.hash, options.threads) = (HASH_MEGABYTES, threads))?;
    args.endgames.apply(&mut engine)?;
    args.option.iter().try_for_each(|option| option.apply(&mut engine))?;
    engine.load_databases()?;
    ensure!(engine.rules() == Rules::STANDARD, "house rules are set by a game's tags, such as [Regicide \"true\"]");
    Ok(engine)
}

/// The lines of the last iteration that gave each a score: a search that is stopped may end on a bound.
fn answer(engine: &mut Engine, question: Question, effort: Effort) -> Option<Vec<Line>> {
    let Question { game, moves, lines, is_problem } = question;
    let start = game.position();
    let line =
        |found: &Variation| Some(Line { start, moves: found.moves.clone(), value: Value::of(found, start.turn())? });
    let scored = |analysis: &Analysis| analysis.lines.get(..lines)?.iter().map(line).collect::<Option<Vec<_>>>();
    engine.configure(|options| options.multi_pv = lines).ok()?;
    // A fresh table makes the result the same whichever thread gets the question.
    engine.new_game();
    // With no time even for one iteration, that one is still needed.
    [effort, Effort::Depth(1)].into_iter().find_map(|effort| {
        let (limits, mut last) = (Limits { only_moves: moves.clone(), ..effort.limits(is_problem) }, None);
        engine.think(&game, Goal::Analyse, &limits, &Control::new(), |so_far| last = scored(so_far).or(last.take()));
        last
    })
}
