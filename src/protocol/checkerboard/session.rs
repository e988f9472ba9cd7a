//! What the library keeps between calls.

use std::collections::VecDeque;
use std::mem;

use anyhow::{Context, Error, Result};

use crate::engine::{Engine, OPTIONS, Score};
use crate::rules::{Game, Position, Rules};

#[derive(Default)]
pub struct Session {
    /// Away during a search.
    engine: Option<Engine>,
    /// While the engine is away: its options as it left, then the changes asked for since.
    options: Vec<(&'static str, String)>,
    /// The game up to our last move.
    pub history: Game,
    /// From a `set gamehist` since then.
    pub given: Option<Game>,
    /// The `EndgamePieces` to go back to, while `enable_wld` is off.
    pub suspended_endgame_pieces: Option<String>,
    /// Failures that had no reply to go in. The status line shows one after each move.
    pub unreported: VecDeque<Error>,
}

impl Session {
    pub fn new() -> Self {
        Self { engine: Some(Engine::new()), ..Self::default() }
    }

    pub fn evaluate(&self, position: &Position) -> Result<Score> {
        Ok(self.engine.as_ref().context("the engine is searching")?.evaluate(position))
    }

    pub fn option(&self, name: &str) -> Option<String> {
        match &self.engine {
            Some(engine) => engine.option(name),
            None => self.options.iter().rfind(|(known, _)| *known == name).map(|(_, value)| value.clone()),
        }
    }

    /// Sets an option, or during a search notes it for afterwards. The result is the reply.
    pub fn set_option(&mut self, name: &'static str, value: &str) -> Result<String> {
        let Some(engine) = &mut self.engine else {
            self.options.push((name, value.to_owned()));
            return Ok(format!("{name} will be set to {value} after this search"));
        };
        engine.set_option(name, value)?;
        Ok(format!("{name} set to {value}"))
    }

    /// Does now, off the clock, what would slow the first searches: the first touch of each page of the table.
    pub fn claim_table(&mut self) {
        self.engine.iter_mut().for_each(Engine::prepare);
    }

    pub fn rules(&self) -> Rules {
        self.engine.as_ref().map_or(self.history.rules(), Engine::rules)
    }

    pub fn lend_engine(&mut self) -> Engine {
        let engine = self.engine.take().expect("searches take turns");
        self.options = OPTIONS.iter().map(|spec| (spec.name, engine.option(spec.name).unwrap_or_default())).collect();
        engine
    }

    pub fn return_engine(&mut self, engine: Engine) {
        let engine = self.engine.insert(engine);
        self.unreported.extend(engine.take_warnings().into_iter().map(Error::msg));
        let changes = self.options.drain(..).skip(OPTIONS.len());
        self.unreported.extend(changes.filter_map(|(name, value)| engine.set_option(name, &value).err()));
    }

    /// The known history if it leads to `position`, perhaps by the opponent's one move.
    pub fn game_for(&mut self, position: Position, is_new_game: bool) -> Game {
        let rules = self.rules();
        let follow = |mut game: Game| {
            let last = game.position();
            let reply = game.legal_moves().into_iter().find(|&mv| last.after(mv) == position);
            let follows = last == position || (!is_new_game && reply.is_some_and(|mv| game.play(mv).is_ok()));
            (follows && game.rules() == rules).then_some(game)
        };
        let own = follow(mem::take(&mut self.history));
        let Some(given) = self.given.take() else { return own.unwrap_or(Game::new(position, rules)) };
        let given = follow(given).unwrap_or(Game::new(position, rules));
        // A command has room for only some 35 plies, and the 40-move rule needs 80.
        let is_cut_short = |own: &Game| !given.played().is_empty() && own.positions().ends_with(given.positions());
        own.filter(|own| !is_new_game && is_cut_short(own)).unwrap_or(given)
    }
}
