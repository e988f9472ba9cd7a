//! The engine, thinking on a thread of its own.

use std::collections::HashSet;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::{Result, bail};

use super::contest::Contest;
use super::strength::{Level, Strength};
use crate::endgame::{Databases, Value};
use crate::engine::{Analysis, Bound, Control, Engine, Goal, Limits, Variation, Warnings};
use crate::eval::chances::Model;
use crate::notation::Printable;
use crate::rules::{Game, Position, Rules};
use crate::system::lock;
use crate::system::memory;

const USUAL_TIME: Duration = Duration::from_secs(1);
const SOLVING_TIME: Duration = Duration::from_secs(10);
/// The engine declines a draw while it has this chance to win, against a player who makes mistakes.
const CHANCE_WORTH_PLAYING_FOR: f64 = 0.05;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Move,
    Hint,
    DrawOffer,
    /// The best lines, for a board on which the player moves for both sides.
    Study,
    Solve,
}

pub struct Opponent {
    engine: Arc<Mutex<Engine>>,
    databases: Databases,
    /// As the player gave it.
    move_time: Option<Duration>,
    /// `OwnBook`, if the player gave it.
    own_book: Option<bool>,
    /// The `MultiPV` of a study.
    lines: usize,
    /// Whether a study without a limit may go on until the position changes.
    studies_freely: bool,
    warnings: Warnings,
    warned: HashSet<String>,
}

/// A search under way. Dropping it stops the search.
pub struct Thought {
    pub purpose: Purpose,
    control: Control,
    news: Receiver<Result<News>>,
}

pub struct News {
    pub analysis: Analysis,
    /// Only a study tells its progress.
    pub is_final: bool,
}

impl Opponent {
    pub fn new(engine: Engine, move_time: Option<Duration>, own_book: Option<bool>, studies_freely: bool) -> Self {
        let (databases, lines, warnings) = (engine.databases().clone(), engine.options().multi_pv, engine.warnings());
        let (engine, warned) = (Arc::new(Mutex::new(engine)), HashSet::new());
        Self { engine, databases, move_time, own_book, lines, studies_freely, warnings, warned }
    }

    /// Starts to search the position of a game that is not over.
    pub fn think(&self, contest: &Contest, purpose: Purpose) -> Thought {
        let (mut strength, is_study) = (contest.strength, purpose == Purpose::Study);
        match purpose {
            Purpose::Move => {}
            Purpose::Study => strength.level = Level::FULL,
            Purpose::Hint | Purpose::DrawOffer | Purpose::Solve => strength = Strength::new(Level::FULL),
        }
        let needs_time = strength.depth.is_none() && !(is_study && self.studies_freely);
        let move_time =
            self.move_time.or(needs_time.then_some(if purpose == Purpose::Solve { SOLVING_TIME } else { USUAL_TIME }));
        let limits = Limits { depth: strength.depth.map(|depth| depth.get().into()), move_time, ..Limits::default() };
        let goal = match purpose {
            Purpose::Move | Purpose::Hint => Goal::Play,
            Purpose::DrawOffer | Purpose::Study => Goal::Analyse,
            Purpose::Solve => Goal::Solve,
        };
        let lines = if is_study { self.lines } else { 1 };
        let own_book = purpose == Purpose::Move && self.own_book.unwrap_or(strength.suits_book());

        let (sender, news) = mpsc::channel();
        let thought = Thought { purpose, control: Control::new(), news };
        let (engine, control, progress) = (Arc::clone(&self.engine), thought.control.clone(), sender.clone());
        let (game, seed) = (contest.game.clone(), contest.seed);
        let search = move || {
            let mut engine = lock(&engine);
            engine.configure(|options| {
                strength.apply(options);
                (options.seed, options.multi_pv, options.own_book) = (seed as usize, lines, own_book);
            })?;
            let analysis = engine.think(&game, goal, &limits, &control, |analysis| {
                is_study.then(|| progress.send(Ok(News { analysis: analysis.clone(), is_final: false })));
            });
            Ok(News { analysis, is_final: true })
        };
        // Nobody listens to a thought that was dropped.
        let refusal = sender.clone();
        if let Err(error) = memory::spawn(move || sender.send(search()).ok()) {
            refusal.send(Err(error)).ok();
        }
        thought
    }

    /// A line for each new thing that has gone wrong, such as a damaged database.
    pub fn take_warnings(&mut self) -> Vec<String> {
        let news = self.warnings.take().into_iter().filter(|warning| self.warned.insert(warning.clone()));
        news.map(|warning| format!("warning: {}", Printable(warning))).collect()
    }

    pub fn is_proven_draw(&self, game: &Game) -> bool {
        game.rules() == Rules::STANDARD && self.databases.probe(&game.position()) == Some(Value::Draw)
    }
}

/// Whether the engine takes a draw from the player, who is to move in `position` and has `best` to play.
pub fn accepts_draw(position: &Position, best: &Variation) -> bool {
    let hope = Model::SHORT_GAMES.win(-best.score.centi(), position.occupied().count());
    best.bound != Bound::Upper && (best.is_proven_draw || hope < CHANCE_WORTH_PLAYING_FOR)
}

impl Thought {
    /// The latest news, if there is any within `patience`.
    pub fn wait(&self, patience: Duration) -> Result<Option<News>> {
        match self.news.recv_timeout(patience) {
            Ok(news) => self.news.try_iter().last().unwrap_or(news).map(Some),
            Err(RecvTimeoutError::Timeout) => Ok(None),
            Err(RecvTimeoutError::Disconnected) => bail!("the engine stopped without a move"),
        }
    }
}

impl Drop for Thought {
    fn drop(&mut self) {
        self.control.stop();
    }
}
