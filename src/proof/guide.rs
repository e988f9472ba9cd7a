//! The playing search as the prover's guide. It looks at the choices that have cost the most work, and where it sees a
//! forced win, the prover keeps to that move. Like a guess, this orders the work and is never evidence.

use std::collections::HashMap;

use anyhow::Result;

use super::graph::{Graph, NodeId};
use crate::eval::Evaluation;
use crate::eval::network::Network;
use crate::rules::{Color, Game, Move, Position, Rules};
use crate::search::{Limits, Score, Searcher, Settings};

/// A choice is first searched when it has earned so many nodes, and again each time that they have grown so manyfold.
const FIRST_NODES: u64 = 1000;
const GROWTH: u64 = 3;
/// A search is made in parts, so that the work can be stopped.
const PART: u64 = 50_000;

/// A choice of the prover's, with the work that a round spent below it.
pub struct Expense {
    pub node: NodeId,
    /// The prover's choices up to this one. All of them share the work, so each earns less than the last.
    pub depth: u64,
    pub work: u64,
}

#[derive(Default)]
struct Account {
    earned: u64,
    searched: u64,
    winner: Option<Color>,
}

pub struct Guide<'a> {
    network: &'a Network,
    searcher: Searcher,
    accounts: HashMap<Position, Account>,
}

impl<'a> Guide<'a> {
    pub fn new(network: &'a Network, table_megabytes: usize) -> Result<Self> {
        Ok(Self { network, searcher: Searcher::new(table_megabytes)?, accounts: HashMap::new() })
    }

    /// The side that the search has seen to win by force.
    pub fn winner(&self, position: &Position) -> Option<Color> {
        self.accounts.get(position)?.winner
    }

    /// For a graph that has lost most of its choices, and their pins with them.
    pub fn forget(&mut self) {
        self.accounts.clear();
    }

    pub fn review(&mut self, graph: &mut Graph, expense: &Expense, is_over: &impl Fn(&Graph) -> bool) {
        let position = graph[expense.node].position();
        let account = self.accounts.entry(position).or_default();
        account.earned += expense.work / expense.depth;
        if account.winner.is_some() || account.earned < FIRST_NODES.max(GROWTH * account.searched) {
            return;
        }
        account.searched = account.earned;
        let settings = Settings::new(Evaluation::Network(self.network), graph.databases);
        let found = forced_result(&mut self.searcher, position, settings, account.earned, || is_over(graph));
        let Some((best, wins)) = found else { return };
        account.winner = Some(if wins { position.turn() } else { !position.turn() });
        if let Some(child) = graph.find(&position.after(best)).filter(|_| wins) {
            graph.pin(expense.node, child);
        }
    }
}

/// The best move and whether it wins, if the search sees either side win by force.
fn forced_result(
    searcher: &mut Searcher,
    position: Position,
    settings: Settings,
    nodes: u64,
    is_over: impl Fn() -> bool,
) -> Option<(Move, bool)> {
    let (game, limits) =
        (Game::new(position, Rules::STANDARD), Limits { nodes: Some(nodes.min(PART)), ..Limits::default() });
    (0..nodes.div_ceil(PART)).take_while(|_| !is_over()).find_map(|_| {
        let analysis = searcher.search(&game, settings, &limits);
        let score = analysis.lines.first()?.score;
        analysis.best_move().filter(|_| score.is_proven()).map(|best| (best, score > Score::ZERO))
    })
}
