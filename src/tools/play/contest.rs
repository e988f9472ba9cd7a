//! A game between the player and the engine, and its form in PDN.

use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Error, Result, bail, ensure};

use super::view::alternatives;
use crate::notation::Excerpt;
use crate::notation::pdn::{GameResult, Record};
use crate::rules::{Color, Game, Route, Square};

pub const MAX_SEED: u32 = i32::MAX as u32;

const ENGINE_NAME: &str = "Crownhead";
const RESIGNATION: &str = "resignation";

/// A value of the engine's `Level` option.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Level(u8);

impl Level {
    pub const FULL: Self = Self(10);
    const DEFAULT: Self = Self(3);
}

impl FromStr for Level {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let level = text.parse().ok().filter(|level| (1..=Self::FULL.0).contains(level));
        level.map(Self).with_context(|| format!("a level is a number from 1 to {}, not {}", Self::FULL, Excerpt(text)))
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Contest {
    pub game: Game,
    pub player: Color,
    pub level: Level,
    pub seed: u32,
    pub has_resigned: bool,
}

impl Contest {
    /// The player has the side to move.
    pub fn new(game: Game) -> Self {
        let (player, seed) = (game.position().turn(), fastrand::u32(..=MAX_SEED));
        Self { game, player, level: Level::DEFAULT, seed, has_resigned: false }
    }

    /// The same start, rules and level. The seed moves on, so that the engine varies its play.
    pub fn rematch(&self, player: Color) -> Self {
        let game = Game::new(self.game.start(), self.game.rules());
        Self { game, player, level: self.level, seed: (self.seed + 1) % MAX_SEED, has_resigned: false }
    }

    /// Changing sides withdraws a resignation.
    pub fn take_side(&mut self, side: Color) {
        self.has_resigned &= side == self.player;
        self.player = side;
    }

    /// Who won and why, once the game is over.
    pub fn verdict(&self) -> Option<String> {
        if self.has_resigned {
            return Some(format!("{} wins: {} resigned", !self.player, self.player));
        }
        self.game.outcome().map(|outcome| outcome.to_string())
    }

    pub fn is_over(&self) -> bool {
        self.has_resigned || self.game.outcome().is_some()
    }

    /// Whether the game waits for a move by `side`.
    pub fn awaits(&self, side: Color) -> bool {
        !self.is_over() && self.game.position().turn() == side
    }

    pub fn ensure_not_over(&self) -> Result<()> {
        ensure!(!self.is_over(), "the game is over; you can undo, or start a new one");
        Ok(())
    }

    pub fn ensure_players_turn(&self) -> Result<()> {
        self.ensure_not_over()?;
        ensure!(self.awaits(self.player), "it is {}'s move", !self.player);
        Ok(())
    }

    /// The result for the player, or else what is expected of whom.
    pub fn status(&self) -> String {
        let (position, rules) = (self.game.position(), self.game.rules());
        match self.verdict() {
            Some(verdict) => format!("{verdict}."),
            None if !self.awaits(self.player) => format!("{ENGINE_NAME} is thinking."),
            None if rules.forced_capture && position.has_capture() => "Your move: you must capture.".to_owned(),
            None => "Your move.".to_owned(),
        }
    }

    /// Who plays `side`.
    pub fn name(&self, side: Color) -> String {
        if side == self.player { "You".to_owned() } else { format!("Level {}", self.level) }
    }

    /// The house rules in force, if any.
    pub fn house_rules(&self) -> Option<String> {
        let rules = self.game.rules();
        let all = [
            (!rules.forced_capture, "captures are optional"),
            (rules.regicide, "taking a king wins"),
            (rules.count_wins, "more pieces win a draw"),
        ];
        let in_force: Vec<&str> = all.into_iter().filter_map(|(is_on, text)| is_on.then_some(text)).collect();
        (!in_force.is_empty()).then(|| format!("House rules: {}.", in_force.join(", ")))
    }

    /// Every route of every legal move, in the order of their squares.
    pub fn routes(&self) -> Vec<Route> {
        let position = self.game.position();
        let mut routes: Vec<Route> = self.game.legal_moves().iter().flat_map(|&mv| position.routes(mv)).collect();
        routes.sort_by(|a, b| a.squares().cmp(b.squares()));
        routes
    }

    /// The routes of the player's piece on `square`, or why it has none.
    pub fn routes_from(&self, square: Square) -> Result<Vec<Route>> {
        self.ensure_players_turn()?;
        let position = self.game.position();
        let (own, others): (Vec<_>, Vec<_>) = self.routes().into_iter().partition(|route| route.squares()[0] == square);
        match position.piece_at(square) {
            _ if !own.is_empty() => Ok(own),
            None => bail!("there is no piece on {square}"),
            Some(piece) if piece.color != self.player => {
                bail!("that piece is {}'s; you play {}", piece.color, self.player)
            }
            _ if self.game.rules().forced_capture && position.has_capture() => {
                bail!("you must capture: {}", alternatives(others))
            }
            _ => bail!("the piece on {square} is blocked"),
        }
    }

    /// The place in the game of the player's latest move.
    pub fn last_own_move(&self) -> Option<usize> {
        let before_each_move = &self.game.positions()[..self.game.played().len()];
        before_each_move.iter().rposition(|position| position.turn() == self.player)
    }

    /// Takes back a resignation, or else the player's latest move with any reply, and says which.
    pub fn undo(&mut self) -> Result<String> {
        if std::mem::take(&mut self.has_resigned) {
            return Ok("Took back your resignation.".to_owned());
        }
        let place = self.last_own_move().context("you have no move to take back")?;
        let route = self.game.positions()[place].route(self.game.played()[place]);
        while self.game.played().len() > place {
            self.game.undo();
        }
        Ok(format!("Took back {route}."))
    }

    pub fn to_pdn(&self) -> String {
        let name = |side| if side == self.player { "Player" } else { ENGINE_NAME };
        let mut record = Record::from_game(&self.game)
            .with_tag("Event", "Casual game")
            .with_tag("Black", name(Color::Black))
            .with_tag("White", name(Color::White))
            .with_tag("Level", self.level)
            .with_tag("Seed", self.seed);
        if self.has_resigned {
            record = record.with_tag("Termination", RESIGNATION).with_tag("Result", GameResult::Win(!self.player));
        }
        record.to_string()
    }

    /// In a game that the engine did not play, the player gets the side to move.
    pub fn from_record(record: &Record) -> Result<Self> {
        let mut contest = Self::new(record.replay().into_game()?);
        let says = |tag: &str, value: &str| record.tag(tag).is_some_and(|found| found.eq_ignore_ascii_case(value));
        contest.player = match (says("Black", ENGINE_NAME), says("White", ENGINE_NAME)) {
            (true, false) => Color::White,
            (false, true) => Color::Black,
            _ => return Ok(contest),
        };
        if let Some(level) = record.tag("Level") {
            contest.level = level.parse().context("bad Level tag")?;
        }
        if let Some(text) = record.tag("Seed") {
            let seed = text.parse().ok().filter(|&seed| seed <= MAX_SEED);
            contest.seed =
                seed.with_context(|| format!("the Seed tag must be from 0 to {MAX_SEED}, not {}", Excerpt(text)))?;
        }
        contest.has_resigned = says("Termination", RESIGNATION) && record.result() == GameResult::Win(!contest.player);
        Ok(contest)
    }
}
