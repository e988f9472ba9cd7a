//! A game between the player and the engine, or a study in which the player moves for both sides.

use std::str::FromStr;

use anyhow::{Context, Error, Result, bail, ensure};

use super::strength::{Level, Strength};
use super::view::alternatives;
use crate::book::openings;
use crate::notation::Excerpt;
use crate::notation::pdn::play_moves;
use crate::rules::{Color, Game, Move, Route, Square};

pub const MAX_SEED: u32 = i32::MAX as u32;
pub const ENGINE_NAME: &str = "Crownhead";

/// Whom the player moves for.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Side {
    One(Color),
    Both,
}

impl FromStr for Side {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.to_ascii_lowercase().as_str() {
            "black" | "b" => Ok(Self::One(Color::Black)),
            "white" | "w" => Ok(Self::One(Color::White)),
            "both" => Ok(Self::Both),
            _ => bail!("a side is black or white, or both, not {}", Excerpt(text)),
        }
    }
}

/// An end that the player chose.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Concession {
    Resignation,
    AgreedDraw,
}

#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Contest {
    pub game: Game,
    /// The moves that were taken back, the next one last.
    undone: Vec<Move>,
    pub side: Side,
    pub strength: Strength,
    pub seed: u32,
    pub concession: Option<Concession>,
}

impl Contest {
    /// The player has the side to move.
    pub fn new(game: Game) -> Self {
        let (side, seed) = (Side::One(game.position().turn()), fastrand::u32(..=MAX_SEED));
        Self { game, undone: Vec::new(), side, strength: Strength::new(Level::DEFAULT), seed, concession: None }
    }

    /// The same start, rules and strength. The seed moves on, so that the engine varies its play.
    pub fn rematch(&self, side: Side) -> Self {
        let mut game = self.game.clone();
        while game.undo().is_some() {}
        let seed = (self.seed + 1) % MAX_SEED;
        let mut next = Self { side: self.side, strength: self.strength, seed, ..Self::new(game) };
        next.take_side(side);
        next
    }

    /// Changing sides withdraws a concession. A study does not inherit a weak opponent's search.
    pub fn take_side(&mut self, side: Side) {
        self.concession.take_if(|_| side != self.side);
        if self.is_study() != (side == Side::Both) {
            self.strength = Strength::new(self.strength.level);
        }
        self.side = side;
    }

    pub fn is_study(&self) -> bool {
        self.side == Side::Both
    }

    /// The colour that the player moves next.
    pub fn player(&self) -> Color {
        if let Side::One(color) = self.side { color } else { self.game.position().turn() }
    }

    /// Who won and why, once the game is over.
    pub fn verdict(&self) -> Option<String> {
        match self.concession {
            Some(Concession::Resignation) => Some(format!("{} wins: {} resigned", !self.player(), self.player())),
            Some(Concession::AgreedDraw) => Some("Draw by agreement".to_owned()),
            None => self.game.outcome().map(|outcome| outcome.to_string()),
        }
    }

    pub fn is_over(&self) -> bool {
        self.concession.is_some() || self.game.outcome().is_some()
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
        ensure!(self.awaits(self.player()), "it is {}'s move", !self.player());
        Ok(())
    }

    /// The result for the player, or else what is expected of whom.
    pub fn status(&self) -> String {
        let duty = if self.must_capture() { ": you must capture" } else { "" };
        match self.verdict() {
            Some(verdict) => format!("{verdict}."),
            None if self.is_study() => format!("{} to move{duty}.", self.player()),
            None if self.awaits(self.player()) => format!("Your move{duty}."),
            None => format!("{ENGINE_NAME} is thinking."),
        }
    }

    fn must_capture(&self) -> bool {
        self.game.rules().forced_capture && self.game.position().has_capture()
    }

    /// Who plays `side`.
    pub fn name(&self, side: Color) -> String {
        match self.strength.algorithm() {
            _ if self.is_study() || side == self.player() => "You".to_owned(),
            Some(algorithm) => algorithm.to_string(),
            None => format!("Level {}", self.strength.level),
        }
    }

    /// A sentence each on the engine's settings and the house rules, where they are not the usual ones.
    pub fn conditions(&self) -> impl Iterator<Item = String> {
        self.strength.details().into_iter().chain(self.house_rules())
    }

