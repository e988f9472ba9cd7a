//! Threads that search one position each.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use super::review::{Line, Question};
use super::value::Value;
use crate::engine::{Control, Engine, Limits};
use crate::rules::{Game, Move, Rules};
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
    queue: Sender<(Question, Sender<Line>)>,
}

pub struct Answer(Receiver<Line>);

impl Searchers {
    /// Starts enough threads for this many `questions`.
    pub fn start(effort: Effort, threads: Threads, questions: usize, options: &[(String, String)]) -> Result<Self> {
        let engines = threads.get().min(questions).max(1);
        // Threads that share a search would make a given depth unrepeatable.
        let threads_each = if matches!(effort, Effort::Depth(_)) { 1 } else { threads.get() / engines };
        let (queue, jobs) = mpsc::channel::<(Question, Sender<Line>)>();
        let jobs = Arc::new(Mutex::new(jobs));
        for _ in 0..engines {
            let (mut engine, jobs) = (new_engine(threads_each, options)?, Arc::clone(&jobs));
            let next_job = move || jobs.lock().ok()?.recv().ok();
            let work = move || {
                while let Some((question, reply)) = next_job() {
                    if answer(&mut engine, question, effort).is_none_or(|line| reply.send(line).is_err()) {
                        break;
                    }
                }
            };
            thread::Builder::new().spawn(work).context("cannot start a thread")?;
        }
        Ok(Self { queue })
    }

    pub fn ask(&self, question: Question) -> Answer {
        let (reply, answer) = mpsc::channel();
        // If the threads are gone, waiting for the answer reports it.
        self.queue.send((question, reply)).ok();
        Answer(answer)
    }
}

impl Answer {
    /// The best line, or `None` as soon as `is_interrupted`.
    pub fn wait(self, is_interrupted: impl Fn() -> bool) -> Result<Option<Line>> {
        while !is_interrupted() {
            match self.0.recv_timeout(INTERRUPT_POLL) {
                Ok(line) => return Ok(Some(line)),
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

fn answer(engine: &mut Engine, question: Question, effort: Effort) -> Option<Line> {
    let Question { mut game, moves, is_problem } = question;
    let limits = effort.limits(is_problem);
    // A fresh table makes the result the same whichever thread gets the question.
    engine.new_game();
    let mut line = best_line(engine, game.clone(), moves, &limits)?;

    // A search may stop where it knows the result, but a solution shows the win to its end.
    if is_problem && let Value::Win(_, Some(plies)) = line.value {
        let mut shown = 0;
        while shown < line.moves.len() {
            line.moves[shown..].iter().try_for_each(|&mv| game.play(mv)).ok()?;
            shown = line.moves.len();
            if shown < plies as usize && game.outcome().is_none() {
                let rest = best_line(engine, game.clone(), game.legal_moves().to_vec(), &limits)?;
                if matches!(rest.value, Value::Win(_, Some(_))) {
                    line.moves.extend(rest.moves);
                }
            }
        }
    }
    Some(line)
}

/// The best line that starts with one of `choices`.
fn best_line(engine: &mut Engine, mut game: Game, mut choices: Vec<Move>, limits: &Limits) -> Option<Line> {
    // The engine spends no time on a move with no rival, so the search starts at the first real choice.
    let (start, mut forced) = (game.position(), Vec::new());
    while let [only] = choices[..] {
        game.play(only).ok()?;
        forced.push(only);
        choices = if game.outcome().is_some() { Vec::new() } else { game.legal_moves().to_vec() };
    }
    let (value, rest) = if choices.is_empty() {
        (game.outcome()?.into(), Vec::new())
    } else {
        let limits = Limits { only_moves: choices, ..limits.clone() };
        let best = engine.search(&game, &limits, &Control::new(), &mut |_| {}).lines.into_iter().next()?;
        (Value::from_score(best.score, game.position().turn()), best.moves)
    };
    let value = forced.iter().fold(value, |value, _| value.one_ply_earlier());
    Some(Line { start, moves: [forced, rest].concat(), value })
}
