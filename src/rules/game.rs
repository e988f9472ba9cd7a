//! A game: positions in sequence, and the endings that depend on history.

use std::fmt;

use anyhow::{Result, ensure};

use super::house::Rules;
use super::moves::{Move, MoveList};
use super::position::{Color, Position};
use super::route::Route;

/// Plies with no capture and no man moved that draw a game: 40 moves by each side.
pub const QUIET_PLY_LIMIT: usize = 80;

/// Why a game is over.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Ending {
    /// The side to move has no piece, or none that can move.
    NoMove,
    /// A king was captured under the house rule of that name.
    Regicide,
    /// The position has occurred three times.
    Repetition,
    /// Each side has made 40 moves with no capture and no man moved.
    FortyMoves,
}

/// How a game ended.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Outcome {
    /// `None` for a draw.
    pub winner: Option<Color>,
    /// The rule that ended it.
    pub ending: Ending,
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cause = match self.ending {
            Ending::NoMove => "the other side has no move",
            Ending::Regicide => "a king was captured",
            Ending::Repetition => "the same position has occurred three times",
            Ending::FortyMoves => "40 moves each with no capture and no man moved",
        };
        match (self.winner, self.ending) {
            (None, _) => write!(f, "Draw: {cause}"),
            (Some(winner), Ending::NoMove) => write!(f, "{winner} wins: {} has no move", !winner),
            (Some(winner), Ending::Regicide) => write!(f, "{winner} wins: {cause}"),
            (Some(winner), _) => write!(f, "{winner} wins with more pieces: {cause}"),
        }
    }
}

/// A starting position and the legal moves played from it.
///
/// Players must claim a draw, so a game accepts moves after one, and `outcome` describes only
/// the latest position.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Game {
    rules: Rules,
    /// One more than there are moves.
    positions: Vec<Position>,
    moves: Vec<Move>,
    quiet_plies_at_start: usize,
}

impl Game {
    /// A game with no moves yet.
    pub fn new(start: Position, rules: Rules) -> Self {
        Self { rules, positions: vec![start], moves: Vec::new(), quiet_plies_at_start: 0 }
    }

    /// This game, with so many plies before its start that count towards the 40-move rule.
    #[must_use]
    pub fn with_quiet_plies(self, plies: usize) -> Self {
        Self { quiet_plies_at_start: plies, ..self }
    }

    /// What [`with_quiet_plies`](Self::with_quiet_plies) has set: a FEN's half-move clock.
    pub fn quiet_plies_at_start(&self) -> usize {
        self.quiet_plies_at_start
    }

    /// The rules that it is played by.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// The position before the first move.
    pub fn start(&self) -> Position {
        self.positions[0]
    }

    /// The position after the last move.
    pub fn position(&self) -> Position {
        self.positions[self.moves.len()]
    }

    /// The start, then the position after each move.
    pub fn positions(&self) -> &[Position] {
        &self.positions
    }

    /// The moves played so far.
    pub fn played(&self) -> &[Move] {
        &self.moves
    }

    /// The moves that may be played now.
    pub fn legal_moves(&self) -> MoveList {
        if self.ended_by_regicide() { MoveList::new() } else { self.position().moves(self.rules) }
    }

    /// Every route of every legal move, in the order of their squares.
    pub(crate) fn routes(&self) -> Vec<Route> {
        let mut routes = Vec::from_iter(self.legal_moves().iter().flat_map(|&mv| self.position().routes(mv)));
        routes.sort_by(|a, b| a.squares().cmp(b.squares()));
        routes
    }

    /// Plays `mv` if it is legal.
    pub fn play(&mut self, mv: Move) -> Result<()> {
        ensure!(self.legal_moves().contains(&mv), "no legal move goes from {} to {}", mv.from(), mv.to());
        self.positions.push(self.position().after(mv));
        self.moves.push(mv);
        Ok(())
    }

    /// The game after a legal move, with only as much of its past as can bear on its end.
    pub(crate) fn after(&self, mv: Move) -> Self {
        let past = if self.position().is_reversible(mv) { self.repeatable_positions().len() - 1 } else { 0 };
        let (kept, quiet_plies) = (past.min(QUIET_PLY_LIMIT), self.quiet_plies());
        let first = self.moves.len() - kept;
        Self {
            rules: self.rules,
            positions: [&self.positions[first..], &[self.position().after(mv)]].concat(),
            moves: [&self.moves[first..], &[mv]].concat(),
            quiet_plies_at_start: quiet_plies - kept,
        }
    }

    /// Takes back the last move and returns it.
    pub fn undo(&mut self) -> Option<Move> {
        let mv = self.moves.pop()?;
        self.positions.pop();
        Some(mv)
    }

    /// Plies since the last capture or move of a man.
    pub fn quiet_plies(&self) -> usize {
        let played = self.repeatable_positions().len() - 1;
        if played == self.moves.len() { played.saturating_add(self.quiet_plies_at_start) } else { played }
    }

    /// The positions since the last capture or move of a man, the current one last. Only these can recur.
    pub fn repeatable_positions(&self) -> &[Position] {
        let last_change =
            self.positions.iter().zip(&self.moves).rposition(|(position, &mv)| !position.is_reversible(mv));
        &self.positions[last_change.map_or(0, |ply| ply + 1)..]
    }

    /// How the game stands, or `None` while it goes on.
    pub fn outcome(&self) -> Option<Outcome> {
        let position = self.position();
        let lost = |ending| Some(Outcome { winner: Some(!position.turn()), ending });
        let drawn = |ending| Some(Outcome { winner: self.rules.winner_of_draw(&position), ending });
        let repeatable = self.repeatable_positions();
        if self.ended_by_regicide() {
            lost(Ending::Regicide)
        } else if !position.has_move() {
            lost(Ending::NoMove)
        } else if repeatable.iter().filter(|&&earlier| earlier == position).count() >= 3 {
            drawn(Ending::Repetition)
        } else if self.quiet_plies() >= QUIET_PLY_LIMIT {
            drawn(Ending::FortyMoves)
        } else {
            None
        }
    }

    fn ended_by_regicide(&self) -> bool {
        let last = self.positions.iter().zip(&self.moves).next_back();
        last.is_some_and(|(position, &mv)| self.rules.is_regicide(position, mv))
    }
}

impl Default for Game {
    fn default() -> Self {
        Self::new(Position::START, Rules::STANDARD)
    }
}
