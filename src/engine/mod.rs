//! The engine: options in, moves out. Every protocol and tool is a client of [`Engine`].
//!
//! ```
//! use crownhead::engine::{Control, Engine, Limits};
//! use crownhead::rules::{Game, Rules};
//!
//! let game = Game::new("B:WK2:BK1,K14".parse()?, Rules::STANDARD);
//! let mut engine = Engine::new();
//! engine.set_option("Hash", "16")?;
//! let limits = Limits { depth: Some(12), ..Limits::default() };
//! let report = engine.search(&game, &limits, &Control::new(), &mut |_progress| ());
//! assert_eq!(game.position().route(report.best_move().unwrap()).to_string(), "14-18");
//! assert_eq!(report.lines[0].score.mate_in_plies(), Some(7));
//! # anyhow::Ok(())
//! ```

pub(crate) mod bench;
mod config;
mod level;
mod options;

use anyhow::Result;

pub use crate::search::{Analysis, Bound, Clock, Control, Goal, Limits, Line, Report, Score, Variation};
pub use options::{OPTIONS, OptionKind, OptionSpec};

use crate::cpu::with_best_cpu;
use crate::eval::Evaluator;
use crate::rules::{Game, Position, Rules};
use crate::search::{Settings, textbook};
use config::Config;
use options::Value;

/// A player: its options, and what it remembers from earlier searches.
pub struct Engine {
    config: Config,
    /// The current value of each of `OPTIONS`.
    values: Vec<Value>,
}

impl Engine {
    /// An engine with every option at its default.
    pub fn new() -> Self {
        Self { config: Config::new(), values: OPTIONS.iter().map(OptionSpec::default_value).collect() }
    }

    /// Sets one of [`OPTIONS`]; the name and the value may be in any letter case.
    ///
    /// After an error the option is as it was, except that `EndgamePath` keeps the folder's sound files.
    pub fn set_option(&mut self, name: &str, value: &str) -> Result<()> {
        let index = options::index_of(name)?;
        let value = OPTIONS[index].parse(value)?;
        let warning = (OPTIONS[index].apply)(&mut self.config, &value)?;
        self.values[index] = value;
        warning.map_or(Ok(()), Err)
    }

    /// The current value of one of [`OPTIONS`].
    pub fn option(&self, name: &str) -> Option<String> {
        Some(self.values[options::index_of(name).ok()?].to_string())
    }

    /// The rules that the house-rule options ask for. A search obeys those of its game.
    pub fn rules(&self) -> Rules {
        self.config.rules
    }

    /// Forgets every earlier search, so that results repeat, and keeps the options.
    ///
    /// This takes time in proportion to `Hash`. Play is as sound without it: no remembered score
    /// rests on another game's moves.
    pub fn new_game(&mut self) {
        self.config.searcher.clear();
        self.prepare();
    }

    /// Claims the table's memory now, which would otherwise slow the first searches. Once that is
    /// done, it costs nothing until `Hash` is set again.
    pub fn prepare(&mut self) {
        self.config.searcher.prepare();
    }

    /// What has gone wrong since the last call without stopping a search, such as a lack of memory for threads.
    pub fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.config.searcher.warnings)
    }

    /// The static evaluation for the side to move.
    pub fn evaluate(&self, position: &Position) -> Score {
        let mut evaluator = Evaluator::new(self.config.knowledge.evaluation());
        Score::from_centi(with_best_cpu!(|cpu| evaluator.evaluate(cpu, position)))
    }

    /// As [`think`](Self::think) for a move in a game, but it does not tell which scores are bounds.
    pub fn search(
        &mut self,
        game: &Game,
        limits: &Limits,
        control: &Control,
        on_report: &mut dyn FnMut(&Report),
    ) -> Report {
        (&self.think(game, Goal::Play, limits, control, |analysis| on_report(&analysis.into()))).into()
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
        let (config, on_report) = (&mut self.config, &mut on_report);
        let settings = Settings {
            goal,
            database_pieces: config.database_pieces,
            threads: config.threads,
            lines: config.lines,
            move_overhead: config.move_overhead,
            ..Settings::new(config.knowledge.evaluation(), &config.knowledge.databases)
        };
        let limits = &if config.is_move_time_average { limits.clone().averaged() } else { limits.clone() };
        if let Some(algorithm) = config.textbook {
            textbook::search(algorithm, game, &settings, limits, control, on_report)
        } else if let Some(handicap) = config.handicap {
            handicap.search(config.seed, game, &settings, limits, control, on_report)
        } else {
            config.searcher.think(game, &settings, limits, control, on_report)
        }
    }
}

impl Default for Engine {
    fn default() -> Self {
        Self::new()
    }
}
