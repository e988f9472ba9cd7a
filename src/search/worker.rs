//! One thread of the full search: its state, and what it does on entering any node.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use super::budget::Budget;
use super::cache::NodeCache;
use super::contempt::Contempt;
use super::endings::Endings;
use super::limits::Depth;
use super::ordering::History;
use super::path::{MAX_PLY, Node, Path, PvTable, Repetition};
use super::score::Score;
use super::settings::Settings;
use super::table::Table;
use super::threads::Claims;
use super::three_kings::distance;
use super::tuning::Tuning;
use crate::endgame::Value;
use crate::eval::Evaluator;
use crate::eval::network::Kernels;
use crate::rules::{Game, Move, MoveList, Rules};
use crate::system::Instant;

/// Nodes between looks at the clock: about a tenth of a millisecond.
const POLL_INTERVAL: u64 = 256;
/// The first iteration may overrun any limit by this many nodes, so that its move is a sound one.
const GRACE_NODES: u64 = 20_000;

/// What the threads of one search share.
pub struct Shared<'a> {
    pub game: &'a Game,
    pub settings: &'a Settings<'a>,
    /// The moves to choose from, with their values if the databases decide the root.
    pub moves: Vec<(Move, Option<Value>)>,
    pub table: &'a Table,
    pub table_depth: Depth,
    pub claims: Claims,
    pub budget: Budget<'a>,
    pub started: Instant,
    pub nodes: AtomicU64,
    pub database_hits: AtomicU64,
    /// Set when the main thread has finished.
    pub is_over: AtomicBool,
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
}

pub struct Worker<'a, K> {
    pub cpu: K,
    pub shared: &'a Shared<'a>,
    pub rules: Rules,
    pub tuning: Tuning,
    pub table_depth: Depth,
    pub contempt: Contempt,
    pub contempt_key: u64,
    pub evaluator: Evaluator<'a>,
    pub endings: Endings<'a>,
    pub history: &'a mut History,
    pub cache: &'a mut NodeCache,
    pub path: Path,
    pub pv: PvTable,
    pub nodes: u64,
    /// That of the iteration in progress.
    pub root_depth: Depth,
    pub selective_depth: usize,
    /// As in `Settings`; a search for a mate turns it on.
    pub is_exhaustive: bool,
    /// As [`Budget::is_short`] tells.
    pub is_short: bool,
    /// Stays false through an iteration whose every line ends in a database or with the game.
    pub has_estimated: bool,
    pub has_result: bool,
    /// Once this is set, scores mean nothing and the search unwinds.
    pub is_aborted: bool,
    published_nodes: u64,
    next_poll: u64,
}

impl<'a, K: Kernels> Worker<'a, K> {
    pub fn new(cpu: K, shared: &'a Shared<'a>, Experience { history, cache }: &'a mut Experience) -> Self {
        let (game, is_exhaustive) = (shared.game, shared.settings.is_exhaustive);
        let endings = Endings::new(game, shared.settings, shared.table, &shared.budget);
        let converts = shared.moves.iter().any(|(_, value)| matches!(value, Some(Value::Win | Value::Loss)));
        let avoids_returns = converts && distance(&game.position()).is_none();
        // Under `CountWins` a repetition is a mate, which has a length.
        let repetition = if game.rules().count_wins || is_exhaustive { Repetition::Third } else { Repetition::First };
        Self {
            cpu,
            shared,
            rules: shared.game.rules(),
            tuning: shared.settings.tuning,
            table_depth: shared.table_depth,
            contempt: shared.settings.contempt,
            contempt_key: shared.settings.contempt.key(&game.position()),
            evaluator: Evaluator::new(shared.settings.evaluation),
            path: Path::new(game, repetition, avoids_returns),
            endings,
            history,
            cache,
            pv: PvTable::new(),
            nodes: 0,
            root_depth: 0,
            selective_depth: 0,
            is_exhaustive,
            is_short: shared.budget.is_short(),
            has_estimated: false,
            has_result: false,
            is_aborted: false,
            published_nodes: 0,
            next_poll: 0,
        }
    }

    /// Counts `node`, and gives its score if it is not to be searched.
    #[inline(always)]
    pub fn enter(&mut self, node: &Node) -> Option<Score> {
        self.nodes += 1;
        if self.nodes >= self.next_poll {
            self.poll();
        }
        self.pv.clear(node.ply);
        self.selective_depth = self.selective_depth.max(node.ply);
        if self.path.visit(node) {
            return Some(Score::of_draw(self.rules, &node.position, node.ply));
        }
        (self.is_aborted || node.ply >= MAX_PLY).then_some(Score::ZERO)
    }

    /// The score of `node` if one of `captures` takes a king and so wins.
    #[inline(always)]
    pub fn regicide(&mut self, node: &Node, captures: &MoveList) -> Option<Score> {
        if !self.rules.regicide {
            return None;
        }
        let &winning = captures.iter().find(|&&mv| self.rules.is_regicide(&node.position, mv))?;
        self.pv.clear(node.ply + 1);
        self.pv.extend(node.ply, winning);
        Some(Score::win_in(node.ply + 1))
    }

    /// Adds this thread's counts to the shared ones, and returns the nodes of all threads.
    pub fn publish(&mut self) -> u64 {
        let fresh = self.nodes - self.published_nodes;
        self.published_nodes = self.nodes;
        self.shared.database_hits.fetch_add(std::mem::take(&mut self.endings.hits), Relaxed);
        self.shared.nodes.fetch_add(fresh, Relaxed) + fresh
    }

    #[cold]
    pub fn poll(&mut self) {
        let nodes = self.publish();
        let budget = &self.shared.budget;
        let may_stop = self.has_result || self.nodes >= GRACE_NODES;
        self.is_aborted |= self.shared.is_over.load(Relaxed) || (may_stop && budget.is_spent(nodes));
        // Early nodes can be slow: the system hands out the table's memory as it is first touched.
        let interval = POLL_INTERVAL.min(8 + self.nodes / 16);
        self.next_poll = self.nodes + budget.nodes_left(nodes).clamp(1, interval);
    }
}
