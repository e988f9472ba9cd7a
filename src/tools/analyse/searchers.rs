//! Threads that search one position each.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use std::{fmt, thread};

use anyhow::{Context, Result, bail, ensure};

use super::review::{Line, Question};
use super::value::Value;
use crate::endgame::Databases;
use crate::engine::{Analysis, Control, Engine, Goal, Limits, Variation};
use crate::rules::Rules;
use crate::tools::threads::Threads;

const USUAL_TIME: Duration = Duration::from_millis(200);
const USUAL_PROBLEM_TIME: Duration = Duration::from_secs(2);
/// The table is cleared for each position, so a large one would cost more than it saves.
const HASH_MEGABYTES: &str = "16";
const INTERRUPT_POLL: Duration = Duration::from_millis(50);

/// How long to search a position.
#[derive(Clone, Copy)]
pub enum Effort {
    Usual,
    Depth(u32),
    Time(Duration),
}

/// The threads end when this is dropped. Nobody waits for them, so an interrupt need not.
pub struct Searchers {
    queue: Sender<(Question, Sender<Vec<Line>>)>,
    /// Those that the options name.
    pub databases: Databases,
}

pub struct Answer(Receiver<Vec<Line>>);

impl Searchers {
    /// Starts enough threads for this many `questions`.
    pub fn start(effort: Effort, threads: Threads, questions: usize, options: &[(String, String)]) -> Result<Self> {
        let engines = threads.get().min(questions).max(1);
        // Threads that share a search would make a given depth unrepeatable.
        let threads_each = if matches!(effort, Effort::Depth(_)) { 1 } else { threads.get() / engines };
        let (queue, jobs) = mpsc::channel::<(Question, Sender<Vec<Line>>)>();
        let jobs = Arc::new(Mutex::new(jobs));
        let mut folder = None;
        for _ in 0..engines {
            let (mut engine, jobs) = (new_engine(threads_each, options)?, Arc::clone(&jobs));
            folder.clone_from(&engine.options().endgame_path);
            let next_job = move || jobs.lock().ok()?.recv().ok();
            let work = move || {
                while let Some((question, reply)) = next_job() {
                    if answer(&mut engine, question, effort).is_none_or(|lines| reply.send(lines).is_err()) {
                        break;
                    }
                }
            };
            thread::Builder::new().spawn(work).context("cannot start a thread")?;
        }
        Ok(Self { queue, databases: folder.map(Databases::from_folder).transpose()?.unwrap_or_default() })
    }

    pub fn ask(&self, question: Question) -> Answer {
        let (reply, answer) = mpsc::channel();
        // If the threads are gone, waiting for the answer reports it.
        self.queue.send((question, reply)).ok();
        Answer(answer)
    }
}

impl Answer {
    /// The best lines, or `None` as soon as `is_interrupted`.
    pub fn wait(self, is_interrupted: impl Fn() -> bool) -> Result<Option<Vec<Line>>> {
        while !is_interrupted() {
            match self.0.recv_timeout(INTERRUPT_POLL) {
                Ok(lines) => return Ok(Some(lines)),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => bail!("a search ended with no result"),
            }
        }
        Ok(None)
    }
}

fn new_engine(threads: usize, options: &[(String, String)]) -> Result<Engine> {
    let mut engine = Engine::new();
    engine.set_option("Hash", HASH_MEGABYTES)?;
    engine.set_option("Threads", &threads.to_string())?;
    for (name, value) in options {
        engine.set_option(name, value)?;
    }
    ensure!(engine.rules() == Rules::STANDARD, "house rules are set by a game's tags, such as [Regicide \"true\"]");
    Ok(engine)
}

impl fmt::Display for Effort {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Depth(depth) => write!(f, "depth {depth}"),
            Self::Time(time) => write!(f, "{} ms a position", time.as_millis()),
            Self::Usual => write!(f, "{}, {} ms a problem", Self::Time(USUAL_TIME), USUAL_PROBLEM_TIME.as_millis()),
        }
    }
}

impl Effort {
    fn limits(self, is_problem: bool) -> Limits {
        let timed = |time| Limits { move_time: Some(time), ..Limits::default() };
        match self {
            Self::Depth(depth) => Limits { depth: Some(depth), ..Limits::default() },
            Self::Time(time) => timed(time),
            Self::Usual => timed(if is_problem { USUAL_PROBLEM_TIME } else { USUAL_TIME }),
        }
    }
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
        engine.think(&game, Goal::Analyse, &limits, &Control::new(), |report| last = scored(report).or(last.take()));
        last
    })
}
