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
mod solve;
mod variety;

use std::path::Path;
use std::sync::{Arc, Mutex};

pub use crate::eval::chances::Chances;
pub use crate::search::{Analysis, Bound, Clock, Control, Goal, Limits, Score, Variation};
pub use option_kind::{Eval, Search};
pub use options::{OptionError, Options};

pub(crate) use option_kind::Kind;
pub(crate) use options::{OptionId, Row, TABLE};
pub(crate) use variety::DECIDED;

use crate::book::Book;
use crate::endgame::{self, Databases, set_cache_megabytes};
use crate::eval::network::Network;
use crate::eval::{Evaluation, Evaluator};
use crate::rules::{Game, Position, Rules};
use crate::search::textbook::{Algorithm, passes};
use crate::search::{Contempt, Request, Searcher, Settings};
use crate::system::cpu::with_best_cpu;
use crate::system::lock;
use level::{FULL_STRENGTH, Handicap};
use variety::{CANDIDATES, Trust, VARIED_PLIES};

/// A player: its options, and what it remembers from earlier searches.
pub struct Engine {
    options: Options,
    searcher: Searcher,
    network: Arc<Network>,
    databases: Databases,
    /// What the user has yet to be told of databases that were found without being named.
    announcement: Option<String>,
    warnings: Arc<Mutex<Vec<String>>>,
    /// That of `BookFile`.
    book: Option<Arc<Book>>,
    /// Stands in for a `Seed` of 0 in the choices of the book and of `Variety`.
    pub(crate) luck: u64,
}

impl Engine {
    /// An engine with every option at its default, and so with any databases of the [default folder](endgame::default_folder).
    pub fn new() -> Self {
        let (options, databases) = (Options::default(), Databases::default());
        let (searcher, network) = (Searcher::deferred(options.hash), Network::built_in());
        let mut engine = Self {
            searcher,
            options,
            network,
            databases,
            announcement: None,
            warnings: Arc::default(),
            book: None,
            luck: 0,
        };
        let fault = engine.find_databases(None).err();
        lock(&engine.warnings).extend(fault.map(|fault| fault.to_string()));
        engine
    }

    /// Those of `named`, or else of the default folder. After a failure there are only the built-in ones.
    fn find_databases(&mut self, named: Option<&Path>) -> Result<(), endgame::Error> {
        (self.databases, self.announcement) = Default::default();
        if let Some(folder) = named {
            self.databases = Databases::find(folder)?;
        } else if let Some((folder, found)) = Databases::find_default() {
            self.databases = found?;
            self.announcement = Some(self.databases.announcement(&folder));
        }
        Ok(())
    }

    /// Says once that the default folder's databases are in use, if they are.
    pub fn take_announcement(&mut self) -> Option<String> {
        self.announcement.take_if(|_| self.options.endgame_pieces as u32 > endgame::BUILT_IN_PIECES)
    }

    /// The current options.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// Changes options: all of them or, after any error but [`OptionError::Databases`] and [`OptionError::Book`], none.
    pub fn configure(&mut self, change: impl FnOnce(&mut Options)) -> Result<(), OptionError> {
        let mut options = self.options.clone();
        change(&mut options);
        let changed = Vec::from_iter(TABLE.iter().filter(|row| (row.differs)(&options, &self.options)));
        for row in &changed {
            let text = (row.text)(&options);
            if !row.kind.admits(&text) {
                return Err(row.refusal(&text));
            }
        }
        self.adopt(options, |id| changed.iter().any(|row| row.id == id))
    }

    /// For protocols and flags. A file or folder is read again even if it is the same.
    pub(crate) fn set_option(&mut self, id: OptionId, text: &str) -> Result<(), OptionError> {
        let (row, text, mut options) = (id.row(), text.trim(), self.options.clone());
        (row.read)(&mut options, text).filter(|()| row.kind.admits(text)).ok_or_else(|| row.refusal(text))?;
        self.adopt(options, |other| other == id)
    }

