//! Running a textbook algorithm under the engine's limits.

use std::ops::ControlFlow;

use super::{Algorithm, Observer, Tree};
use crate::rules::Game;
use crate::search::analysis::{Analysis, Variation};
use crate::search::limits::MAX_DEPTH;
use crate::search::score::{Bound, Window};
use crate::search::settings::Request;
use crate::search::time::Budget;
use crate::system::admit_input;

/// Makes one pass if depth is the only limit, and otherwise deepens pass by pass.
pub fn search(algorithm: Algorithm, request: Request, on_report: &mut dyn FnMut(&Analysis)) -> Analysis {
    let Request { game, settings, limits, control } = request;
    let mut report = Analysis::default();
    if limits.root_moves(game).is_empty() {
        return report;
    }
    let budget = Budget::new(limits, control, settings.move_overhead);
    let mut counter = Counter { nodes: 0, budget: &budget, may_stop: true };
    let mut pass = |depth: u32, counter: &mut Counter| {
        counter.may_stop = depth > 1;
        let lines = best_lines(algorithm, request, depth, counter)?;
        let (nodes, elapsed) = (counter.nodes, budget.elapsed());
        let is_mate_refuted =
            settings.goal.mate_plies().is_some_and(|plies| depth >= plies) && !settings.goal.is_met_by(lines[0].score);
        report =
            Analysis { depth, selective_depth: depth, lines, nodes, elapsed, is_mate_refuted, ..Analysis::default() };
        on_report(&report);
        Some(report.lines[0].score)
    };

    let max_depth = limits.max_depth(settings.goal).unwrap_or(MAX_DEPTH) as u32;
    if limits.depth.is_some() && limits.nodes.is_none() && !limits.is_timed() && settings.goal.mate_plies().is_none() {
        // A pass that was stopped has no move to give, and one ply always finishes.
        pass(max_depth, &mut counter).or_else(|| pass(1, &mut counter));
    } else {
        for depth in 1..=max_depth {
            let goes_on = pass(depth, &mut counter).is_some_and(|score| !score.is_mate());
            if !goes_on || !budget.allows_iteration(counter.nodes, 1.0) {
                break;
            }
        }
    }
    report
}

/// The best line, then the best of the other moves, and so on.
fn best_lines(algorithm: Algorithm, request: Request, depth: u32, counter: &mut Counter) -> Option<Vec<Variation>> {
    let Request { game, settings, limits, .. } = request;
    let mut moves = limits.root_moves(game);
    let mut lines = Vec::new();
    while lines.len() < settings.lines && !moves.is_empty() {
        let line = algorithm.run(&mut Tree::new(game, &moves, settings.evaluation, counter), depth)?;
        moves.retain(|&mv| mv != line.moves[0]);
        lines.push(Variation::new(line.score, Bound::Exact, line.moves));
    }
    Some(lines)
}

struct Counter<'a> {
    nodes: u64,
    budget: &'a Budget<'a>,
    may_stop: bool,
}

impl Observer for Counter<'_> {
    fn enter(&mut self, _: &Game, _: Window) -> ControlFlow<()> {
        if self.nodes.is_multiple_of(1024) {
            admit_input();
        }
        if self.may_stop && self.budget.is_spent(self.nodes) {
            return ControlFlow::Break(());
        }
        self.nodes += 1;
        ControlFlow::Continue(())
    }
}
