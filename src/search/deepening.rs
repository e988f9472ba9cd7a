//! The root: iterative deepening with aspiration windows, for one or several lines.

use std::cmp::Reverse;
use std::sync::atomic::Ordering::Relaxed;

use super::analysis::{Analysis, Variation};
use super::difficulty::Trend;
use super::endings::Mode;
use super::limits::{Depth, Goal, Limits, MAX_DEPTH};
use super::path::{Node, Path, Repetition};
use super::root::{RootMove, after_part_of_iteration, check_mate, settle};
use super::score::{Bound, Score, Window};
use super::worker::Worker;
use crate::endgame::Value;
use crate::eval::network::Kernels;

const UNCLAIMED_DRAW_DEPTH: Depth = 6;
/// In a proven draw, depth serves only to press, and the search ends at this much for each piece on the board.
const PRESSING_DEPTH_PER_PIECE: Depth = 3;

/// Fewer nodes leave next to nothing in the table, and counting it would slow such a search.
const COUNTABLE_NODES: u64 = 2000;

impl<K: Kernels> Worker<'_, K> {
    /// Searches ever deeper until a limit is reached.
    pub fn deepen(&mut self, limits: &Limits, on_report: &mut dyn FnMut(&Analysis)) -> Analysis {
        let (root, goal) = (Node::root(self.shared.game), self.shared.settings.goal);
        let is_forced = goal == Goal::Play && limits.only_moves.is_empty() && self.shared.game.legal_moves().len() == 1;
        let max_depth = limits.max_depth(goal);
        let mut moves = self.first_order(&root);
        let is_drawn = self.mode_for(&moves[0]) == Mode::Press;
        let pressing_depth = PRESSING_DEPTH_PER_PIECE * root.position.occupied().count() as Depth;

        let mut analysis = self.guess(&root, &moves);
        let mut trend = Trend::new(analysis.lines[0].score);
        for depth in 1..=max_depth.unwrap_or(MAX_DEPTH) {
            self.iterate(&root, &mut moves, depth);
            self.conclude(&root, &moves, depth, &mut analysis);
            on_report(&analysis);

            let (budget, score) = (&self.shared.budget, analysis.lines[0].score);
            let is_exhausted = (max_depth.is_none() && !self.has_estimated) || (is_drawn && depth >= pressing_depth);
            let difficulty = if budget.is_flexible() { self.difficulty(&root, &moves[0], &mut trend) } else { 1.0 };
            let is_obvious =
                (is_forced && budget.has_scored_forced_move(analysis.nodes)) || is_end_in_sight(score, depth);
            if self.is_aborted || goal.is_met_by(score) || !budget.allows_iteration(analysis.nodes, difficulty) {
                return analysis;
            }
            if is_exhausted || (budget.rewards_haste() && is_obvious) {
                break;
            }
        }
        if let Some(plies) = goal.mate_plies()
            && let Some(depth) = max_depth
        {
            let mate = self.seek_mate(&root, &mut moves, depth);
            analysis.is_mate_refuted = mate.is_none() && !self.is_aborted && depth as u32 >= plies;
            if let Some(line) = mate {
                analysis.lines.retain(|other| other.moves[0] != line.moves[0]);
                analysis.lines.insert(0, line);
                analysis.lines.truncate(self.shared.settings.lines);
            }
            self.count_work(&mut analysis);
            on_report(&analysis);
        }
        analysis
    }

    /// Searches beside the main thread, until that has finished or a hard limit is reached.
    pub fn help(&mut self, limits: &Limits) -> Analysis {
        let root = Node::root(self.shared.game);
        let mut moves = self.first_order(&root);
        let mut analysis = self.guess(&root, &moves);
        for depth in 1..=limits.max_depth(Goal::Play).unwrap_or(MAX_DEPTH) {
            self.iterate(&root, &mut moves, depth);
            self.conclude(&root, &moves, depth, &mut analysis);
            if self.is_aborted {
                break;
            }
        }
        analysis
    }

    /// What stands if not even the first iteration ends.
    fn guess(&mut self, root: &Node, moves: &[RootMove]) -> Analysis {
        let score = self.evaluate(root).score;
        let lines = moves.iter().map(|root_move| Variation::new(score, Bound::Upper, vec![root_move.mv]));
        Analysis { lines: lines.take(self.shared.settings.lines).collect(), ..Analysis::default() }
    }

    /// Gives exact scores to the leading moves, unless the search is stopped.
    fn iterate(&mut self, root: &Node, moves: &mut [RootMove], depth: Depth) {
        let shown = self.shared.settings.lines.min(moves.len());
        (self.root_depth, self.selective_depth, self.has_estimated) = (depth, 0, false);
        moves.iter_mut().for_each(|root_move| root_move.is_fresh = false);
        let mut done = 0;
        while done < shown {
            let peers = peers(&mut moves[done..]);
            if self.mode_for(&peers[0]) == Mode::Press {
                self.press(root, peers, depth);
                done += peers.len();
            } else {
                self.aspirate(root, peers, depth);
                done += 1;
            }
        }
        if !self.is_aborted {
            moves[..shown].sort_by_key(|root_move| Reverse(root_move.rank()));
        }
        self.has_result = true;
    }

    /// Ranks moves that all draw. Each gets a line of its own, since any may set a trap.
    fn press(&mut self, root: &Node, draws: &mut [RootMove], depth: Depth) {
        for draw in draws.iter_mut() {
            self.aspirate(root, std::slice::from_mut(draw), depth);
            if self.is_aborted {
                return;
            }
            self.weigh_trap(root, draw);
        }
        draws.sort_by_key(|draw| Reverse(draw.rank()));
    }

    fn mode_for(&self, root_move: &RootMove) -> Mode {
        let mover = self.shared.game.position().turn();
        match root_move.value {
            _ if self.shared.settings.goal.mate_plies().is_some() => Mode::Mate,
            None => Mode::Explore,
            Some(Value::Win) => Mode::Convert(mover),
            Some(Value::Loss) => Mode::Convert(!mover),
            Some(Value::Draw) => Mode::Press,
        }
    }

    /// Brings `analysis` up to date with an iteration, whole or not.
    fn conclude(&mut self, root: &Node, moves: &[RootMove], depth: Depth, analysis: &mut Analysis) {
        if self.is_aborted {
            analysis.lines = after_part_of_iteration(&analysis.lines, moves);
        } else {
            analysis.lines = moves[..analysis.lines.len()].iter().map(|root_move| root_move.line.clone()).collect();
            (analysis.depth, analysis.selective_depth) = (depth as u32, self.selective_depth as u32);
        }
        for line in &mut analysis.lines {
            let root_move = moves.iter().find(|root_move| root_move.mv == line.moves[0]);
            settle(line, root_move.and_then(|root_move| root_move.value));
            self.finish_line(root, line);
        }
        self.count_work(analysis);
    }

    fn finish_line(&mut self, root: &Node, line: &mut Variation) {
        self.endings.complete(root, line);
        check_mate(self.shared.game, line);
    }

    fn count_work(&mut self, analysis: &mut Analysis) {
        analysis.nodes = self.publish();
        analysis.elapsed = self.shared.started.elapsed();
        analysis.hash_full = if analysis.nodes < COUNTABLE_NODES { 0 } else { self.shared.table.fullness() };
        analysis.database_hits = self.shared.database_hits.load(Relaxed);
    }

    /// A win within `plies` that pruning has hidden. Unless the search is stopped, `None` proves that there is none.
    fn seek_mate(&mut self, root: &Node, moves: &mut [RootMove], plies: Depth) -> Option<Variation> {
        (self.is_exhaustive, self.path) = (true, Path::new(self.shared.game, Repetition::Third, true));
        let window = Window { alpha: Score::win_in(plies as usize + 1), ..Window::FULL };
        (1..=plies).find(|&depth| self.search_root(root, moves, depth, window) > window.alpha)?;
        let mut line =
            Variation { bound: if self.is_aborted { Bound::Lower } else { Bound::Exact }, ..moves[0].line.clone() };
        self.finish_line(root, &mut line);
        Some(line)
    }

    /// Orders the moves by their value, and then by their static score.
    fn first_order(&mut self, root: &Node) -> Vec<RootMove> {
        let shared = self.shared;
        let root_move = |&(mv, value)| RootMove::new(mv, value, -self.evaluate(&root.after(mv)).score);
        let mut moves: Vec<RootMove> = shared.moves.iter().map(root_move).collect();
        let is_quiet = |mv| !root.position.after(mv).has_capture();
        moves.sort_by_key(|root_move| Reverse((root_move.value, is_quiet(root_move.mv), root_move.line.score)));
        if !root.has_room_for(2) {
            // Every quiet move draws, but players may go on, so the first must be sound without the rule.
            let unhurried = Node { quiet_plies: 0, ..*root };
            (1..=UNCLAIMED_DRAW_DEPTH).for_each(|depth| self.aspirate(&unhurried, peers(&mut moves), depth));
            moves.iter_mut().for_each(RootMove::forget_loss);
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
            let (mv, nodes_before) = (moves[place].mv, self.nodes);
            self.endings.set_mode(self.mode_for(&moves[place]));
            let child = root.after(mv);
            let score = if self.rules.is_regicide(&root.position, mv) {
                self.pv.clear(child.ply);
                Score::win_in(child.ply)
            } else if place == 0 {
                -self.search(&child, depth - 1, -window)
            } else {
                self.search_late_move(&child, depth - 1, self.root_reduction(depth, place, &moves[place]), window)
            };
            moves[place].nodes += self.nodes - nodes_before;
            if self.is_aborted {
                break;
            }
            best = best.max(score);
            moves[place].record(score, Bound::of(score, window), self.pv.from(child.ply));
            if score > window.alpha {
                window.alpha = score;
                moves[..=place].rotate_right(1);
                if score >= window.beta {
                    break;
                }
            }
        }
        best
    }
}

/// The first of `moves`, and those after it that have the same value.
fn peers(moves: &mut [RootMove]) -> &mut [RootMove] {
    moves.chunk_by_mut(|one, next| one.value == next.value).next().unwrap_or_default()
}

/// Whether more depth cannot change the move, as it leads to an end that is well within sight.
fn is_end_in_sight(score: Score, depth: Depth) -> bool {
    score.mate_in_plies().is_some_and(|plies| depth >= 2 * plies.abs())
}
