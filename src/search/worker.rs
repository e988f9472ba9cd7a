//! One thread of the full search: its state, and what it does on entering any node.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use super::budget::Budget;
use super::endings::Endings;
use super::limits::Depth;
use super::ordering::History;
use super::path::{MAX_PLY, Node, Path, PvTable, Repetition};
use super::score::Score;
use super::settings::Settings;
use super::table::Table;
use super::three_kings::distance;
use super::tuning::Tuning;
use crate::endgame::Value;
use crate::eval::Evaluator;
use crate::eval::network::Kernels;
use crate::rules::{Game, Move, MoveList, Rules};
use crate::system::Instant;

/// Nodes between looks at the clock: about a quarter of a millisecond.
const POLL_INTERVAL: u64 = 1024;
/// The first iteration may overrun any limit by this many nodes, so that its move is a sound one.
const GRACE_NODES: u64 = 20_000;

/// What the threads of one search share.
pub struct Shared<'a> {
    pub game: &'a Game,
    pub settings: &'a Settings<'a>,
    /// The moves to choose from, with their values if the databases decide the root.
    pub moves: Vec<(Move, Option<Value>)>,
    pub table: &'a Table,
    pub budget: Budget<'a>,
    pub started: Instant,
    pub nodes: AtomicU64,
    pub database_hits: AtomicU64,
    /// Set when the main thread has finished.
    pub is_over: AtomicBool,
}

pub struct Worker<'a, K> {
    pub cpu: K,
    pub shared: &'a Shared<'a>,
    pub rules: Rules,
    pub tuning: Tuning,
    pub evaluator: Evaluator<'a>,
    pub endings: Endings<'a>,
    pub history: &'a mut History,
    pub path: Path,
    pub pv: PvTable,
    pub nodes: u64,
    pub selective_depth: usize,
    /// As in `Settings`; a search for a mate turns it on.
    pub is_exhaustive: bool,
    /// Stays false through an iteration whose every line ends in a database or with the game.
    pub has_estimated: bool,
    pub has_result: bool,
    /// Once this is set, scores mean nothing and the search unwinds.
    pub is_aborted: bool,
    published_nodes: u64,
    next_poll: u64,
}

impl<'a, K: Kernels> Worker<'a, K> {
    pub fn new(cpu: K, shared: &'a Shared<'a>, history: &'a mut History) -> Self {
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
            evaluator: Evaluator::new(shared.settings.evaluation),
            path: Path::new(game, repetition, avoids_returns),
            endings,
            history,
            pv: PvTable::new(),
            nodes: 0,
            selective_depth: 0,
            is_exhaustive,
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

    /// Whether the count of quiet plies bears on a search of `node` to `depth`.
    #[inline(always)]
    pub fn feels_forty_move_rule(&self, node: &Node, depth: Depth) -> bool {
        !node.has_room_for(depth as usize + 1) || self.endings.has_distance(&node.position)
    }

    /// Where the table keeps the score of `node`. Whatever else the score rests on is part of the key, so
    /// it is never met in a game, at a count of quiet plies or in a kind of search for which it does not hold.
    #[inline(always)]
    pub fn table_key(&self, node: &Node, depth: Depth) -> u64 {
        let clock = if self.feels_forty_move_rule(node, depth) { node.quiet_plies as u64 + 1 } else { 0 };
        let context = clock << 4 | self.endings.mode_key() << 1 | u64::from(self.is_exhaustive);
        node.key ^ self.path.history_key(node) ^ context.wrapping_mul(0x9e37_79b9_7f4a_7c15)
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
