//! The engine: options in, moves out. The protocols, `play` and `analyse` are clients of [`Engine`].
//!
//! ```
//! use crownhead::engine::{Bound, Control, Engine, Goal, Limits};
//! use crownhead::rules::{Game, Rules};
//!
//! let mut engine = Engine::new();
//! engine.configure(|options| options.hash = 16)?;
//! let game = Game::new("B:WK2:BK1,K14".parse()?, Rules::STANDARD);
//! let limits = Limits { depth: Some(12), ..Limits::default() };
//! // A clone of the control can stop the search from another thread.
//! let control = Control::new();
//! let analysis = engine.think(&game, Goal::Play, &limits, &control, |so_far| println!("depth {}", so_far.depth));
//! let best = &analysis.lines[0];
//! assert_eq!(game.position().route(best.moves[0]).to_string(), "14-18");
//! assert_eq!((best.score.mate_in_plies(), best.bound), (Some(7), Bound::Exact));
//! # anyhow::Ok(())
//! ```

pub(crate) mod bench;
mod level;
mod option_kind;
mod options;
mod variety;

use std::sync::Arc;

pub use crate::eval::chances::Chances;
pub use crate::search::{Analysis, Bound, Clock, Control, Goal, Limits, Score, Variation};
pub use option_kind::{Eval, OptionKind, Search};
pub use options::{OPTIONS, OptionError, OptionSpec, Options};

pub(crate) use variety::DECIDED;

use crate::book::Book;
use crate::endgame::{Databases, set_cache_megabytes};
use crate::eval::network::Network;
use crate::eval::{Evaluation, Evaluator};
use crate::rules::{Game, Position, Rules};
use crate::search::textbook::{Algorithm, passes};
use crate::search::{Contempt, Searcher, Settings};
use crate::system::cpu::with_best_cpu;
use level::Handicap;
use variety::{CANDIDATES, Trust, VARIED_PLIES};

/// A player: its options, and what it remembers from earlier searches.
pub struct Engine {
    options: Options,
    searcher: Searcher,
    network: Arc<Network>,
    databases: Databases,
    /// That of `BookFile`.
    book: Option<Arc<Book>>,
    /// Stands in for a `Seed` of 0 in the choices of the book and of `Variety`.
    pub(crate) luck: u64,
}

impl Engine {
    /// An engine with every option at its default.
    pub fn new() -> Self {
        let (options, databases) = (Options::default(), Databases::default());
        let (searcher, network) = (Searcher::deferred(options.hash), Network::built_in());
        Self { searcher, options, network, databases, book: None, luck: 0 }
    }

    /// The current options.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// Changes options: all of them or, after any error but [`OptionError::Databases`] and [`OptionError::Book`], none.
    pub fn configure(&mut self, change: impl FnOnce(&mut Options)) -> Result<(), OptionError> {
        let mut options = self.options.clone();
        change(&mut options);
        OPTIONS.iter().try_for_each(|spec| spec.check(&(spec.write)(&options)))?;
        let is_changed = |spec: &&OptionSpec| (spec.write)(&options) != (spec.write)(&self.options);
        let changed: Vec<&str> = OPTIONS.iter().filter(is_changed).map(|spec| spec.name).collect();
        self.adopt(options, &changed)
    }

    /// Sets one of [`OPTIONS`] from text, in any letter case. A file or folder is read again even if it is the same.
    ///
    /// The error holds an [`OptionError`]. After it the option is as it was, except that `EndgamePath` keeps the
    /// folder's sound files, and that a bad `BookFile` leaves no book.
    pub fn set_option(&mut self, name: &str, value: &str) -> anyhow::Result<()> {
        let (spec, mut options) = (OptionSpec::named(name)?, self.options.clone());
        spec.check(value.trim())?;
        (spec.read)(&mut options, value.trim());
        Ok(self.adopt(options, &[spec.name])?)
    }

