//! Iterative deepening with aspiration windows, for one or several lines.

use std::cmp::Reverse;
use std::sync::atomic::Ordering::Relaxed;

use super::difficulty::{Trend, difficulty};
use super::mates::{Hunt, put_first};
use super::moves::{RootMove, after_part_of_iteration, check_mate};
use super::traps::weigh_trap;
use crate::endgame::Value;
use crate::eval::network::Kernels;
use crate::search::analysis::{Analysis, Variation};
use crate::search::endings::{Choice, Mode};
use crate::search::limits::{Depth, Goal, Limits, MAX_DEPTH};
use crate::search::path::Node;
use crate::search::score::{Bound, Score, Window};
use crate::search::tree::{Experience, Shared, Tree};

const UNCLAIMED_DRAW_DEPTH: Depth = 6;
/// In a proven draw, depth serves only to press, and the search ends at this much for each piece on the board.
const PRESSING_DEPTH_PER_PIECE: Depth = 3;

/// Fewer nodes leave next to nothing in the table, and counting it would slow such a search.
const COUNTABLE_NODES: u64 = 2000;

/// One thread's search of the root.
pub struct Deepening<'a, K> {
    pub(super) shared: &'a Shared<'a>,
    root: Node,
    pub(super) tree: Tree<'a, K>,
    pub(super) seeks_mate: bool,
}

impl<'a, K: Kernels> Deepening<'a, K> {
    pub fn new(cpu: K, shared: &'a Shared<'a>, experience: &'a mut Experience) -> Self {
        let seeks_mate = shared.settings.goal.mate_plies().is_some();
        Self { shared, root: Node::root(shared.game), tree: Tree::new(cpu, shared, experience), seeks_mate }
    }

    /// Searches ever deeper until a limit is reached.
    pub fn deepen(&mut self, limits: &Limits, on_report: &mut dyn FnMut(&Analysis)) -> Analysis {
        let goal = self.shared.settings.goal;
        let is_forced = goal == Goal::Play && limits.only_moves.is_empty() && self.shared.game.legal_moves().len() == 1;
        let max_depth = limits.max_depth(goal);
        let mut moves = self.first_order();
        let is_drawn = self.mode_for(&moves[0]) == Mode::Press;
        let pressing_depth = PRESSING_DEPTH_PER_PIECE * self.root.position.occupied().count() as Depth;

        let mut analysis = self.guess(&moves);
        let mut trend = Trend::new(analysis.lines[0].score);
        let mut hunt = Hunt::default();
        for depth in 1..=max_depth.unwrap_or(MAX_DEPTH) {
            self.iterate(&mut moves, depth);
            self.conclude(&moves, depth, &mut analysis);
            let is_exhausted =
                (max_depth.is_none() && !self.tree.iteration().has_estimated) || (is_drawn && depth >= pressing_depth);
            if moves[0].choice.value.is_none() {
                self.hunt(&mut hunt, if is_exhausted { MAX_DEPTH } else { depth }, &mut analysis);
            }
            on_report(&analysis);

            let (budget, score) = (&self.shared.budget, analysis.lines[0].score);
            let difficulty =
                if budget.is_flexible() { difficulty(&mut self.tree, self.shared, &moves[0], &mut trend) } else { 1.0 };
            let is_obvious =
                (is_forced && budget.has_scored_forced_move(analysis.nodes)) || is_end_in_sight(score, depth);
            if self.tree.meter.is_aborted()
                || goal.is_met_by(score)
                || !budget.allows_iteration(analysis.nodes, difficulty)
            {
                return analysis;
            }
            if is_exhausted || (budget.rewards_haste() && is_obvious) {
                break;
            }
        }
        if let Some(plies) = goal.mate_plies()
            && let Some(depth) = max_depth
        {
            let mate = self.seek_mate(&mut moves, depth);
            analysis.is_mate_refuted = mate.is_none() && !self.tree.meter.is_aborted() && depth as u32 >= plies;
            if let Some(line) = mate {
                put_first(line, &mut analysis);
            }
            self.count_work(&mut analysis);
            on_report(&analysis);
        }
        analysis
    }

