//! Principal variation search: what happens at one node of the tree.

use std::ops::ControlFlow;

use arrayvec::ArrayVec;

use super::Tree;
use super::evaluation::StaticEval;
use super::ordering::{MovePicker, capture_promise};
use super::pruning::Frame;
use super::sacrifices::is_blockade;
use crate::eval::Priors;
use crate::eval::network::Kernels;
use crate::rules::{MAX_MOVES, Move, MoveList};
use crate::search::endings::Knowledge;
use crate::search::limits::Depth;
use crate::search::path::Node;
use crate::search::score::{Bound, Score, Window};
use crate::search::tables::Entry;
use crate::system::admit_input_unless;
use crate::system::cpu::accelerated;

/// Subtrees up to this depth are over within a millisecond or so.
const BRIEF_DEPTH: Depth = 4;

impl<K: Kernels> Tree<'_, K> {
    /// The score of `node`, exact within `window`.
    #[inline(always)]
    pub fn search(&mut self, node: &Node, depth: Depth, window: Window) -> Score {
        if depth <= 0 {
            return self.quiesce(node, window);
        }
        admit_input_unless(
            depth <= BRIEF_DEPTH,
            #[inline(always)]
            move || accelerated!(self.cpu, self.search_inlined(node, depth, window)),
        )
    }

    #[inline(always)]
    fn search_inlined(&mut self, node: &Node, depth: Depth, window: Window) -> Score {
        if let Some(score) = self.enter(node).or(mate_distance_pruning(node, window)) {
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

        let is_combination = self.sacrifices.is_combination(node, self.iteration.depth);
        let is_forcing_line =
            self.sacrifices.is_forcing_line(node, !moves.is_empty(), self.iteration.depth, &self.pruning);
        let mut frame = Frame {
            node,
            depth,
            window,
            eval: None,
            is_forcing_line,
            is_combination,
            is_blockade: false,
            extension: 0,
        };
        let key = self.table_key(&frame);
        let stored = self.tables.recall(node, key, depth);
        if let Some(score) = self.table_cutoff(&frame, stored) {
            return score;
        }
        if moves.is_empty() {
            match self.static_eval(node, depth) {
                ControlFlow::Break(score) => return score,
                ControlFlow::Continue(eval) => frame.eval = Some(eval),
            }
            frame.is_blockade = is_blockade(&node.position);
        }
        if let Some(score) = self.pruning.reverse_futility_pruning(&frame) {
            return score;
        }
        if let Some(score) = self.prob_cut(&frame, stored) {
            return score;
        }

        if may_step {
            node.position.for_each_step(|step| moves.push(step));
        }
        let mut picker = MovePicker::new();
        self.rank_moves(&frame, &moves, &mut picker);
        let stored_index = stored.and_then(|entry| entry.best_index);
        if let Some(index) = stored_index {
            picker.prefer(index);
        }
        frame.depth -= self.pruning.internal_reduction(&frame, stored);
        frame.extension = self.singular_extension(&frame, stored, &moves, &picker);
        let (score, best_index) = self.search_moves(&frame, &moves, &mut picker, 0);
        if !self.meter.is_aborted() {
            let entry = Entry {
                score: score.delayed(-(node.ply as i32)),
                bound: Bound::of(score, window),
                depth,
                best_index: best_index.or(stored_index),
            };
            self.tables.remember(node, key, entry);
        }
        score
    }

    /// The best score, and the index of its move if that is above alpha. `place` counts the moves that have had their
    /// turn.
    #[inline(always)]
    pub(super) fn search_moves(
        &mut self,
        frame: &Frame,
        moves: &MoveList,
        picker: &mut MovePicker,
        mut place: usize,
    ) -> (Score, Option<u8>) {
        let (mut window, is_sacrificing) = (frame.window, self.sacrifices.is_sacrificing(frame, &self.pruning));
        let keeps_shots = is_sacrificing || frame.is_forcing_line;
        let (mut best_score, mut best_index) = (-Score::INFINITE, None);
        let mut failed = ArrayVec::<Move, MAX_MOVES>::new();
        while let Some(candidate) = picker.next() {
            let mv = moves[usize::from(candidate.index)];
            let is_shot = keeps_shots && frame.node.position.after(mv).has_capture();
            // Once a move has been searched, and unless that would claim a loss without proof.
            let may_skip = !is_shot && !best_score.is_proven();
            if may_skip && self.pruning.late_move_pruning(frame, candidate) {
                if !keeps_shots {
                    picker.skip_rest();
                }
                continue;
            }
            let child = self.child(frame.node, mv, frame.depth - 1);
            if may_skip && self.pruning.futility_pruning(frame, &child) {
                continue;
            }
            // Captures, sacrifices and last tempi cost no depth, so combinations are seen to their end.
            let is_sacrifice = is_shot && is_sacrificing;
            let is_free =
                mv.is_capture() || is_sacrifice || self.sacrifices.spends_last_tempo(frame, mv, &self.pruning);
            let least_depth = Depth::from(is_shot);
            let depth = (frame.depth - Depth::from(!is_free)).max(least_depth);
            let score = if place == 0 {
                -self.search(&child, depth + frame.extension, -window)
            } else {
                let reduction =
                    if is_sacrifice { 0 } else { self.pruning.late_move_reduction(frame, &child, place, candidate) };
                let reduction = reduction.min(depth - least_depth);
                if self.claims.is_taken(child.key, depth - reduction) && picker.put_off(candidate) {
                    continue;
                }
                let _claim = self.claims.claim(child.key, depth - reduction);
                self.search_late_move(&child, depth, reduction, window)
            };
            if self.meter.is_aborted() {
                break;
            }
            best_score = best_score.max(score);
            if score > window.alpha {
                (window.alpha, best_index) = (score, Some(candidate.index));
                if frame.window.is_open() {
                    self.pv.extend(frame.node.ply, mv);
                }
                if score >= window.beta {
                    self.update_history(frame, mv, &failed);
                    break;
                }
            }
            failed.push(mv);
            place += 1;
        }
        (best_score, best_index)
    }

    /// Tries to show by a zero-window search, reduced at first, that a move is no better than alpha, and
    /// searches it fully only if that fails. The window and the result are the parent's.
    #[inline(always)]
    pub fn search_late_move(&mut self, child: &Node, depth: Depth, reduction: Depth, window: Window) -> Score {
        let zero_window = -Window::above(window.alpha);
        let mut score = -self.search(child, depth - reduction, zero_window);
        if score > window.alpha && reduction > 0 {
            score = -self.search(child, depth, zero_window);
        }
        if score > window.alpha && window.is_open() {
            score = -self.search(child, depth, -window);
        }
        score
    }

    /// It breaks with a score that no search could improve on.
    #[inline(always)]
    fn static_eval(&mut self, node: &Node, depth: Depth) -> ControlFlow<Score, StaticEval> {
        let knowledge = self.probe_databases(node, depth);
        if let Some(Knowledge::Exact(score)) = knowledge {
            return ControlFlow::Break(score);
        }
        let mut eval = self.evaluate(node);
        eval.score = knowledge.map_or(eval.score, |knowledge| knowledge.score(node, eval.score));
        if let Some(Knowledge::Final(_)) = knowledge {
            return ControlFlow::Break(eval.score);
        }
        ControlFlow::Continue(eval)
    }

    /// A capture with no alternative needs neither the table nor an order.
    #[inline(always)]
    fn follow_forced_capture(&mut self, node: &Node, capture: Move, depth: Depth, window: Window) -> Score {
        let score = -self.search(&self.child(node, capture, depth), depth, -window);
        if window.is_open() {
            self.pv.extend(node.ply, capture);
        }
        score
    }

    #[inline(always)]
    fn rank_moves(&mut self, frame: &Frame, moves: &MoveList, picker: &mut MovePicker) {
        let node = frame.node;
        let priors = if frame.eval.is_some() {
            self.evaluator.priors(self.cpu, node, moves, self.tables.slot(node))
        } else {
            Priors::EVEN
        };
        for (index, &mv) in moves.iter().enumerate() {
            picker.push(if mv.is_capture() {
                capture_promise(&node.position, mv)
            } else {
                ((self.history.merit(node, mv) * self.pruning.tuning.history_weight) >> 8) - priors.gap(index)
            });
        }
    }

    #[inline(always)]
    fn update_history(&mut self, frame: &Frame, mv: Move, failed: &[Move]) {
        if frame.eval.is_some() && !failed.is_empty() {
            let bonus = self.pruning.tuning.history_bonus * frame.depth;
            self.history.reward(frame.node, mv, bonus);
            for &step in failed {
                self.history.reward(frame.node, step, -bonus);
            }
        }
    }
}

/// Mate distance pruning: cuts a node that cannot beat a forced end that is already known.
#[inline(always)]
fn mate_distance_pruning(node: &Node, window: Window) -> Option<Score> {
    let (worst, best) = (Score::loss_in(node.ply), Score::win_in(node.ply + 1));
    if worst >= window.beta { Some(worst) } else { (best <= window.alpha).then_some(best) }
}
