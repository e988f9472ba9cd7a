//! The full search as a whole: what it remembers between moves, and its threads.

mod deepening;
mod difficulty;
mod filter;
mod mates;
mod moves;
mod traps;
mod vote;

use std::panic::resume_unwind;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;

use anyhow::Result;

use super::analysis::Analysis;
use super::contempt::Contempt;
use super::endings;
use super::limits::{Control, Limits};
use super::settings::{Request, Settings};
use super::tables::{Claims, Table};
use super::time::{Budget, Tally};
use super::tree::{Experience, Shared};
use crate::endgame::conversion::Conversions;
use crate::rules::{Game, Rules};
use crate::system::cpu::with_best_cpu;
use crate::system::memory;
use deepening::Deepening;
use vote::outvoting;

pub struct Searcher {
    /// `None` until it is first needed.
    table: Option<Table>,
    megabytes: usize,
    /// One for each thread.
    experiences: Vec<Experience>,
    conversions: Conversions,
    /// The rules under which the table's scores hold.
    rules: Rules,
    /// What the searches have had to do without, for the user.
    pub warnings: Vec<String>,
}

impl Searcher {
    pub fn new(table_megabytes: usize) -> Result<Self> {
        Ok(Self { table: Some(Table::new(table_megabytes)?), ..Self::deferred(table_megabytes) })
    }

    /// A searcher that makes its table when it needs it, and a smaller one if memory is short.
    pub fn deferred(megabytes: usize) -> Self {
        let (experiences, conversions, warnings) = Default::default();
        Self { table: None, megabytes, experiences, conversions, rules: Rules::STANDARD, warnings }
    }

    /// Forgets every earlier search.
    pub fn clear(&mut self) {
        self.table.iter_mut().for_each(Table::clear);
        self.experiences.iter_mut().for_each(Experience::clear);
        self.conversions = Conversions::default();
    }

    /// Does now what would slow the first search.
    pub fn prepare(&mut self) {
        self.table().claim();
        if self.experiences.is_empty() {
            self.experiences.push(Experience::new());
        }
    }

    /// As `think`, for a caller that neither steers the search nor watches it.
    pub fn search(&mut self, game: &Game, settings: Settings, limits: &Limits) -> Analysis {
        self.think(Request { game, settings, limits, control: &Control::new() }, &mut |_| ())
    }

    pub fn think(&mut self, request: Request, on_report: &mut dyn FnMut(&Analysis)) -> Analysis {
        let Request { game, settings, limits, control } = request;
        let moves = limits.root_moves(game);
        if moves.is_empty() {
            return Analysis::default();
        }
        if std::mem::replace(&mut self.rules, game.rules()) != game.rules() {
            self.clear();
        }
        let budget = Budget::new(limits, control, settings.move_overhead);
        self.table().begin_search(budget.is_hurried());
        let threads = 1 + memory::affordable_threads(settings.threads.saturating_sub(1));
        if threads < settings.threads {
            self.warnings.push(format!("there is memory for only {threads} of {} threads", settings.threads));
        }
        self.experiences.resize_with(threads, Experience::new);
        let mut moves = filter::filter(game, &moves, &settings, &budget);
        endings::pace(&mut moves, game, &settings, &budget, &mut self.conversions);
        // Where the databases decide the root, scores must keep to their verdict.
        let contempt = if moves[0].value.is_some() { Contempt::NONE } else { settings.contempt };
        let shared = &Shared {
            game,
            settings: Settings { contempt, threads, ..settings },
            moves,
            table: self.table.as_ref().expect("the search has begun"),
            claims: Claims::new(threads),
            budget,
            tally: Tally::default(),
        };
        let truthful = |mut analysis: Analysis| {
            analysis.lines.iter_mut().for_each(|line| line.score = contempt.plain_score(game, line));
            analysis
        };
        let (mut result, helpers) =
            run_threads(shared, &mut self.experiences, limits, &mut |analysis| on_report(&truthful(analysis.clone())));
        if let Some(winner) = outvoting(&result, &helpers) {
            result.lines = winner.lines.clone();
            on_report(&truthful(result.clone()));
        }
        truthful(result)
    }

    fn table(&mut self) -> &mut Table {
        self.table.get_or_insert_with(|| {
            let (table, wanted) = (Table::at_most(self.megabytes), self.megabytes);
            if table.kilobytes() < wanted << 10 {
                self.warnings
                    .push(format!("there is memory for only {} KB of the {wanted} MB table", table.kilobytes()));
            }
            table
        })
    }
}

/// The results of the main thread, which is the caller's, and of the helpers.
fn run_threads(
    shared: &Shared,
    experiences: &mut [Experience],
    limits: &Limits,
    on_report: &mut dyn FnMut(&Analysis),
) -> (Analysis, Vec<Analysis>) {
    let (main, helpers) = experiences.split_at_mut(1);
    thread::scope(|scope| {
        // Also if the caller's callback panics.
        let stop_helpers = scopeguard::guard((), |()| shared.tally.is_over.store(true, Relaxed));
        let helpers = Vec::from_iter(helpers.iter_mut().filter_map(|experience| {
            let help = || with_best_cpu!(|cpu| Deepening::new(cpu, shared, experience).help(limits));
            // If the system has no thread to give, the search is only slower.
            memory::thread().and_then(|thread| thread.spawn_scoped(scope, help)).ok()
        }));
        let result = with_best_cpu!(|cpu| Deepening::new(cpu, shared, &mut main[0]).deepen(limits, on_report));
        drop(stop_helpers);
        let results = helpers.into_iter().map(|helper| helper.join().unwrap_or_else(|panic| resume_unwind(panic)));
        (result, results.collect())
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::endgame::Databases;
    use crate::eval::Evaluation;
    use crate::rules::Position;

    /// Minimax in whole pieces on the tree of the full search: captures cost no depth, and are played out.
    fn minimax(position: &Position, depth: u32, ply: i32) -> i32 {
        if depth == 0 && position.has_move() && !position.has_capture() {
            return position.own().count() as i32 - position.opponent().count() as i32;
        }
        let score = |mv: &crate::rules::Move| {
            -minimax(&position.after(*mv), if mv.is_capture() && ply > 0 { depth } else { depth - 1 }, ply + 1)
        };
        position.moves(Rules::STANDARD).iter().map(score).max().unwrap_or(ply - 30_000)
    }

    #[test]
    fn with_pruning_off_the_score_is_that_of_minimax() {
        let databases = Databases::default();
        let settings =
            Settings { is_exhaustive: true, database_pieces: 0, ..Settings::new(Evaluation::Material, &databases) };
        let (mut random, mut position) = (fastrand::Rng::with_seed(3), Position::START);
        for _ in 0..400 {
            let next = random.choice(position.moves(Rules::STANDARD)).map(|mv| position.after(mv));
            position = next.filter(Position::has_move).unwrap_or(Position::START);
            let (game, depth) = (Game::new(position, Rules::STANDARD), random.u32(1..=4));
            let limits = Limits { depth: Some(depth), ..Limits::default() };
            let score = Searcher::deferred(1).search(&game, settings, &limits).lines[0].score;
            // Rounding undoes the fading of evaluations towards the 40-move draw.
            let pieces = if score.is_mate() { score.centi() } else { (score.centi() + 50).div_euclid(100) };
            assert_eq!(pieces, minimax(&position, depth, 0), "{position} at depth {depth}");
        }
    }
}
