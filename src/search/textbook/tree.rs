//! The game tree that the textbook algorithms walk.

use std::ops::ControlFlow;

use crate::eval::{Evaluation, Evaluator};
use crate::rules::{Game, Move};
use crate::search::score::{Score, Window};
use crate::system::cpu::with_best_cpu;

/// A score for the side to move, and the play that leads to it.
#[derive(Clone)]
pub struct Line {
    pub score: Score,
    pub moves: Vec<Move>,
}

/// Sees each call of a textbook search. Moves that were cut are those that it never sees entered.
pub trait Observer {
    /// A call begins, in the last position of `game`. `Break` ends the whole search.
    fn enter(&mut self, game: &Game, window: Window) -> ControlFlow<()>;

    /// The latest call that is still open returns `best`, which has no moves at a leaf.
    fn leave(&mut self, _best: &Line) {}
}

pub struct Tree<'a, O> {
    game: Game,
    /// Plies from the root.
    ply: usize,
    root_moves: Vec<Move>,
    evaluator: Evaluator<'a>,
    observer: &'a mut O,
}

impl<'a, O: Observer> Tree<'a, O> {
    /// The tree below the last position of `game`, through `root_moves` only.
    pub fn new(game: &Game, root_moves: &[Move], evaluation: Evaluation<'a>, observer: &'a mut O) -> Self {
        Self {
            game: game.clone(),
            ply: 0,
            root_moves: root_moves.to_vec(),
            evaluator: Evaluator::new(evaluation),
            observer,
        }
    }

    pub(super) fn enter(&mut self, window: Window) -> Option<()> {
        self.observer.enter(&self.game, window).continue_value()
    }

    pub(super) fn leave(&mut self, best: Line) -> Line {
        self.observer.leave(&best);
        best
    }

    /// The score of the current position, if the game or the depth ends there.
    pub(super) fn leaf_score(&mut self, depth: u32) -> Option<Score> {
        let position = self.game.position();
        // A draw at the root has not been claimed, so a move is still wanted.
        let outcome = self.game.outcome().filter(|_| self.ply > 0 || self.root_moves.is_empty());
        match outcome {
            Some(outcome) => Some(Score::of_result(outcome.winner, &position, self.ply)),
            None if depth == 0 => {
                Some(Score::from_centi(with_best_cpu!(|cpu| self.evaluator.evaluate(cpu, &position))))
            }
            None => None,
        }
    }

    /// The moves of the current position, by origin and then by destination.
    pub(super) fn moves(&self) -> Vec<Move> {
        let mut moves = if self.ply == 0 { self.root_moves.clone() } else { self.game.legal_moves().to_vec() };
        moves.sort_by_key(|mv| (mv.from(), mv.to()));
        moves
    }

    /// Plays `mv`, calls `search`, and takes the move back.
    pub(super) fn after(&mut self, mv: Move, search: impl FnOnce(&mut Self) -> Option<Line>) -> Option<Line> {
        self.game.play(mv).ok()?;
        self.ply += 1;
        let line = search(self);
        self.ply -= 1;
        self.game.undo();
        line
    }
}
