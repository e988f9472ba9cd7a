//! Minimax and alpha-beta as the textbooks give them: one pass to a fixed depth, with no table,
//! no extensions and no move ordering.
//!
//! Both are in negamax form. A score is always for the side to move, so each side maximises, and
//! a child's score is negated on its way up.

pub mod passes;
mod tree;

pub use tree::{Line, Observer, Tree};

use super::score::{Score, Window};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Algorithm {
    Minimax,
    AlphaBeta,
}

impl Algorithm {
    /// The best line from the root of `tree`, or `None` if its observer ended the search.
    pub fn run(self, tree: &mut Tree<impl Observer>, depth: u32) -> Option<Line> {
        match self {
            Self::Minimax => minimax(tree, depth),
            Self::AlphaBeta => alphabeta(tree, depth, Window::FULL),
        }
    }
}

/// Looks at every move, `depth` plies deep, and takes the one that leaves the opponent least.
fn minimax(tree: &mut Tree<impl Observer>, depth: u32) -> Option<Line> {
    tree.enter(Window::FULL)?;
    if let Some(score) = tree.leaf_score(depth) {
        return Some(tree.leave(Line { score, moves: Vec::new() }));
    }
    let mut best = Line { score: -Score::INFINITE, moves: Vec::new() };
    for mv in tree.moves() {
        let reply = tree.after(mv, |tree| minimax(tree, depth - 1))?;
        if -reply.score > best.score {
            best = Line { score: -reply.score, moves: [vec![mv], reply.moves].concat() };
        }
    }
    Some(tree.leave(best))
}

/// Finds what `minimax` finds, without the moves that cannot change it.
///
/// The side to move can already get `alpha` elsewhere, and the opponent can hold it to `beta`.
/// Once a move reaches `beta`, the opponent will avoid this position, so the other moves do not matter.
fn alphabeta(tree: &mut Tree<impl Observer>, depth: u32, mut window: Window) -> Option<Line> {
    tree.enter(window)?;
    if let Some(score) = tree.leaf_score(depth) {
        return Some(tree.leave(Line { score, moves: Vec::new() }));
    }
    let mut best = Line { score: -Score::INFINITE, moves: Vec::new() };
    for mv in tree.moves() {
        let reply = tree.after(mv, |tree| alphabeta(tree, depth - 1, -window))?;
        if -reply.score > best.score {
            best = Line { score: -reply.score, moves: [vec![mv], reply.moves].concat() };
        }
        window.alpha = window.alpha.max(best.score);
        if window.alpha >= window.beta {
            break;
        }
    }
    Some(tree.leave(best))
}
