//! The value of one position, for those who analyse and need no proof to keep.

use anyhow::Result;

use super::graph::Graph;
use super::line::Author;
use super::solution::value_questions;
use super::solver::Solver;
use crate::endgame::{Databases, Value};
use crate::eval::network::Network;
use crate::rules::{Move, Position};
use crate::search::Limits;
use crate::system::{HAS_THREADS, admit_input, memory};

pub struct Effort {
    /// The most that may be stored.
    pub positions: u64,
    pub megabytes: usize,
    /// One alone gives the same result on every run.
    pub threads: usize,
}

impl Effort {
    /// About as many positions as a search visits under `limits`.
    pub fn positions_within(limits: &Limits) -> u64 {
        let by_depth = limits.depth.map(|depth| 2_u64.saturating_pow(7 + depth / 2));
        by_depth.into_iter().chain(limits.nodes).min().unwrap_or(u64::MAX)
    }
}

pub struct Verdict {
    pub value: Value,
    /// Each keeps the value, and in a win makes progress.
    pub moves: Vec<Move>,
}

/// Under the standard rules, without repetition and the 40-move rule. `None` if the effort is spent or `is_over` first.
pub fn settle(
    position: Position,
    databases: &Databases,
    effort: &Effort,
    is_over: impl Fn() -> bool + Sync,
) -> Result<Option<Verdict>> {
    let network = Network::built_in();
    let mut solver = Solver::new(databases, &network, effort.megabytes)?;
    let is_over = |_: &Graph, positions: usize| {
        admit_input();
        positions as u64 >= effort.positions || is_over()
    };
    let mut decide = || solver.decide(&value_questions([position]), &is_over);
    if HAS_THREADS {
        memory::pool(effort.threads)?.install(decide)?;
    } else {
        decide()?;
    }
    let Some(value) = solver.facts(&position).value(position.turn()) else { return Ok(None) };
    Ok(Some(Verdict { value, moves: Author::new(&solver)?.progressing_moves(&position) }))
}
