//! One game, with all that is known about it.

use std::num::NonZeroUsize;

use super::value::Value;
use crate::book::openings::{self, Opening};
use crate::notation::pdn::{Item, MoveNumber, Movetext, Record, Replay};
use crate::rules::{Color, Game, Move, Position, QUIET_PLY_LIMIT, Rules};

pub struct Review {
    pub record: Record,
    pub replay: Replay,
    /// The legal moves of the main line.
    pub plies: Vec<Ply>,
    /// Best play from the first position; `None` until the game is judged.
    pub best_play: Option<Line>,
    /// The index of the ply that lost the game.
    pub losing_ply: Option<usize>,
    /// The index of the first ply that the book lacks, if the game starts in it.
    pub book_departure: Option<usize>,
    /// How many moves of the last position are to be ranked, and then those moves, best first.
    pub wanted_lines: Option<NonZeroUsize>,
    pub lines: Vec<Line>,
}

/// Displays as `12... 22-18?`.
#[derive(derive_more::Display)]
#[display("{number} {}{}", before.route(*mv), self.mark())]
pub struct Ply {
    pub number: MoveNumber,
    pub before: Position,
    pub mv: Move,
    /// The value after the move.
    pub value: Option<Value>,
    pub mistake: Option<Mistake>,
}

pub struct Mistake {
    pub severity: Severity,
    pub better: Line,
}

#[derive(Clone, Copy, PartialEq, Eq, derive_more::Display)]
#[display(rename_all = "lowercase")]
pub enum Severity {
    Mistake,
    Blunder,
}

#[derive(Clone)]
pub struct Line {
    pub start: Position,
    pub moves: Vec<Move>,
    pub value: Value,
}

/// A position to search.
pub struct Question {
    pub game: Game,
    /// The moves to choose from.
    pub moves: Vec<Move>,
    /// How many of them get a line.
    pub lines: usize,
    /// Whether its lines are what the user asked for, as in a problem with no moves, and so get more time.
    pub is_problem: bool,
}

impl Review {
    pub fn new(record: Record, wanted_lines: Option<NonZeroUsize>) -> Self {
        let replay = record.replay();
        let mut written = record.moves();
        let mut plies: Vec<Ply> = Vec::new();
        for part in &replay.parts {
            for (index, ((&before, &mv), written)) in
                part.positions().iter().zip(part.played()).zip(&mut written).enumerate()
            {
                let counted = plies.last().map_or(replay.first_number, |ply| ply.number.next());
                let number = written.number.filter(|_| index == 0).unwrap_or(counted);
                plies.push(Ply { number, before, mv, value: None, mistake: None });
            }
        }
        drop(written);
        Self {
            record,
            replay,
            plies,
            best_play: None,
            losing_ply: None,
            book_departure: None,
            wanted_lines,
            lines: Vec::new(),
        }
    }

    pub fn start(&self) -> Option<Position> {
        self.replay.parts.first().map(Game::start)
    }

    pub fn opening(&self) -> Option<&'static Opening> {
        self.replay.parts.first().and_then(openings::of_game)
    }

    /// The number of the move that would come next.
    pub fn next_number(&self) -> MoveNumber {
        let counted = self.plies.last().map_or(self.replay.first_number, |ply| ply.number.next());
        let is_whites = self.replay.parts.last().is_some_and(|part| part.position().turn() == Color::White);
        MoveNumber { is_reply: is_whites, ..counted }
    }

    /// Best play, if the game starts from a position that was set up.
    pub fn solution(&self) -> Option<&Line> {
        self.best_play.as_ref().filter(|line| line.start != Position::START)
    }

    /// The position that was set up, if the solver applies: it knows no house rules and no half-move clock.
    pub fn problem(&self) -> Option<Position> {
        let game = self.judged_parts().first()?;
        let applies = game.rules() == Rules::STANDARD && game.quiet_plies_at_start() == 0;
        Some(game.start()).filter(|start| applies && *start != Position::START && start.has_move())
    }

    /// The parts of the game that there is something to say about.
    pub fn judged_parts(&self) -> &[Game] {
        if self.plies.is_empty() && self.replay.fault.is_some() { &[] } else { &self.replay.parts }
    }

    /// Each position where another move could have been played, and the last one unless the game is over.
    ///
    /// The move that was played needs no search: the positions after it give its value.
    pub fn questions(&self) -> impl Iterator<Item = Question> {
        let positions =
            self.judged_parts().iter().flat_map(|part| (0..=part.played().len()).map(move |ply| (part, ply)));
        positions.filter_map(|(part, ply)| {
            let moves = other_moves(part, ply);
            let is_last =
                ply == part.played().len() && self.replay.parts.last().is_some_and(|last| std::ptr::eq(last, part));
            let wanted = self.wanted_lines.filter(|_| is_last);
            let lines = wanted.map_or(1, NonZeroUsize::get).min(moves.len());
            let is_problem = self.plies.is_empty() || wanted.is_some();
            (lines > 0).then(|| Question { game: recent_history(part, ply), moves, lines, is_problem })
        })
    }
}

/// The moves that were not played after `ply` plies.
pub fn other_moves(game: &Game, ply: usize) -> Vec<Move> {
    match game.played().get(ply) {
        Some(played) => game.positions()[ply].moves(game.rules()).into_iter().filter(|mv| mv != played).collect(),
        None if game.outcome().is_some() => Vec::new(),
        None => game.legal_moves().to_vec(),
    }
}

/// The game after `ply` plies, with only as much history as can bear on a draw.
fn recent_history(game: &Game, ply: usize) -> Game {
    let is_quiet = |&earlier: &usize| game.positions()[earlier].is_reversible(game.played()[earlier]);
    let first = (0..ply).rev().take(QUIET_PLY_LIMIT).take_while(is_quiet).last().unwrap_or(ply);
    let earlier = if first == 0 { game.quiet_plies_at_start() } else { 0 };
    let mut recent = Game::new(game.positions()[first], game.rules()).with_quiet_plies(earlier);
    for &mv in &game.played()[first..ply] {
        recent.play(mv).expect("the move was legal when the game was replayed");
    }
    recent
}

impl Ply {
    pub fn side(&self) -> Color {
        self.before.turn()
    }

    /// `?`, `??` or nothing.
    pub fn mark(&self) -> &'static str {
        match self.mistake.as_ref().map(|mistake| mistake.severity) {
            Some(Severity::Blunder) => "??",
            Some(Severity::Mistake) => "?",
            None => "",
        }
    }
}

impl Line {
    pub fn end(&self) -> Position {
        self.moves.iter().fold(self.start, |position, &mv| position.after(mv))
    }

    pub fn verdict(&self) -> String {
        self.value.in_words(&self.start)
    }

    /// The moves on one line.
    pub fn to_text(&self, first: MoveNumber) -> String {
        Movetext(&self.to_items(first)).to_string().replace('\n', " ")
    }

    pub fn to_items(&self, first: MoveNumber) -> Vec<Item> {
        Item::line(self.start, &self.moves, first)
    }
}
