//! All that is asked of a problem, in the order in which it matters.

use std::io::{self, Write};
use std::time::Duration;

use anyhow::Result;

use super::certificate;
use super::claim::{Claim, Facts};
use super::duals::Duals;
use super::graph::Graph;
use super::line::{Author, Length};
use super::solver::{Checkpoints, Choices, Solver};
use crate::endgame::{Databases, Value};
use crate::eval::network::Network;
use crate::rules::{Color, Game, Position, Rules};
use crate::system::Instant;

/// The share of the time that the values of moves may take before duals get some.
const SHARE_FOR_MOVES: f64 = 0.75;
/// For telling duals from waste of time, even if the proofs have used all of theirs.
const GRACE: Duration = Duration::from_millis(250);

pub struct Settings<'a> {
    pub databases: &'a Databases,
    pub network: &'a Network,
    /// `Duration::MAX` leaves only the memory as a limit, and then one thread always gives the same result.
    pub time: Duration,
    pub megabytes: usize,
    /// Whether to stop once the position's own value is known.
    pub is_value_only: bool,
}

/// How far the work has come.
#[derive(Clone, Copy)]
pub struct Status {
    /// Of the problem's own position.
    pub facts: Facts,
    pub positions: usize,
    pub elapsed: Duration,
}

pub struct Solution<'a> {
    solver: Solver<'a>,
    /// Best play from the problem's position. It has no moves if the value is unknown.
    pub line: Game,
    /// Of a win, if the line is the shortest that is known against every defence.
    pub length: Option<Length>,
    pub duals: Duals,
    /// Those of the stated solution.
    pub stated_duals: Duals,
    /// What the side that solves the problem achieves: its win, or in a draw the weaker side's `holds`.
    pub aim: Option<Claim>,
    /// The time until the value was known, or the search for it gave up.
    pub time_to_value: Duration,
}

/// Solves the first position of `problem` under the standard rules, on the threads of the current
/// rayon pool. Its moves, a stated solution, are judged too. `is_stopped` is asked often, by any thread.
pub fn solve<'a>(
    problem: &Game,
    settings: &Settings<'a>,
    is_stopped: impl Fn(Status) -> bool + Sync,
) -> Result<Solution<'a>> {
    solve_from(None, problem, settings, is_stopped)
}

/// As [`solve`], but it goes on from `checkpoints`, and leaves its work on the value there.
pub fn solve_from<'a>(
    checkpoints: Option<&'a dyn Checkpoints>,
    problem: &Game,
    settings: &Settings<'a>,
    is_stopped: impl Fn(Status) -> bool + Sync,
) -> Result<Solution<'a>> {
    let (started, start) = (Instant::now(), problem.start());
    let mut solver = Solver::new(settings.databases, settings.network, settings.megabytes)?;
    checkpoints.map_or(Ok(()), |checkpoints| solver.keep_in(checkpoints))?;
    let is_resumed = solver.positions() > 0;
    let is_past = |graph: &Graph, positions, time| {
        let facts = graph.find(&start).map_or_else(Facts::default, |root| graph[root].facts());
        let status = Status { facts, positions, elapsed: started.elapsed() };
        is_stopped(status) || status.elapsed >= time
    };
    let is_over = |graph: &Graph, positions| is_past(graph, positions, settings.time);

    solver.decide(&value_questions([start]), &is_over)?;
    let time_to_value = started.elapsed();
    if is_resumed || solver.facts(&start).value(start.turn()).is_none() {
        solver.checkpoint(&value_questions([start]));
    }
    let children = start.moves(Rules::STANDARD).into_iter().map(|mv| start.after(mv));
    let mut questions = value_questions(children.chain(problem.positions().iter().copied()));
    if !settings.is_value_only {
        let time = settings.time.saturating_sub(time_to_value).mul_f64(SHARE_FOR_MOVES).saturating_add(time_to_value);
        solver.decide(&questions, &|graph, positions| is_past(graph, positions, time))?;
    }

    let (mut line, mut length, mut aim) = (Game::new(start, Rules::STANDARD), None, None);
    match solver.facts(&start).value(start.turn()) {
        None => {}
        Some(Value::Draw) => {
            let mut author = Author::new(&solver)?;
            let defender = author.defender(start);
            (line, aim) = (author.draw(start, defender)?, Some(Claim::holds(defender)));
        }
        Some(value) => {
            let win = *aim.insert(Claim::wins(if value == Value::Win { start.turn() } else { !start.turn() }));
            let shortest = if settings.is_value_only { None } else { Author::new(&solver)?.shortest_win(start)? };
            let positions = shortest.iter().flat_map(|(line, _)| line.positions());
            solver.decide(&Vec::from_iter(positions.map(|&position| (position, win))), &is_over)?;
            let is_proved = |(line, _): &(Game, Length)| line.positions().iter().all(|it| solver.facts(it).has(win));
            (line, length) = match shortest.filter(is_proved) {
                Some((line, length)) => (line, Some(length)),
                None => (Author::new(&solver)?.win(start, &|| is_over(&solver.graph, solver.positions()))?, None),
            };
        }
    }
    if let Some(aim) = aim.filter(|_| !settings.is_value_only) {
        for position in problem.positions().iter().chain(line.positions()).filter(|it| it.turn() == aim.side) {
            questions.extend(position.moves(Rules::STANDARD).into_iter().map(|mv| (position.after(mv), aim)));
        }
        solver.decide(&questions, &is_over)?;
    }
    let late = settings.time.saturating_add(GRACE);
    let is_late = || is_past(&solver.graph, solver.positions(), late);
    let along = |line| aim.map_or_else(Duals::default, |aim| Duals::along(line, aim, &solver, &is_late));
    let stated_duals = along(problem);
    let duals = if line.played() == problem.played() { stated_duals.clone() } else { along(&line) };
    Ok(Solution { solver, line, length, duals, stated_duals, aim, time_to_value })
}

/// A value is the answer to two questions: does Black win, and does White?
pub(super) fn value_questions(positions: impl IntoIterator<Item = Position>) -> Vec<(Position, Claim)> {
    let both = |position| [Color::Black, Color::White].map(|side| (position, Claim::wins(side)));
    positions.into_iter().flat_map(both).collect()
}

impl Solution<'_> {
    /// What is proved of any position.
    pub fn facts(&self, position: &Position) -> Facts {
        self.solver.facts(position)
    }

    /// The problem's value for the side to move.
    pub fn value(&self) -> Option<Value> {
        self.facts(&self.line.start()).value(self.line.start().turn())
    }

    pub fn choices(&self, position: &Position, claim: Claim) -> Choices {
        self.solver.choices(position, claim)
    }

    /// How many positions the solver has met, outside the databases.
    pub fn positions(&self) -> usize {
        self.solver.positions()
    }

    pub fn ran_out_of_memory(&self) -> bool {
        self.solver.is_out_of_memory()
    }

    /// Writes the proof of what is known of the problem's position, if anything is.
    pub fn write_proof(&self, out: &mut dyn Write) -> io::Result<()> {
        certificate::write(&self.solver.graph, &self.line.start(), out)
    }
}
