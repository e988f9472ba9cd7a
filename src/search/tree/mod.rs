//! The search below the root, as one thread does it.
//!
//! [`Tree`] has the recursion. Its parts keep their state to themselves, and none of them can search.

mod evaluation;
mod node;
mod ordering;
mod pruning;
mod quiescence;
mod sacrifices;
mod transposition;
mod trials;

use super::endings::{Choice, Endings, Knowledge};
use super::limits::Depth;
use super::path::{MAX_PLY, Node, Path, PvTable, Repetition};
use super::score::Score;
use super::settings::Settings;
use super::tables::{Claims, NodeCache, Table, Tables};
use super::time::{Budget, Meter, Tally};
use crate::eval::network::Kernels;
use crate::rules::{Game, Move, MoveList, Rules};
use evaluation::{NodeEvaluator, StaticEval};
use ordering::History;
use pruning::Pruning;
use sacrifices::Sacrifices;

/// What the threads of one search share.
pub struct Shared<'a> {
    pub game: &'a Game,
    pub settings: Settings<'a>,
    pub moves: Vec<Choice>,
    pub table: &'a Table,
    pub claims: Claims,
    pub budget: Budget<'a>,
    pub tally: Tally,
}

/// What one thread keeps from search to search.
pub struct Experience {
    history: History,
    cache: NodeCache,
}

impl Experience {
    pub fn new() -> Self {
        Self { history: History::EMPTY, cache: NodeCache::new() }
    }

    pub fn clear(&mut self) {
        self.history = History::EMPTY;
        self.cache.clear();
    }
}

pub struct Tree<'a, K> {
    pub meter: Meter<'a>,
    pub endings: Endings<'a>,
    cpu: K,
    rules: Rules,
    path: Path,
    pv: PvTable,
    evaluator: NodeEvaluator<'a>,
    tables: Tables<'a>,
    claims: &'a Claims,
    history: &'a mut History,
    pruning: Pruning,
    sacrifices: Sacrifices,
    iteration: Iteration,
}

/// The search to one depth of the root.
#[derive(Clone, Copy, Default)]
pub struct Iteration {
    pub depth: Depth,
    /// The longest line so far.
    pub selective_depth: usize,
    /// Stays false if every line ends in a database or with the game.
    pub has_estimated: bool,
}

impl<'a, K: Kernels> Tree<'a, K> {
    pub fn new(cpu: K, shared: &'a Shared<'a>, Experience { history, cache }: &'a mut Experience) -> Self {
        let Shared { game, settings, table, claims, budget, tally, .. } = shared;
        let (rules, is_exhaustive) = (game.rules(), settings.is_exhaustive);
        // Under `CountWins` a repetition is a mate, which has a length.
        let repetition = if rules.count_wins || is_exhaustive { Repetition::Third } else { Repetition::First };
        Self {
            meter: Meter::new(budget, tally),
            endings: Endings::new(game, settings, table, budget),
            cpu,
            rules,
            path: Path::new(game, repetition),
            pv: PvTable::new(),
            evaluator: NodeEvaluator::new(game, settings),
            tables: Tables::new(cache, table, settings.threads),
            claims,
            history,
            pruning: Pruning { tuning: settings.tuning, is_exhaustive },
            sacrifices: Sacrifices::new(rules),
            iteration: Iteration::default(),
        }
    }

    pub fn begin_iteration(&mut self, depth: Depth) {
        self.iteration = Iteration { depth, ..Iteration::default() };
    }

    pub fn iteration(&self) -> Iteration {
        self.iteration
    }

    pub fn is_exhaustive(&self) -> bool {
        self.pruning.is_exhaustive
    }

    /// From now on nothing is pruned but by alpha-beta, and only a third repetition ends a line.
    pub fn make_exhaustive(&mut self, game: &Game) {
        (self.pruning.is_exhaustive, self.path) = (true, Path::new(game, Repetition::Third));
    }

    /// The best line from `node`, which has just been searched.
    pub fn line_from(&self, node: &Node) -> &[Move] {
        self.pv.from(node.ply)
    }

    #[inline(always)]
    pub fn evaluate(&mut self, node: &Node) -> StaticEval {
        self.iteration.has_estimated = true;
        self.evaluator.evaluate(self.cpu, node, self.tables.slot(node))
    }

    /// The node after `mv`. What the tables have on it for about `depth` starts on its way from memory.
    #[inline(always)]
    fn child(&self, node: &Node, mv: Move, depth: Depth) -> Node {
        let child = node.after(mv);
        self.tables.prefetch(&child, depth);
        child
    }

    /// Counts `node`, and gives its score if it is not to be searched.
    #[inline(always)]
    fn enter(&mut self, node: &Node) -> Option<Score> {
        self.meter.count_node();
        self.pv.clear(node.ply);
        self.iteration.selective_depth = self.iteration.selective_depth.max(node.ply);
        if self.path.visit(node) {
            return Some(Score::of_draw(self.rules, &node.position, node.ply));
        }
        (self.meter.is_aborted() || node.ply >= MAX_PLY).then_some(Score::ZERO)
    }

    /// The score of `node` if one of `captures` takes a king and so wins.
    #[inline(always)]
    fn regicide(&mut self, node: &Node, captures: &MoveList) -> Option<Score> {
        if !self.rules.regicide {
            return None;
        }
        let &winning = captures.iter().find(|&&mv| self.rules.is_regicide(&node.position, mv))?;
        self.pv.clear(node.ply + 1);
        self.pv.extend(node.ply, winning);
        Some(Score::win_in(node.ply + 1))
    }

    #[inline(always)]
    fn probe_databases(&mut self, node: &Node, depth: Depth) -> Option<Knowledge> {
        if !self.endings.may_know(&node.position) {
            return None;
        }
        let knowledge = self.endings.probe(node, &self.path, depth);
        if self.endings.take_has_waited() {
            self.meter.poll();
        }
        knowledge
    }
}
