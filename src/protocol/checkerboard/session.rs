//! What the library keeps between calls.

use std::collections::VecDeque;
use std::mem;

use anyhow::{Context, Error, Result};

use super::status;
use crate::engine::{Engine, OptionId, Options, Score};
use crate::rules::{Game, Position, Rules};

#[derive(Default)]
pub struct Session {
    /// Away during a search.
    engine: Option<Engine>,
    /// While the engine is away: its options as it left, and the changes asked for since.
    options: Options,
    deferred: Vec<(OptionId, String)>,
    /// The game up to our last move.
    pub history: Game,
    /// From a `set gamehist` since then.
    pub given: Option<Game>,
    /// The `EndgamePieces` to go back to, while `enable_wld` is off.
    pub suspended_endgame_pieces: Option<String>,
    /// After how many quiet plies the host calls a draw, if it has given a sign.
    pub draw_plies: Option<usize>,
    /// Failures whose reply nobody reads, each after the setting that it is about.
    unreported: VecDeque<(String, String)>,
}

impl Session {
    pub fn new() -> Self {
        Self { engine: Some(Engine::new()), ..Self::default() }
    }

    pub fn evaluate(&self, position: &Position) -> Result<Score> {
        Ok(self.engine.as_ref().context("the engine is searching")?.evaluate(position))
    }

    pub fn option(&self, id: OptionId) -> String {
        match self.deferred.iter().rfind(|change| change.0 == id) {
            Some((_, value)) => value.clone(),
            None => (id.row().text)(self.engine.as_ref().map_or(&self.options, Engine::options)),
        }
    }

    /// Sets an option, or during a search notes it for afterwards. The result is the reply.
    pub fn set_option(&mut self, id: OptionId, value: &str) -> Result<String> {
        let name = id.row().name;
        let Some(engine) = &mut self.engine else {
            self.deferred.push((id, value.to_owned()));
            return Ok(format!("{name} will be set to {value} after this search"));
        };
        let old = (id.row().text)(engine.options());
        let result = engine.set_option(id, value);
        // A slip in a dialog should not cost the book that was in use.
        if result.is_err() && id == OptionId::BookFile {
            engine.set_option(id, &old).ok();
        }
        Ok(result.map(|()| format!("{name} set to {value}"))?)
    }

    /// Keeps the failure of a setting for the status line. A later try at it takes the place of an earlier one.
    pub fn note(&mut self, setting: &str, failure: Option<&Error>) {
        self.unreported.retain(|(earlier, _)| earlier != setting);
        self.unreported.extend(failure.map(|error| (setting.to_owned(), status::error(error))));
    }

    /// The status line shows one after each move.
    pub fn next_failure(&mut self) -> Option<String> {
        self.unreported.pop_front().map(|(_, text)| text)
    }

    pub fn load_databases(&mut self) {
        if let Some(Err(error)) = self.engine.as_ref().map(Engine::load_databases) {
            self.note("EndgamePath", Some(&error.into()));
        }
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
        self.options = engine.options().clone();
        engine
    }

    pub fn return_engine(&mut self, engine: Engine) {
        for warning in self.engine.insert(engine).take_warnings() {
            self.note(&warning.clone(), Some(&Error::msg(warning)));
        }
        for (id, value) in mem::take(&mut self.deferred) {
            let failure = self.set_option(id, &value).err();
            self.note(id.row().name, failure.as_ref());
        }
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
