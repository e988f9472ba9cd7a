//! One game, with all that is known about it.

use std::num::NonZeroUsize;

use super::stated;
use super::value::Value;
use crate::book::openings::{self, Opening};
use crate::notation::pdn::{self, GameResult, Item, MoveNumber, Movetext, Record, Replay};
use crate::rules::{Color, Game, Move, Position, Rules};

pub struct Review {
    pub record: Record,
    pub replay: Replay,
    pub main: Branch,
    /// Best play from the first position; `None` until the game is judged.
    pub best_play: Option<Line>,
    /// The index of the ply that lost the game, and of another that comes close.
    pub losing_ply: Option<usize>,
    pub rival_ply: Option<usize>,
    /// The index of the first ply that the book lacks, if the game starts in it.
    pub book_departure: Option<usize>,
    /// How many moves of the last position are to be ranked, and then those moves, best first.
    pub wanted_lines: Option<NonZeroUsize>,
    pub lines: Vec<Line>,
    /// Whether the variations are judged too.
    pub has_variations: bool,
}

/// The legal moves of the main line or of a variation.
pub struct Branch {
    /// The record's comments before them.
    pub notes: Vec<String>,
    pub plies: Vec<Ply>,
    /// The result that its last comments give it.
    pub stated: Option<GameResult>,
}

/// Displays as `12... 22-18?`.
#[derive(derive_more::Display)]
#[display("{number} {}{}", self.before().route(*mv), self.mark())]
pub struct Ply {
    pub number: MoveNumber,
    /// Before the move, from as far back as can bear on a draw.
    pub game: Game,
    pub mv: Move,
    pub notes: Vec<String>,
    /// One for each that the record has here, even if none of its moves is legal.
    pub variations: Vec<Branch>,
    /// The value after the move.
    pub value: Option<Value>,
    pub mistake: Option<Mistake>,
    pub star: Option<Star>,
    /// The stated result of a line that ends here, if the value says otherwise.
    pub disputed: Option<GameResult>,
}

pub struct Mistake {
    pub severity: Severity,
    pub better: Line,
    /// Best play after it.
    pub punishment: Line,
    /// Whether that wins pieces by giving some up, or by taking several at once.
    pub is_shot: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, derive_more::Display)]
#[display(rename_all = "lowercase")]
pub enum Severity {
    Mistake,
    Blunder,
}

/// What a move was the only one to do.
#[derive(Clone, Copy, PartialEq, Eq, derive_more::Display)]
#[display(rename_all = "lowercase")]
pub enum Star {
    Hold,
    Win,
}

#[derive(Clone)]
pub struct Line {
    pub start: Position,
    pub moves: Vec<Move>,
    pub value: Value,
}

impl Review {
    pub fn new(record: Record, wanted_lines: Option<NonZeroUsize>, has_variations: bool) -> Self {
        let (replay, main) = (record.replay(), record.tree().into());
        let (best_play, losing_ply, rival_ply, book_departure, lines) = Default::default();
        Self {
            record,
            replay,
            main,
            best_play,
            losing_ply,
            rival_ply,
            book_departure,
            wanted_lines,
            lines,
            has_variations,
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
        let counted = self.main.plies.last().map_or(self.replay.first_number, |ply| ply.number.next());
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
        if self.main.plies.is_empty() && self.replay.fault.is_some() { &[] } else { &self.replay.parts }
    }

    /// The main line, and then the variations that are judged.
    pub fn branches(&self) -> Vec<&Branch> {
        let (mut branches, mut done) = (vec![&self.main], 0);
        while let Some(&branch) = branches.get(done).filter(|_| self.has_variations) {
            branches.extend(branch.plies.iter().flat_map(|ply| &ply.variations));
            done += 1;
        }
        branches
    }
}

impl From<pdn::Branch> for Branch {
    fn from(pdn::Branch { steps, notes, is_whole }: pdn::Branch) -> Self {
        let stated = steps.last().filter(|_| is_whole).and_then(|last| stated::result(&last.notes));
        let ply = |pdn::Step { game, mv, number, notes, variations }| {
            let variations = variations.into_iter().map(Self::from).collect();
            Ply { number, game, mv, notes, variations, value: None, mistake: None, star: None, disputed: None }
        };
        Self { notes, plies: steps.into_iter().map(ply).collect(), stated }
    }
}

impl Ply {
    pub fn before(&self) -> Position {
        self.game.position()
    }

    pub fn after(&self) -> Position {
        self.before().after(self.mv)
    }

    pub fn side(&self) -> Color {
        self.before().turn()
    }

    /// `?`, `??` or nothing.
    pub fn mark(&self) -> &'static str {
        match self.mistake.as_ref().map(|mistake| mistake.severity) {
            Some(Severity::Blunder) => "??",
            Some(Severity::Mistake) => "?",
            None => "",
        }
    }

    /// Its variations that have been judged.
    pub fn judged_variations(&self) -> impl Iterator<Item = &Branch> {
        self.variations.iter().filter(|branch| branch.plies.first().is_some_and(|first| first.value.is_some()))
    }
}

impl Mistake {
    /// Whether both what was played and what was better have proven values.
    pub fn is_proven(&self) -> bool {
        self.better.value.is_proven() && self.punishment.value.is_proven()
    }
}

impl Line {
    pub fn end(&self) -> Position {
        self.moves.iter().fold(self.start, |position, &mv| position.after(mv))
    }

    /// The position after each move.
    pub fn positions(&self) -> impl Iterator<Item = Position> {
        self.start.steps(&self.moves).map(|(before, mv)| before.after(mv))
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
