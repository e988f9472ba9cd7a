//! The root: iterative deepening with aspiration windows, for one or several lines.

use std::cmp::Reverse;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use super::path::Node;
use super::worker::{Source, Worker};
use super::{Depth, Line, MAX_DEPTH, Report, Score, Window};
use crate::eval::network::Kernels;
use crate::rules::Move;

/// A move with no alternative is searched this deep, only to give it a score.
const FORCED_MOVE_DEPTH: Depth = 4;
const UNCLAIMED_DRAW_DEPTH: Depth = 6;

/// The plies of the best line that decide how much time a move gets, and the limits of their effect.
const JUDGED_PLIES: usize = 8;
const LEAST_STAKES: f64 = 0.25;
const GREATEST_STAKES: f64 = 1.5;

/// Fewer nodes leave next to nothing in the table, and counting it would slow such a search.
const COUNTABLE_NODES: u64 = 2000;

struct RootMove {
    /// The latest exact result, which for all but the leading moves may be several iterations old.
    line: Line,
    /// The nodes spent below it.
    nodes: u64,
}

impl RootMove {
    fn mv(&self) -> Move {
        self.line.moves[0]
    }
}

impl<K: Kernels> Worker<'_, K> {
    /// Searches `moves`, at least one, ever deeper until a limit is reached.
    pub fn deepen(&mut self, moves: &[Move], max_depth: Option<Depth>, on_report: &mut dyn FnMut(&Report)) -> Report {
        let started = Instant::now();
        let root = Node::root(self.shared.game);
        let mut moves = self.first_order(&root, moves);
        let shown = self.shared.settings.lines.min(moves.len());
        let mut report = Report::default();
        for depth in 1..=max_depth.unwrap_or(MAX_DEPTH) {
            (self.selective_depth, self.has_estimated) = (0, false);
            for line in 0..shown {
                self.aspirate(&root, &mut moves[line..], depth);
            }
            if !self.is_aborted || !self.has_result {
                moves[..shown].sort_by_key(|root_move| Reverse(root_move.line.score));
                (report.depth, report.selective_depth) = (depth as u32, self.selective_depth as u32);
            }
            // Part of an iteration can find a better move, but its scores do not compare with the last one's.
            if !self.is_aborted || !self.has_result || shown == 1 {
                report.lines = moves[..shown].iter().map(|root_move| self.shown_line(&root_move.line)).collect();
            }
            self.has_result = true;
            report.nodes = self.publish();
            report.elapsed = started.elapsed();
            report.hash_full = if report.nodes < COUNTABLE_NODES { 0 } else { self.shared.table.fullness() };
            report.database_hits = self.shared.database_hits.load(Relaxed);
            on_report(&report);

            let budget = &self.shared.budget;
            let difficulty = if budget.is_flexible() { self.difficulty(&root, &moves[0]) } else { 1.0 };
            let is_exhausted = max_depth.is_none() && !self.has_estimated;
            if self.is_aborted
                || is_exhausted
                || (budget.rewards_haste() && is_obvious(&moves, depth))
                || !budget.allows_iteration(report.nodes, difficulty)
            {
                break;
            }
        }
        report
    }

    /// Orders the moves by their static score, which settles ties such as database draws.
    fn first_order(&mut self, root: &Node, moves: &[Move]) -> Vec<RootMove> {
        let mut root_move = |&mv| {
            let score = Score::from_centi(-self.evaluate(&root.after(mv), Source::Evaluator));
            RootMove { line: Line { score, moves: vec![mv] }, nodes: 0 }
        };
        let mut moves: Vec<RootMove> = moves.iter().map(&mut root_move).collect();
        moves.sort_by_key(|root_move| {
            (root.position.after(root_move.mv()).has_capture(), Reverse(root_move.line.score))
        });
        if !root.has_room_for(2) {
            // Every quiet move draws, but players may go on, so the first must be sound without the rule.
            let unhurried = Node { quiet_plies: 0, ..*root };
            (1..=UNCLAIMED_DRAW_DEPTH).for_each(|depth| self.aspirate(&unhurried, &mut moves, depth));
        }
        moves
    }

    /// Brings the best of `moves` to the front, widening a guessed window until its score is exact.
    fn aspirate(&mut self, root: &Node, moves: &mut [RootMove], depth: Depth) {
        let guess = moves[0].line.score;
        let mut reach = self.tuning.aspiration.max(1) + guess.centi().abs().min(400) / 16;
        let mut window = if depth < 4 || guess.is_mate() {
            Window::FULL
        } else {
            Window { alpha: guess - reach, beta: guess + reach }
        };
        while !self.is_aborted {
            let score = self.search_root(root, moves, depth, window);
            reach *= 2;
            if score <= window.alpha {
                window.alpha = (score - reach).max(-Score::INFINITE);
            } else if score >= window.beta {
                window.beta = (score + reach).min(Score::INFINITE);
            } else {
                break;
            }
        }
    }

    fn search_root(&mut self, root: &Node, moves: &mut [RootMove], depth: Depth, mut window: Window) -> Score {
        self.nodes += 1;
        let mut best = -Score::INFINITE;
        for place in 0..moves.len() {
            let (mv, nodes_before) = (moves[place].mv(), self.nodes);
            let child = root.after(mv);
            let score = if self.rules.is_regicide(&root.position, mv) {
                self.variations.clear(child.ply);
                Score::win_in(child.ply)
            } else if place == 0 {
                -self.search(&child, depth - 1, -window)
            } else {
                let reduction = Depth::from(depth >= 4 && place >= 2) + Depth::from(depth >= 8 && place >= 4);
                self.search_late_move(&child, depth - 1, reduction, window)
            };
            moves[place].nodes += self.nodes - nodes_before;
            if self.is_aborted {
                break;
            }
            best = best.max(score);
            if score > window.alpha {
                window.alpha = score;
                moves[place].line = Line { score, moves: [&[mv], self.variations.from(child.ply)].concat() };
                moves[..=place].rotate_right(1);
                if score >= window.beta {
                    break;
                }
            }
        }
        best
    }

    /// A move deserves less time if it took nearly all the effort, and so had no serious rival,
    /// or if the network has little doubt about where it leads.
    fn difficulty(&mut self, root: &Node, best: &RootMove) -> f64 {
        let share = best.nodes as f64 / self.nodes as f64;
        (2.0 - 1.5 * share) * self.doubt_along(root, &best.line).clamp(LEAST_STAKES, GREATEST_STAKES)
    }

    /// The mean doubt about the first positions of `line`, as a multiple of the usual one.
    fn doubt_along(&mut self, root: &Node, line: &Line) -> f64 {
        let (mut position, mut total, mut count) = (root.position, 0.0, 0.0);
        for &mv in line.moves.iter().take(JUDGED_PLIES) {
            if !position.has_capture() {
                self.evaluator.evaluate(self.cpu, &position);
                (total, count) = (total + self.evaluator.doubt(self.cpu).multiple(), count + 1.0);
            }
            position = position.after(mv);
        }
        if count == 0.0 { 1.0 } else { total / count }
    }

    fn shown_line(&self, line: &Line) -> Line {
        let mut line = line.clone();
        self.endings.complete(&self.shared.game.position(), &mut line);
        line
    }
}

/// Whether more depth cannot change the move: it is forced, or it leads to an end that is well within sight.
fn is_obvious(moves: &[RootMove], depth: Depth) -> bool {
    let is_forced = moves.len() == 1 && depth >= FORCED_MOVE_DEPTH;
    is_forced || moves[0].line.score.mate_in_plies().is_some_and(|plies| depth >= 2 * plies.abs())
}
