//! A record as a tree: the legal moves of its main line and of its variations.

use std::mem;

use super::record::{Item, MoveNumber, Record};
use super::replay::Referee;
use super::writer::Movetext;
use crate::rules::{Game, Move, Rules};

/// A line, as far as it is legal. Any rest is its last note.
#[derive(Default)]
pub struct Branch {
    pub steps: Vec<Step>,
    /// The comments before its first move.
    pub notes: Vec<String>,
    /// Whether all of its moves are legal, so that its last notes speak of where it ends.
    pub is_whole: bool,
}

pub struct Step {
    /// The game before the move, from as far back as can bear on a draw.
    pub game: Game,
    pub mv: Move,
    pub number: MoveNumber,
    /// The comments that follow it.
    pub notes: Vec<String>,
    /// One for each that follows it, after any that stand before its line's first move.
    pub variations: Vec<Branch>,
}

impl Record {
    /// Empty if the tags are at fault. [`Record::replay`] names the faults.
    pub(crate) fn tree(&self) -> Branch {
        let referee = Referee::new(self);
        let Ok(start) = referee.start(Rules::STANDARD) else { return Branch::default() };
        let number = referee.first_number(&start);
        grow(&referee, &self.items, start, number)
    }
}

impl Branch {
    fn note(&mut self, text: String) {
        self.steps.last_mut().map_or(&mut self.notes, |step| &mut step.notes).push(text);
    }
}

fn grow(referee: &Referee, items: &[Item], mut game: Game, mut number: MoveNumber) -> Branch {
    let (mut branch, mut early, mut is_start) = (Branch::default(), Vec::new(), true);
    for (index, item) in items.iter().enumerate() {
        let cut_short = |mut branch: Branch| {
            branch.note(Movetext(&items[index..]).to_string());
            branch
        };
        match item {
            Item::Move(written) => {
                let Ok(mv) = referee.resolve(&written.text, &game) else { return cut_short(branch) };
                number = written.number.filter(|_| is_start).unwrap_or(number);
                let next = game.after(mv);
                let (game, variations) = (mem::replace(&mut game, next), mem::take(&mut early));
                branch.steps.push(Step { game, mv, number, notes: Vec::new(), variations });
                (number, is_start) = (number.next(), false);
            }
            Item::Variation(line) => {
                let replaced = branch.steps.last().filter(|_| !is_start && !referee.continues(line, &game));
                let (start, number) = replaced.map_or((&game, number), |step| (&step.game, step.number));
                let variation = grow(referee, line, start.clone(), number);
                branch.steps.last_mut().map_or(&mut early, |step| &mut step.variations).push(variation);
            }
            Item::Setup { text, .. } => {
                let Ok(next) = referee.set_up(text, &game) else { return cut_short(branch) };
                (game, is_start) = (next, true);
            }
            Item::Comment(text) => branch.note(text.clone()),
            Item::Error(_) => return cut_short(branch),
            Item::Glyph(_) | Item::Warning(_) => {}
        }
    }
    Branch { is_whole: !is_start, ..branch }
}