    /// Takes `options`, and makes anew what depends on those that are `named`.
    fn adopt(&mut self, options: Options, named: &[&str]) -> Result<(), OptionError> {
        let has = |name| named.contains(&name);
        let searcher = has("Hash").then(|| Searcher::new(options.hash)).transpose().map_err(OptionError::Memory)?;
        if has("EvalFile") {
            self.network = Network::chosen(options.eval_file.as_deref()).map_err(OptionError::Network)?;
        }
        if has("EndgameCache") {
            set_cache_megabytes(options.endgame_cache);
        }
        let mut faults = Vec::new();
        if has("EndgamePath") {
            let found = options.endgame_path.as_deref().map(Databases::find);
            (self.databases, faults) = found.map(Databases::with_faults).unwrap_or_default();
        }
        if let Some(searcher) = searcher {
            self.searcher = searcher;
        } else if ["Eval", "EvalFile", "EndgamePieces", "EndgamePath"].into_iter().any(has) {
            // The remembered scores were made of something else.
            self.searcher.clear();
        }
        self.options = options;
        let book_fault = if has("BookFile") { self.load_book().err() } else { None };
        if self.options.own_book {
            // Unpacks the built-in book off the clock.
            self.book();
        }
        let faults: Vec<String> = faults.iter().map(|fault| format!("{fault:#}")).collect();
        if faults.is_empty() { book_fault.map_or(Ok(()), Err) } else { Err(OptionError::Databases(faults)) }
    }

    fn load_book(&mut self) -> Result<(), OptionError> {
        // After a failure the book is empty: whoever names a book does not want the built-in one.
        self.book = Some(Arc::default());
        self.book =
            self.options.book_file.as_deref().map(Book::load).transpose().map_err(OptionError::Book)?.map(Arc::new);
        Ok(())
    }

    pub(crate) fn book(&self) -> Arc<Book> {
        self.book.clone().unwrap_or_else(Book::built_in)
    }

    /// The current value of one of [`OPTIONS`], as text.
    pub fn option(&self, name: &str) -> Option<String> {
        OptionSpec::named(name).ok().map(|spec| (spec.write)(&self.options))
    }

    /// The rules that the house-rule options ask for. A search obeys those of its game.
    pub fn rules(&self) -> Rules {
        let Options { forced_capture, regicide, count_wins, .. } = self.options;
        Rules { forced_capture, regicide, count_wins }
    }

    /// Forgets every earlier search, so that results repeat, and keeps the options.
    ///
    /// This takes time in proportion to `Hash`. Play is as sound without it: no remembered score
    /// rests on another game's moves.
    pub fn new_game(&mut self) {
        self.searcher.clear();
        self.prepare();
        self.load_driver();
    }

    /// Claims the table's memory now, which would otherwise slow the first searches. Once that is
    /// done, it costs nothing until `Hash` is set again.
    pub fn prepare(&mut self) {
        self.searcher.prepare();
    }

    /// Opens Kingsrow's or Cake's databases now, which the first search would otherwise wait for.
    ///
    /// Setting `EndgamePath` does not, because `EndgameCache` and `EndgamePieces` decide how they are opened.
    pub fn load_databases(&self) -> Result<(), OptionError> {
        let faults = Vec::from_iter(self.databases().take_faults().iter().map(ToString::to_string));
        if faults.is_empty() { Ok(()) } else { Err(OptionError::Databases(faults)) }
    }

    /// What has gone wrong since the last call without stopping a search, such as a damaged block of a
    /// database or a lack of memory for threads.
    pub fn take_warnings(&mut self) -> Vec<String> {
        let faults = self.databases.take_faults().into_iter().map(|fault| fault.to_string());
        self.searcher.warnings.drain(..).chain(faults).collect()
    }

    /// The built-in databases, and those of `EndgamePath`.
    pub fn databases(&self) -> &Databases {
        self.load_driver();
        &self.databases
    }

    /// A failure is left for `take_warnings`.
    fn load_driver(&self) {
        self.databases.load(self.options.endgame_pieces as u32);
    }

