//! Recording a textbook search by watching it.

use std::ops::ControlFlow;

use crate::eval::Evaluation;
use crate::rules::{Game, Move, Position, Route};
use crate::search::textbook::{Algorithm, Line, Observer, Tree};
use crate::search::{Score, Window};

pub const MAX_DRAWN: u64 = 10_000;
pub const MAX_COUNTED: u64 = 2_000_000;

/// One search, and what each algorithm spends on the same question.
pub struct Trace {
    pub algorithm: Algorithm,
    pub start: Position,
    pub depth: u32,
    pub root: Node,
    pub alphabeta_nodes: u64,
    pub minimax_nodes: u64,
}

/// One call of the search. Its scores are for the side to move at the root, who maximises.
pub struct Node {
    /// The move that leads here; `None` at the root.
    pub route: Option<Route>,
    pub maximises: bool,
    /// As the call received it.
    pub window: Window,
    pub score: Score,
    pub best_line: Vec<Move>,
    pub children: Vec<Node>,
    /// The legal moves that were not searched; none at a leaf.
    pub cut: Vec<Route>,
}

impl Trace {
    /// `None` if the tree is too large.
    pub fn record(algorithm: Algorithm, game: &Game, evaluation: Evaluation, depth: u32) -> Option<Self> {
        let moves = game.legal_moves();
        let mut recorder = Recorder { counter: Counter { nodes: 0, limit: MAX_DRAWN }, open: Vec::new(), root: None };
        algorithm.run(&mut Tree::new(game, &moves, evaluation, &mut recorder), depth)?;
        Some(Self {
            algorithm,
            start: game.position(),
            depth,
            root: recorder.root?,
            alphabeta_nodes: count(Algorithm::AlphaBeta, game, evaluation, depth)?.0,
            minimax_nodes: count(Algorithm::Minimax, game, evaluation, depth)?.0,
        })
    }
}

/// The nodes that a search takes and what it finds, unless it takes too many.
pub fn count(algorithm: Algorithm, game: &Game, evaluation: Evaluation, depth: u32) -> Option<(u64, Line)> {
    let mut counter = Counter { nodes: 0, limit: MAX_COUNTED };
    let best = algorithm.run(&mut Tree::new(game, &game.legal_moves(), evaluation, &mut counter), depth)?;
    Some((counter.nodes, best))
}

impl Node {
    pub fn is_leaf(&self) -> bool {
        self.children.is_empty()
    }

    /// Whether a move was cut here or anywhere below.
    pub fn is_pruned(&self) -> bool {
        !self.cut.is_empty() || self.children.iter().any(Self::is_pruned)
    }

    /// Whether the move to `child` is the best one here.
    pub fn prefers(&self, child: &Self) -> bool {
        child.route.as_ref().map(Route::to_move) == self.best_line.first().copied()
    }
}

struct Counter {
    nodes: u64,
    limit: u64,
}

impl Observer for Counter {
    fn enter(&mut self, _: &Game, _: Window) -> ControlFlow<()> {
        self.nodes += 1;
        if self.nodes > self.limit { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

struct Recorder {
    counter: Counter,
    /// The calls that have not returned, each with every move that it has not tried as `cut`.
    open: Vec<Node>,
    root: Option<Node>,
}

impl Observer for Recorder {
    fn enter(&mut self, game: &Game, window: Window) -> ControlFlow<()> {
        self.counter.enter(game, window)?;
        let maximises = self.open.len().is_multiple_of(2);
        let route = self.open.last_mut().and_then(|parent| {
            let tried = parent.cut.iter().position(|route| Some(&route.to_move()) == game.played().last())?;
            Some(parent.cut.remove(tried))
        });
        let mut untried: Vec<Route> = game.legal_moves().iter().map(|&mv| game.position().route(mv)).collect();
        untried.sort_by_key(|route| (route.to_move().from(), route.to_move().to()));
        self.open.push(Node {
            route,
            maximises,
            window: if maximises { window } else { -window },
            score: Score::ZERO,
            best_line: Vec::new(),
            children: Vec::new(),
            cut: untried,
        });
        ControlFlow::Continue(())
    }

    fn leave(&mut self, best: &Line) {
        let Some(mut node) = self.open.pop() else { return };
        node.score = if node.maximises { best.score } else { -best.score };
        node.best_line.clone_from(&best.moves);
        if node.is_leaf() {
            node.cut.clear();
        }
        match self.open.last_mut() {
            Some(parent) => parent.children.push(node),
            None => self.root = Some(node),
        }
    }
}
