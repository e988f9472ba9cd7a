//! A book as a graph: backing values up from its leaves, and choosing where it grows.
//!
//! Every position has a leaf, which is the best of the moves that lead out of the book, unless no move does.
//! Drop-out expansion (Thomas Lincke) searches next the leaf that is cheapest in plies and in value given away.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, HashSet};

use crate::book::{Book, BookMove, Entry};
use crate::engine::DECIDED;
use crate::rules::{Move, Position, Rules};

/// Costs are in hundredths of a man that the opponent gives away. The book's owner need not play his own bad moves.
const OWN_LOSS_WEIGHT: i32 = 3;

/// A search that the book wants.
pub struct Task {
    pub position: Position,
    /// The moves to choose from.
    pub moves: Vec<Move>,
    /// Whether it finds the leaf that a position of the book lacks, and does not add a position.
    pub is_repair: bool,
}

struct Edge {
    choice: BookMove,
    /// `None` for a leaf.
    child: Option<usize>,
}

struct Node {
    /// With Black to move.
    position: Position,
    edges: Vec<Edge>,
    /// The moves that have no score.
    unknown: Vec<Move>,
    value: i32,
}

pub struct Graph {
    nodes: Vec<Node>,
    index: HashMap<Position, usize>,
}

impl Graph {
    /// Links every move that leads to a position of `book`, by whatever way that came there.
    pub fn of(book: &Book) -> Self {
        let index: HashMap<Position, usize> = book.positions().zip(0..).collect();
        let node = |position: Position| {
            let (scored, mut node) =
                (book.moves(&position), Node { position, edges: vec![], unknown: vec![], value: 0 });
            for mv in position.moves(Rules::STANDARD) {
                let child = index.get(&position.after(mv).with_black_to_move()).copied();
                match scored.iter().find(|choice| choice.mv == mv).copied().or(child.map(|_| BookMove { mv, score: 0 }))
                {
                    Some(choice) => node.edges.push(Edge { choice, child }),
                    None => node.unknown.push(mv),
                }
            }
            node
        };
        let mut graph = Self { nodes: book.positions().map(node).collect(), index };
        while graph.back_up() {}
        graph
    }

    /// One pass of negamax; tells whether a value changed. Values start at zero, so a cycle that neither side
    /// gains by leaving stays a draw.
    fn back_up(&mut self) -> bool {
        let mut has_changed = false;
        for number in 0..self.nodes.len() {
            let mut edges = std::mem::take(&mut self.nodes[number].edges);
            for edge in &mut edges {
                edge.choice.score = edge.child.map_or(edge.choice.score, |child| -self.nodes[child].value);
            }
            let (node, best) = (&mut self.nodes[number], edges.iter().map(|edge| edge.choice.score).max().unwrap_or(0));
            has_changed |= node.value != best;
            (node.edges, node.value) = (edges, best);
        }
        has_changed
    }

    pub fn to_book(&self) -> Book {
        let entries =
            self.nodes.iter().flat_map(|node| node.edges.iter().map(|edge| Entry::new(&node.position, edge.choice)));
        Book::new(entries.collect())
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    /// The repairs that are due, and then up to `growth` new positions, the cheapest from `roots` first.
    pub fn tasks(&self, roots: &[Position], growth: usize) -> Vec<Task> {
        let lacks_leaf = |node: &&Node| !node.unknown.is_empty() && node.edges.iter().all(|edge| edge.child.is_some());
        let repair = |node: &Node| Task { position: node.position, moves: node.unknown.clone(), is_repair: true };
        let mut frontier = self.frontier(roots);
        frontier.sort_by_key(|&(cost, _)| cost);
        let mut taken = HashSet::new();
        let fresh = frontier.into_iter().map(|(_, position)| position).filter(|&position| taken.insert(position));
        let addition =
            |position: Position| Task { position, moves: position.moves(Rules::STANDARD).to_vec(), is_repair: false };
        self.nodes.iter().filter(lacks_leaf).map(repair).chain(fresh.take(growth).map(addition)).collect()
    }

    /// The positions just outside the book with their costs, by Dijkstra's algorithm. The book may play either side,
    /// so a node is reached once with its owner to move and once with the opponent.
    fn frontier(&self, roots: &[Position]) -> Vec<(i32, Position)> {
        let (mut frontier, mut queue) = (Vec::new(), BinaryHeap::new());
        for root in roots.iter().map(Position::with_black_to_move) {
            match self.index.get(&root) {
                Some(&number) => queue.extend([true, false].map(|owner_moves| (Reverse(0), number, owner_moves))),
                None => frontier.push((0, root)),
            }
        }
        let mut is_reached = vec![[false; 2]; self.nodes.len()];
        while let Some((Reverse(cost), number, owner_moves)) = queue.pop() {
            if std::mem::replace(&mut is_reached[number][usize::from(owner_moves)], true) {
                continue;
            }
            let node = &self.nodes[number];
            for &Edge { choice, child } in node.edges.iter().filter(|edge| edge.choice.score.abs() < DECIDED) {
                let loss = (node.value - choice.score) * if owner_moves { OWN_LOSS_WEIGHT } else { 1 };
                let (cost, next) = (cost + node.ply_cost() + loss, node.position.after(choice.mv));
                match child {
                    Some(child) => queue.push((Reverse(cost), child, !owner_moves)),
                    None if next.has_move() => frontier.push((cost, next.with_black_to_move())),
                    None => {}
                }
            }
        }
        frontier
    }
}

impl Node {
    /// Least where a side is near the edge of losing, so that the book is deepest there.
    fn ply_cost(&self) -> i32 {
        match self.value.abs() {
            _ if self.edges.len() + self.unknown.len() == 1 => 1,
            ..8 => 6,
            8..16 => 4,
            16..60 => 3,
            _ => 6,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::notation::pdn::parse_game;

    /// Each line's last move, with its score.
    fn book_of(lines: &[(&str, i32)]) -> Book {
        let entry = |&(line, score): &(&str, i32)| {
            let mut game = parse_game(line, Rules::STANDARD).unwrap();
            let mv = game.undo().unwrap();
            Entry::new(&game.position(), BookMove { mv, score })
        };
        Graph::of(&Book::new(lines.iter().map(entry).collect())).to_book()
    }

    fn scores(book: &Book, line: &str) -> Vec<i32> {
        book.moves(&parse_game(line, Rules::STANDARD).unwrap().position()).iter().map(|choice| choice.score).collect()
    }

    #[test]
    fn a_value_reaches_every_order_of_moves() {
        let book = book_of(&[("9-13 22-18 12-16 24-20", 7), ("9-13 22-18 12-16", 50), ("12-16 22-18 16-20", -20)]);
        assert_eq!(scores(&book, "9-13 22-18"), [-7]);
        assert_eq!(scores(&book, "12-16 22-18"), [-7, -20]);
    }

    #[test]
    fn a_cycle_is_a_draw_unless_a_side_gains_by_leaving_it() {
        for (exit, expected) in [(-40, [0, -40]), (40, [40, 40])] {
            let lines = ["1-5", "1-5 29-25", "1-5 29-25 5-1", "1-5 29-25 5-1 25-29", "1-6"];
            let lines = lines.map(|moves| format!("B:WK29,28:BK1,12 {moves}"));
            let book =
                book_of(&[(&lines[0], 90), (&lines[1], -90), (&lines[2], 90), (&lines[3], -90), (&lines[4], exit)]);
            assert_eq!(scores(&book, "B:WK29,28:BK1,12"), expected);
        }
    }
}