    fn house_rules(&self) -> Option<String> {
        let rules = self.game.rules();
        let all = [
            (!rules.forced_capture, "captures are optional"),
            (rules.regicide, "taking a king wins"),
            (rules.count_wins, "more pieces win a draw"),
        ];
        let in_force: Vec<&str> = all.into_iter().filter_map(|(is_on, text)| is_on.then_some(text)).collect();
        (!in_force.is_empty()).then(|| format!("House rules: {}.", in_force.join(", ")))
    }

    /// The routes of the player's piece on `square`, or why it has none.
    pub fn routes_from(&self, square: Square) -> Result<Vec<Route>> {
        self.ensure_players_turn()?;
        let position = self.game.position();
        let (own, others): (Vec<_>, Vec<_>) =
            self.game.routes().into_iter().partition(|route| route.squares()[0] == square);
        match position.piece_at(square) {
            _ if !own.is_empty() => Ok(own),
            None => bail!("there is no piece on {square}"),
            Some(piece) if piece.color != self.player() => {
                let duty = if self.is_study() { "the move is with" } else { "you play" };
                bail!("that piece is {}'s; {duty} {}", piece.color, self.player())
            }
            _ if self.must_capture() => {
                bail!("you must capture: {}", alternatives(others))
            }
            _ => bail!("the piece on {square} is blocked"),
        }
    }

    /// The place in the game of the player's latest move.
    pub fn last_own_move(&self) -> Option<usize> {
        let before_each_move = &self.game.positions()[..self.game.played().len()];
        before_each_move.iter().rposition(|position| self.is_study() || position.turn() == self.player())
    }

    /// Plays a legal move, and says which. Any but the move that was taken back ends the chance to redo.
    pub fn play(&mut self, mv: Move) -> Result<String> {
        let before = self.game.position();
        self.game.play(mv)?;
        if self.undone.pop() != Some(mv) {
            self.undone.clear();
        }
        let is_crowned = !before.kings().contains(mv.from()) && before.after(mv).kings().contains(mv.to());
        let crowning = if is_crowned { " and gets a king" } else { "" };
        let opening = openings::of_game(&self.game).filter(|opening| opening.game.position() == self.game.position());
        let name =
            opening.and_then(|opening| opening.name).map(|name| format!(" Opening: {name}.")).unwrap_or_default();
        Ok(format!("{} plays {}{crowning}.{name}", before.turn(), before.route(mv)))
    }

    /// Plays all of the moves in `text` or none, and says the last.
    pub fn play_line(&mut self, text: &str) -> Result<String> {
        self.ensure_players_turn()?;
        let mut game = self.game.clone();
        play_moves(&mut game, text)?;
        let moves = &game.played()[self.game.played().len()..];
        ensure!(moves.len() <= 1 || self.is_study(), "give one move at a time, unless you play both sides");
        let (&last, earlier) = moves.split_last().with_context(|| format!("{} has no move", Excerpt(text)))?;
        earlier.iter().try_for_each(|&mv| self.play(mv).map(drop))?;
        self.play(last)
    }

    /// Takes back a concession, or else the player's latest move with any reply, and says which.
    pub fn undo(&mut self) -> Result<String> {
        match self.concession.take() {
            Some(Concession::Resignation) => return Ok("Took back your resignation.".to_owned()),
            Some(Concession::AgreedDraw) => return Ok("Took back your offer of a draw.".to_owned()),
            None => {}
        }
        let place = self.last_own_move().context("you have no move to take back")?;
        let route = self.game.positions()[place].route(self.game.played()[place]);
        while self.game.played().len() > place {
            self.undone.extend(self.game.undo());
        }
        Ok(format!("Took back {route}."))
    }

    /// Plays again what the last `undo` took back, and says which.
    pub fn redo(&mut self) -> Result<String> {
        let &mv = self.undone.last().filter(|_| self.concession.is_none()).context("there is no move to redo")?;
        let text = self.play(mv)?;
        match self.undone.last() {
            Some(&reply) if self.awaits(!self.player()) => Ok(format!("{text} {}", self.play(reply)?)),
            _ => Ok(text),
        }
    }
}
