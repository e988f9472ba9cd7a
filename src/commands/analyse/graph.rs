//! The positions of a game and of its variations, each once, with values that are backed up from the ends.
//!
//! A position is worth the best of the moves that the record has there and of the others. Only the others are
//! searched: a written move is worth the position after it. So what comes to light late counts against the move that
//! allowed it, however short the search.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::iter;

use super::review::{Line, Ply, Review};
use super::value::Value;
use crate::endgame::{self, Databases};
use crate::rules::{Color, Game, Move, Position, Rules};

pub type NodeId = usize;

pub struct Node {
    pub game: Game,
    /// The written moves, that of the main line first.
    pub edges: Vec<(Move, NodeId)>,
    /// The best of the other moves.
    pub other: Option<Line>,
    /// What the databases or the solver show.
    pub known: Option<Value>,
    pub value: Value,
    pub is_deepened: bool,
}

/// All that a position's value can rest on: the positions that can recur, the quiet plies, and whether play has ended.
type Key = (Vec<Position>, usize, bool);

#[derive(Default)]
pub struct Graph {
    pub nodes: Vec<Node>,
    ids: HashMap<Key, NodeId>,
}

/// One of the ways on from a node.
#[derive(Clone, Copy)]
pub struct Way {
    pub value: Value,
    /// `None` for the best of the moves that are not written.
    edge: Option<(Move, NodeId)>,
}

impl Graph {
    pub fn of(review: &Review) -> Self {
        let mut graph = Self::default();
        for part in review.judged_parts() {
            graph.add(start_of(part));
        }
        for ply in review.branches().into_iter().flat_map(|branch| &branch.plies) {
            let (from, edge) = (graph.add(ply.game.clone()), (ply.mv, graph.add(ply.game.after(ply.mv))));
            if !graph.nodes[from].edges.contains(&edge) {
                graph.nodes[from].edges.push(edge);
            }
        }
        graph
    }

    fn add(&mut self, game: Game) -> NodeId {
        *self.ids.entry(key(&game)).or_insert_with(|| {
            let value = game.outcome().map_or(Value::Lead(0), Value::from);
            self.nodes.push(Node { game, edges: Vec::new(), other: None, known: None, value, is_deepened: false });
            self.nodes.len() - 1
        })
    }

    pub fn find(&self, game: &Game) -> NodeId {
        self.ids[&key(game)]
    }

    /// The nodes before and after `ply`.
    pub fn ends(&self, ply: &Ply) -> (NodeId, NodeId) {
        let from = self.find(&ply.game);
        (from, self.nodes[from].edges.iter().find(|edge| edge.0 == ply.mv).expect("every ply is an edge").1)
    }

    /// Each node after all that it leads to. A move takes a piece, advances a man, or is one more quiet ply.
    pub fn last_first(&self) -> Vec<NodeId> {
        let mut order = Vec::from_iter(0..self.nodes.len());
        order.sort_by_cached_key(|&id| {
            let (game, position) = (&self.nodes[id].game, self.nodes[id].game.position());
            let men = |color| position.pieces(color) & !position.kings();
            let rows_to_go =
                men(Color::White).into_iter().chain(men(Color::Black).turned()).map(|man| u32::from(man.row()));
            (position.occupied().count(), rows_to_go.sum::<u32>(), Reverse(game.quiet_plies()))
        });
        order
    }

    /// Gives a node its value from those of its ways.
    pub fn back_up(&mut self, id: NodeId, databases: &Databases) {
        let Some(best) = self.best_way(id, None) else { return };
        let node = &self.nodes[id];
        let stored = (node.game.rules() == Rules::STANDARD).then(|| databases.probe(&node.game.position())).flatten();
        // One move that draws does not prove the position drawn, unless no other can do better.
        let bounds_the_rest = |other: &Line| matches!(other.value, Value::Win(..)) || node.other_moves().len() == 1;
        let is_sure = self.ways(id).all(|way| way.value.is_proven()) && node.other.as_ref().is_none_or(bounds_the_rest);
        self.nodes[id].value = match best.value {
            _ if stored == Some(endgame::Value::Draw) => Value::Draw,
            Value::Draw | Value::TooLate if !is_sure && stored.is_none() => node.known.unwrap_or(Value::Lead(0)),
            Value::Lead(_) => node.known.unwrap_or(best.value),
            proven => proven,
        };
    }

    fn ways(&self, id: NodeId) -> impl Iterator<Item = Way> {
        let written =
            |&edge: &(Move, NodeId)| Way { value: self.nodes[edge.1].value.one_ply_earlier(), edge: Some(edge) };
        let other = self.nodes[id].other.iter().map(|line| Way { value: line.value, edge: None });
        self.nodes[id].edges.iter().map(written).chain(other)
    }

    /// Of equals it takes the first, so best play follows the record as far as it can.
    pub fn best_way(&self, id: NodeId, except: Option<Move>) -> Option<Way> {
        let ways = self.ways(id).filter(|way| except.is_none() || way.edge.map(|edge| edge.0) != except);
        ways.min_by_key(|way| -way.value.rank(self.nodes[id].game.position().turn()))
    }

    /// The nodes that best play passes, from `id` and along `way`. The last has the search that gives the way its value.
    pub fn route(&self, id: NodeId, way: Option<Way>) -> impl Iterator<Item = (NodeId, Option<Way>)> {
        iter::successors(Some((id, way)), |&(_, way)| way?.edge.map(|(_, next)| (next, self.best_way(next, None))))
    }

    /// Best play from `id` along `way`, cut to so many plies.
    pub fn line(&self, id: NodeId, way: Option<Way>, plies: usize) -> Line {
        let moves = self.route(id, way).flat_map(|(id, way)| {
            let written = way.and_then(|way| way.edge).map(|(mv, _)| mv);
            let other = self.nodes[id].other.iter().filter(move |_| written.is_none());
            written.into_iter().chain(other.flat_map(|line| line.moves.iter().copied()))
        });
        let Node { game, value, .. } = &self.nodes[id];
        Line { start: game.position(), moves: moves.take(plies).collect(), value: way.map_or(*value, |way| way.value) }
    }

    /// Best play from `id`, with its value.
    pub fn best_play(&self, id: NodeId, plies: usize) -> Line {
        Line { value: self.nodes[id].value, ..self.line(id, self.best_way(id, None), plies) }
    }
}

impl Node {
    /// The moves that are not written. A game that is over has none, unless the players went on.
    pub fn other_moves(&self) -> Vec<Move> {
        let is_over = self.edges.is_empty() && self.game.outcome().is_some();
        let is_other = |mv: &Move| !is_over && self.edges.iter().all(|edge| edge.0 != *mv);
        self.game.legal_moves().into_iter().filter(is_other).collect()
    }
}

/// A part of a game before its first move.
pub fn start_of(part: &Game) -> Game {
    Game::new(part.start(), part.rules()).with_quiet_plies(part.quiet_plies_at_start())
}

fn key(game: &Game) -> Key {
    (game.repeatable_positions().to_vec(), game.quiet_plies(), game.legal_moves().is_empty())
}