    /// The static evaluation for the side to move.
    pub fn evaluate(&self, position: &Position) -> Score {
        let mut evaluator = Evaluator::new(evaluation(self.options.eval, &self.network));
        Score::from_centi(with_best_cpu!(|cpu| evaluator.evaluate(cpu, position)))
    }

    /// Finds a move for the last position of `game`.
    ///
    /// It returns when a limit is reached, when `control` is stopped, or when nothing is left to
    /// find, and no thread outlives it. Unless the side to move has lost, `on_report` is called
    /// after each iteration, the last time with the result.
    pub fn think(
        &mut self,
        game: &Game,
        goal: Goal,
        limits: &Limits,
        control: &Control,
        mut on_report: impl FnMut(&Analysis),
    ) -> Analysis {
        let options = &self.options;
        let is_in_game = goal == Goal::Play && limits.is_finite() && options.multi_pv == 1;
        if !is_in_game || options.search != Search::Full {
            return self.find_lines(game, goal, options.multi_pv, limits, control, &mut on_report);
        }
        let dice = &mut variety::dice(if options.seed == 0 { self.luck } else { options.seed as u64 }, game);
        let variety = if game.played().len() < VARIED_PLIES { options.variety as i32 } else { 0 };
        let book = (options.own_book && limits.only_moves.is_empty()).then(|| self.book());
        let margin = variety.max(options.book_margin as i32);
        let analysis = match book.and_then(|book| variety::book_answer(&book, game, margin, dice)) {
            Some(answer) => answer,
            None if variety == 0 || Handicap::of_level(options.level).is_some() => {
                return self.find_lines(game, goal, 1, limits, control, &mut on_report);
            }
            None => {
                let show_best = &mut |all: &Analysis| on_report(&Analysis { lines: all.lines[..1].to_vec(), ..*all });
                let all = self.find_lines(game, goal, CANDIDATES, limits, control, show_best);
                Analysis { lines: Vec::from_iter(variety::choose(all.lines, variety, Trust::SEARCH, dice)), ..all }
            }
        };
        if !analysis.lines.is_empty() {
            on_report(&analysis);
        }
        analysis
    }

    /// The best `lines`, by the search that the options choose.
    fn find_lines(
        &mut self,
        game: &Game,
        goal: Goal,
        lines: usize,
        limits: &Limits,
        control: &Control,
        on_report: &mut dyn FnMut(&Analysis),
    ) -> Analysis {
        self.load_driver();
        let options = &self.options;
        let is_timed_game = goal == Goal::Play && limits.is_timed() && limits.only_moves.is_empty() && lines == 1;
        let settings = &Settings {
            goal,
            contempt: if is_timed_game { Contempt(options.contempt as i32) } else { Contempt::NONE },
            database_pieces: options.endgame_pieces as u32,
            threads: options.threads,
            lines,
            move_overhead: options.move_overhead,
            ..Settings::new(evaluation(options.eval, &self.network), &self.databases)
        };
        let limits = &if options.average_move_time { limits.clone().averaged() } else { limits.clone() };
        match (options.search, Handicap::of_level(options.level)) {
            (Search::AlphaBeta, _) => passes::search(Algorithm::AlphaBeta, game, settings, limits, control, on_report),
            (Search::Minimax, _) => passes::search(Algorithm::Minimax, game, settings, limits, control, on_report),
            (_, Some(handicap)) => handicap.search(options.seed as u64, game, settings, limits, control, on_report),
            (_, None) => self.searcher.think(game, settings, limits, control, on_report),
        }
    }
}

fn evaluation(eval: Eval, network: &Network) -> Evaluation<'_> {
    match eval {
        Eval::Network => Evaluation::Network(network),
        Eval::Material => Evaluation::Material,
        Eval::Advance => Evaluation::Advance,
    }
}

impl Default for Engine {
    fn default() -> Self {
        Self::new()
    }
}