    /// Searches beside the main thread, until that has finished or a hard limit is reached.
    pub fn help(&mut self, limits: &Limits) -> Analysis {
        let mut moves = self.first_order();
        let mut analysis = self.guess(&moves);
        for depth in 1..=limits.max_depth(Goal::Play).unwrap_or(MAX_DEPTH) {
            self.iterate(&mut moves, depth);
            self.conclude(&moves, depth, &mut analysis);
            if self.tree.meter.is_aborted() {
                break;
            }
        }
        analysis
    }

    /// What stands if not even the first iteration ends.
    fn guess(&mut self, moves: &[RootMove]) -> Analysis {
        let score = self.tree.evaluate(&self.root).score;
        let lines = moves.iter().map(|root_move| Variation::new(score, Bound::Upper, vec![root_move.mv]));
        Analysis { lines: lines.take(self.shared.settings.lines).collect(), ..Analysis::default() }
    }

    /// Gives exact scores to the leading moves, unless the search is stopped.
    fn iterate(&mut self, moves: &mut [RootMove], depth: Depth) {
        let shown = self.shared.settings.lines.min(moves.len());
        self.tree.begin_iteration(depth);
        moves.iter_mut().for_each(|root_move| root_move.is_fresh = false);
        let mut done = 0;
        while done < shown {
            let peers = peers(&mut moves[done..]);
            if peers[0].choice.value.is_some() {
                self.rank_one_by_one(peers, depth);
                done += peers.len();
            } else {
                self.aspirate(peers, depth);
                done += 1;
            }
        }
        if !self.tree.meter.is_aborted() {
            moves[..shown].sort_by_key(|root_move| Reverse(root_move.rank()));
        }
        self.tree.meter.end_grace();
    }

    /// Ranks moves of one known value. Each gets a line of its own, since any may mate or set a trap.
    fn rank_one_by_one(&mut self, moves: &mut [RootMove], depth: Depth) {
        for root_move in moves.iter_mut() {
            self.aspirate(std::slice::from_mut(root_move), depth);
            if self.tree.meter.is_aborted() {
                return;
            }
            if self.mode_for(root_move) == Mode::Press {
                weigh_trap(&mut self.tree.endings, &self.root.position, root_move);
            }
        }
        moves.sort_by_key(|root_move| Reverse(root_move.rank()));
    }

    fn mode_for(&self, root_move: &RootMove) -> Mode {
        match root_move.choice.value {
            _ if self.seeks_mate => Mode::Mate,
            None => Mode::Explore,
            Some(Value::Draw) => Mode::Press,
            Some(_) => Mode::Mate,
        }
    }

    /// Brings `analysis` up to date with an iteration, whole or not.
    fn conclude(&mut self, moves: &[RootMove], depth: Depth, analysis: &mut Analysis) {
        if self.tree.meter.is_aborted() {
            analysis.lines = after_part_of_iteration(&analysis.lines, moves);
        } else {
            analysis.lines = moves[..analysis.lines.len()].iter().map(|root_move| root_move.line.clone()).collect();
            (analysis.depth, analysis.selective_depth) = (depth as u32, self.tree.iteration().selective_depth as u32);
        }
        for line in &mut analysis.lines {
            if let Some(root_move) = moves.iter().find(|root_move| root_move.mv == line.moves[0]) {
                root_move.choice.settle(line, &self.root);
            }
            self.finish_line(line);
        }
        self.count_work(analysis);
    }

    pub(super) fn finish_line(&mut self, line: &mut Variation) {
        self.tree.endings.complete(&self.root, line);
        check_mate(self.shared.game, line);
    }

