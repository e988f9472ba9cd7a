//! The full search as a whole: what it remembers between moves, and its threads.
//!
//! Helper threads search the same root and help only through the table that they share.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::thread;

use anyhow::Result;

use super::budget::Budget;
use super::ordering::History;
use super::table::Table;
use super::worker::{Shared, Worker};
use super::{Control, Limits, Report, Settings, depth_limit, root_moves};
use crate::cpu::with_best_cpu;
use crate::rules::{Game, Rules};

pub struct Searcher {
    table: Table,
    /// One for each thread.
    histories: Vec<History>,
    /// The rules under which the table's scores hold.
    rules: Rules,
}

impl Searcher {
    pub fn new(table_megabytes: usize) -> Result<Self> {
        Ok(Self { table: Table::new(table_megabytes)?, histories: Vec::new(), rules: Rules::STANDARD })
    }

    /// Forgets every earlier search.
    pub fn clear(&mut self) {
        self.table.clear();
        self.histories.clear();
    }

    /// As `clear`, and does now what would slow the first search.
    pub fn new_game(&mut self) {
        self.table.clear_and_claim();
        self.histories.clear();
    }

    pub fn search(
        &mut self,
        game: &Game,
        settings: &Settings,
        limits: &Limits,
        control: &Control,
        on_report: &mut dyn FnMut(&Report),
    ) -> Report {
        let moves = root_moves(game, limits);
        if moves.is_empty() {
            return Report::default();
        }
        if std::mem::replace(&mut self.rules, game.rules()) != game.rules() {
            self.clear();
        }
        let budget = Budget::new(limits, control, settings.move_overhead);
        self.table.begin_search(budget.is_hurried());
        self.histories.resize(settings.threads.max(1), History::EMPTY);
        let shared = Shared {
            game,
            settings,
            table: &self.table,
            budget,
            nodes: AtomicU64::new(0),
            database_hits: AtomicU64::new(0),
            is_over: AtomicBool::new(false),
        };
        let deepen = |history: &mut History, on_report: &mut dyn FnMut(&Report)| {
            with_best_cpu!(|cpu| Worker::new(cpu, &shared, history).deepen(&moves, depth_limit(limits), on_report))
        };
        let (main, helpers) = self.histories.split_at_mut(1);
        thread::scope(|scope| {
            let _dismissal = Dismissal(&shared.is_over);
            for history in helpers {
                // If the system has no thread to give, the search is only slower.
                thread::Builder::new().spawn_scoped(scope, || deepen(history, &mut |_| ())).ok();
            }
            deepen(&mut main[0], on_report)
        })
    }
}

/// Ends the helper threads when dropped, so also if the caller's callback panics.
struct Dismissal<'a>(&'a AtomicBool);

impl Drop for Dismissal<'_> {
    fn drop(&mut self) {
        self.0.store(true, Relaxed);
    }
}