    /// Takes `options`, and makes anew what depends on those that it `has` been given.
    fn adopt(&mut self, options: Options, has: impl Fn(OptionId) -> bool) -> Result<(), OptionError> {
        use OptionId::{BookFile, EndgameCache, EndgamePath, EndgamePieces, EvalFile, Hash};
        let searcher = has(Hash).then(|| Searcher::new(options.hash)).transpose().map_err(OptionError::Memory)?;
        if has(EvalFile) {
            self.network = Network::chosen(options.eval_file.as_deref()).map_err(OptionError::Network)?;
        }
        if has(EndgameCache) {
            set_cache_megabytes(options.endgame_cache);
        }
        let mut faults = Vec::new();
        if has(EndgamePath) {
            faults.extend(self.find_databases(options.endgame_path.as_deref()).err());
            faults.extend(self.databases.take_faults());
        }
        if let Some(searcher) = searcher {
            self.searcher = searcher;
        } else if [OptionId::Eval, EvalFile, EndgamePieces, EndgamePath].into_iter().any(&has) {
            // The remembered scores were made of something else.
            self.searcher.clear();
        }
        self.options = options;
        let book_fault = if has(BookFile) { self.load_book() } else { Ok(()) };
        if self.options.own_book {
            // Unpacks the built-in book off the clock.
            self.book();
        }
        refuse(&faults).and(book_fault)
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
        refuse(&self.databases().take_faults())
    }

    /// What has gone wrong since the last call without stopping a search, such as a damaged block of a
    /// database or a lack of memory for threads.
    pub fn take_warnings(&mut self) -> Vec<String> {
        self.warnings().take()
    }

    /// The same for another thread, even during a search.
    pub(crate) fn warnings(&self) -> Warnings {
        Warnings { of_searches: Arc::clone(&self.warnings), databases: self.databases.clone() }
    }

    /// The built-in databases, and those of `EndgamePath` or of the default folder.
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
        if goal == Goal::Solve {
            return self.solve(game, limits, control, &mut on_report);
        }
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
        let settings = Settings {
            goal,
            contempt: if is_timed_game { Contempt(options.contempt as i32) } else { Contempt::NONE },
            database_pieces: options.endgame_pieces as u32,
            threads: options.threads,
            lines,
            move_overhead: options.move_overhead,
            ..Settings::new(evaluation(options.eval, &self.network), &self.databases)
        };
        let limits = &if options.average_move_time { limits.clone().averaged() } else { limits.clone() };
        let request = Request { game, settings, limits, control };
        let player = if goal == Goal::Solve { (Search::Full, FULL_STRENGTH) } else { (options.search, options.level) };
        match (player.0, Handicap::of_level(player.1)) {
            (Search::AlphaBeta, _) => passes::search(Algorithm::AlphaBeta, request, on_report),
            (Search::Minimax, _) => passes::search(Algorithm::Minimax, request, on_report),
            (_, Some(handicap)) => handicap.search(options.seed as u64, request, on_report),
            (_, None) => {
                let analysis = self.searcher.think(request, on_report);
                lock(&self.warnings).append(&mut self.searcher.warnings);
                analysis
            }
        }
    }
}

pub(crate) struct Warnings {
    of_searches: Arc<Mutex<Vec<String>>>,
    databases: Databases,
}

impl Warnings {
    pub fn take(&self) -> Vec<String> {
        lock(&self.of_searches).drain(..).chain(self.databases.take_faults().iter().map(ToString::to_string)).collect()
    }
}

fn refuse(faults: &[endgame::Error]) -> Result<(), OptionError> {
    if faults.is_empty() {
        Ok(())
    } else {
        Err(OptionError::Databases(faults.iter().map(ToString::to_string).collect()))
    }
}

pub(crate) fn evaluation(eval: Eval, network: &Network) -> Evaluation<'_> {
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