    pub(super) fn count_work(&mut self, analysis: &mut Analysis) {
        analysis.nodes = self.tree.meter.publish();
        analysis.elapsed = self.shared.budget.elapsed();
        analysis.hash_full = if analysis.nodes < COUNTABLE_NODES { 0 } else { self.shared.table.fullness() };
        let hits = self.tree.endings.take_hits();
        analysis.database_hits = self.shared.tally.database_hits.fetch_add(hits, Relaxed) + hits;
    }

    /// Orders the moves by what the databases know, and then by their static score.
    pub(super) fn first_order(&mut self) -> Vec<RootMove> {
        let (shared, root) = (self.shared, self.root);
        let root_move =
            |choice: &Choice| RootMove::new(choice.clone(), -self.tree.evaluate(&root.after(choice.mv)).score);
        let mut moves: Vec<RootMove> = shared.moves.iter().map(root_move).collect();
        let is_quiet = |mv| !root.position.after(mv).has_capture();
        moves.sort_by_key(|it| Reverse((it.choice.value, it.choice.pace(), is_quiet(it.mv), it.line.score)));
        if !root.has_room_for(2) {
            // Every quiet move draws, but players may go on, so the first must be sound without the rule.
            self.root.quiet_plies = 0;
            (1..=UNCLAIMED_DRAW_DEPTH).for_each(|depth| self.aspirate(peers(&mut moves), depth));
            self.root = root;
            moves.iter_mut().for_each(RootMove::forget_loss);
        }
        moves
    }

    /// Brings the best of `moves` to the front, widening a guessed window until its score is exact.
    pub(super) fn aspirate(&mut self, moves: &mut [RootMove], depth: Depth) {
        let guess = moves[0].line.score;
        let mut reach = self.shared.settings.tuning.aspiration.max(1) + guess.centi().abs().min(400) / 16;
        let mut window = if depth < 4 || guess.is_mate() {
            Window::FULL
        } else {
            Window { alpha: guess - reach, beta: guess + reach }
        };
        while !self.tree.meter.is_aborted() {
            let score = self.search_root(moves, depth, window);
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

    pub(super) fn search_root(&mut self, moves: &mut [RootMove], depth: Depth, mut window: Window) -> Score {
        self.tree.meter.count_root();
        let mut best = -Score::INFINITE;
        for place in 0..moves.len() {
            let (mv, nodes_before) = (moves[place].mv, self.tree.meter.nodes());
            self.tree.endings.set_mode(self.mode_for(&moves[place]));
            let child = self.root.after(mv);
            let is_regicide = self.shared.game.rules().is_regicide(&self.root.position, mv);
            let score = if is_regicide {
                Score::win_in(child.ply)
            } else if place == 0 {
                -self.tree.search(&child, depth - 1, -window)
            } else {
                self.tree.search_late_move(&child, depth - 1, self.reduction(depth, place, &moves[place]), window)
            };
            moves[place].nodes += self.tree.meter.nodes() - nodes_before;
            if self.tree.meter.is_aborted() {
                break;
            }
            best = best.max(score);
            let rest = if is_regicide { &[] } else { self.tree.line_from(&child) };
            moves[place].record(score, Bound::of(score, window), rest);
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

    /// Late move reductions at the root, where a move that has always been quick to refute is reduced most.
    fn reduction(&self, depth: Depth, place: usize, root_move: &RootMove) -> Depth {
        let late = Depth::from(depth >= 4 && place >= 2) + Depth::from(depth >= 8 && place >= 4);
        let hopeless = if 30 * root_move.nodes < self.tree.meter.nodes() { depth / 6 } else { 0 };
        if self.tree.is_exhaustive() { 0 } else { late + hopeless }
    }
}

/// The first of `moves`, and those after it that have the same value.
fn peers(moves: &mut [RootMove]) -> &mut [RootMove] {
    moves.chunk_by_mut(|one, next| one.choice.value == next.choice.value).next().unwrap_or_default()
}

/// Whether more depth cannot change the move, as it leads to an end that is well within sight.
pub fn is_end_in_sight(score: Score, depth: Depth) -> bool {
    score.mate_in_plies().is_some_and(|plies| depth >= 2 * plies.abs())
}
