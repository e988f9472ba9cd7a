//! Principal variation search: what happens at one node of the tree.

use arrayvec::ArrayVec;

use super::endings::Verdict;
use super::ordering::{Picker, capture_promise};
use super::path::Node;
use super::pruning::Standing;
use super::table::Entry;
use super::worker::{Source, Worker};
use super::{Bound, Depth, Score, Window};
use crate::eval::Priors;
use crate::eval::network::Kernels;
use crate::rules::{MAX_MOVES, Move, MoveList};

/// A node whose moves are being searched.
pub struct Task<'a> {
    pub node: &'a Node,
    pub depth: Depth,
    pub window: Window,
    /// `None` while there is a capture, which leaves a static score without meaning.
    pub standing: Option<Standing>,
}

impl Task<'_> {
    /// Moves may be skipped once one has been searched, unless that would claim a loss without
    /// proof, or give up a win that a database shows.
    #[inline(always)]
    fn allows_skipping(&self, best_so_far: Score) -> bool {
        let is_known = self.standing.is_some_and(|standing| standing.score.is_proven());
        if is_known { !best_so_far.is_mate() && !self.throws_away_win(best_so_far) } else { !best_so_far.is_proven() }
    }

    #[inline(always)]
    fn throws_away_win(&self, score: Score) -> bool {
        self.standing.is_some_and(|standing| standing.score.is_proven_win()) && !score.is_proven_win()
    }
}

impl<K: Kernels> Worker<'_, K> {
    /// The score of `node`, exact within `window`.
    #[inline(always)]
    pub fn search(&mut self, node: &Node, depth: Depth, window: Window) -> Score {
        if depth <= 0 {
            return self.quiesce(node, window);
        }
        self.shared.table.prefetch(node.key);
        self.cpu.run(
            #[inline(always)]
            move || self.search_inlined(node, depth, window),
        )
    }

    #[inline(always)]
    fn search_inlined(&mut self, node: &Node, depth: Depth, window: Window) -> Score {
        if let Some(score) = self.enter(node).or(mate_distance_cut(node, window)) {
            return score;
        }
        let mut moves = MoveList::new();
        node.position.push_captures(&mut moves);
        if let Some(score) = self.regicide(node, &moves) {
            return score;
        }
        let may_step = (moves.is_empty() || !self.rules.forced_capture) && node.position.has_step();
        match moves[..] {
            [] if !may_step => return Score::loss_in(node.ply),
            [only] if !may_step => return self.follow_forced_capture(node, only, depth, window),
            _ => {}
        }

        let mut task = Task { node, depth, window, standing: None };
        let key = self.table_key(node, depth);
        let stored = self.shared.table.probe(key);
        if let Some(score) = self.table_cut(&task, stored) {
            return score;
        }
        if moves.is_empty() {
            match self.assess(node, Source::Table) {
                Verdict::Final(score) => return score,
                Verdict::Estimate(score) => task.standing = Some(Standing::new(node, score, self.doubt(node))),
            }
        }
        if let Some(score) = self.standing_cut(&task) {
            return score;
        }
        if let Some(score) = self.probable_cut(&task, stored) {
            return score;
        }

        if may_step {
            node.position.for_each_step(|step| moves.push(step));
        }
        let mut picker = Picker::new();
        self.rank_moves(&task, &moves, &mut picker);
        let stored_index = stored.and_then(|entry| entry.best_index);
        if let Some(index) = stored_index {
            picker.prefer(index);
        }
        let (score, best_index) = self.search_moves(&task, &moves, &mut picker);
        if !self.is_aborted {
            let entry = Entry {
                score: score.delayed(-(node.ply as i32)),
                bound: Bound::of(score, window),
                depth,
                best_index: best_index.or(stored_index),
            };
            self.shared.table.store(key, entry);
        }
        score
    }

    /// The best score, and the index of its move if that is above alpha.
    #[inline(always)]
    fn search_moves(&mut self, task: &Task, moves: &MoveList, picker: &mut Picker) -> (Score, Option<u8>) {
        let mut window = task.window;
        let (mut best_score, mut best_index) = (-Score::INFINITE, None);
        let mut failed = ArrayVec::<Move, MAX_MOVES>::new();
        // Counts only the moves that hold the node's result, where a database knows it.
        let mut place = 0;
        for candidate in picker {
            let may_skip = task.allows_skipping(best_score);
            if may_skip && self.is_too_unlikely(task, candidate) {
                break;
            }
            let mv = moves[usize::from(candidate.index)];
            let child = task.node.after(mv);
            if may_skip && self.is_futile(task, &child) {
                continue;
            }
            // Captures cost no depth, so combinations are seen to their end.
            let depth = task.depth - Depth::from(!mv.is_capture());
            let score = if place == 0 {
                -self.search(&child, depth, -window)
            } else {
                self.search_late_move(&child, depth, self.reduction(task, &child, place, candidate), window)
            };
            if self.is_aborted {
                break;
            }
            best_score = best_score.max(score);
            if score > window.alpha {
                (window.alpha, best_index) = (score, Some(candidate.index));
                if task.window.is_open() {
                    self.variations.extend(task.node.ply, mv);
                }
                if score >= window.beta {
                    self.remember_cut(task, mv, &failed);
                    break;
                }
            }
            failed.push(mv);
            place += usize::from(!task.throws_away_win(score));
        }
        (best_score, best_index)
    }

    /// Tries to show cheaply that a move is no better than alpha, and searches it fully only if
    /// that fails. The window and the result are the parent's.
    #[inline(always)]
    pub fn search_late_move(&mut self, child: &Node, depth: Depth, reduction: Depth, window: Window) -> Score {
        let scout = -Window::above(window.alpha);
        let mut score = -self.search(child, depth - reduction, scout);
        if score > window.alpha && reduction > 0 {
            score = -self.search(child, depth, scout);
        }
        if score > window.alpha && window.is_open() {
            score = -self.search(child, depth, -window);
        }
        score
    }

    /// A capture with no alternative needs neither the table nor an order.
    #[inline(always)]
    fn follow_forced_capture(&mut self, node: &Node, capture: Move, depth: Depth, window: Window) -> Score {
        let score = -self.search(&node.after(capture), depth, -window);
        if window.is_open() {
            self.variations.extend(node.ply, capture);
        }
        score
    }

    #[inline(always)]
    fn rank_moves(&mut self, task: &Task, moves: &MoveList, picker: &mut Picker) {
        let node = task.node;
        let priors = if task.standing.is_some() { self.priors(node, moves) } else { Priors::EVEN };
        for (index, &mv) in moves.iter().enumerate() {
            picker.push(if mv.is_capture() {
                capture_promise(&node.position, mv)
            } else {
                ((self.history.merit(node, mv) * self.tuning.history_weight) >> 8) - priors.gap(index)
            });
        }
    }

    #[inline(always)]
    fn remember_cut(&mut self, task: &Task, mv: Move, failed: &[Move]) {
        if task.standing.is_some() && !failed.is_empty() {
            let bonus = self.tuning.history_bonus * task.depth;
            self.history.reward(task.node, mv, bonus);
            for &step in failed {
                self.history.reward(task.node, step, -bonus);
            }
        }
    }
}

/// Cuts a node that cannot beat a forced end that is already known.
#[inline(always)]
fn mate_distance_cut(node: &Node, window: Window) -> Option<Score> {
    let (worst, best) = (Score::loss_in(node.ply), Score::win_in(node.ply + 1));
    if worst >= window.beta { Some(worst) } else { (best <= window.alpha).then_some(best) }
}
