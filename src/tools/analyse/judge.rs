//! From search results to mistakes.
//!
//! A game is judged from its end: a position is worth the better of the move played and the best other
//! move, and the move played is worth the next position. So what comes to light late counts against
//! the move that allowed it, however short the search.

use super::review::{Line, Mistake, Review, Severity, other_moves};
use super::value::{DECISIVE, LEVEL, Value};
use crate::notation::pdn::GameResult;
use crate::rules::{Color, Game, Move, Position};

/// The prospects that a mistake and a blunder give away: from a level position, 0.38 and 0.82 of a man.
const MISTAKE: f64 = 0.25;
const BLUNDER: f64 = 0.5;
/// A better line is cut to this many plies.
const BETTER_LINE_PLIES: usize = 12;

/// One move beside the best that could have been played instead.
struct Choice {
    side: Color,
    /// The value of the position after the move.
    played: Value,
    /// Only if it is better than the move.
    better: Option<Line>,
}

impl Choice {
    fn value_before(&self) -> Value {
        self.better.as_ref().map_or(self.played.one_ply_earlier(), |line| line.value)
    }

    fn loss(&self) -> f64 {
        self.value_before().prospects(self.side) - self.played.prospects(self.side)
    }
}

/// Fills in `review` from the answers to its questions.
pub fn judge(review: &mut Review, mut answers: Vec<Line>) {
    let (mut choices, mut best_play) = (Vec::new(), None);
    for part in review.judged_parts().iter().rev() {
        best_play = Some(back_up(part, &mut answers, &mut choices));
    }
    choices.reverse();
    review.best_play = best_play;
    review.losing_ply = losing_ply(review, &choices);

    for (index, (ply, choice)) in review.plies.iter_mut().zip(choices).enumerate() {
        let severity = match choice.loss() {
            BLUNDER.. => Some(Severity::Blunder),
            MISTAKE.. => Some(Severity::Mistake),
            _ => (review.losing_ply == Some(index)).then_some(Severity::Mistake),
        };
        ply.value = Some(choice.played);
        ply.mistake = severity.zip(choice.better).map(|(severity, mut better)| {
            better.moves.truncate(BETTER_LINE_PLIES);
            Mistake { severity, better }
        });
    }
}

/// Takes the answers for `game` from the end of the list, adds its choices last first, and returns best play.
fn back_up(game: &Game, answers: &mut Vec<Line>, choices: &mut Vec<Choice>) -> Line {
    let mut answer_at = |ply| if other_moves(game, ply).is_empty() { None } else { answers.pop() };
    let plies = game.played().len();
    let ended = || line(game.position(), &[], game.outcome().map_or(Value::Lead(0), Value::from));
    // Best play follows the game as far as `leaves_at`, and then `tail`.
    let (mut leaves_at, mut tail) = (plies, answer_at(plies).unwrap_or_else(ended));
    let mut value = tail.value;
    for ply in (0..plies).rev() {
        let side = game.positions()[ply].turn();
        let better = answer_at(ply).filter(|other| other.value.rank(side) > value.one_ply_earlier().rank(side));
        if let Some(better) = &better {
            (leaves_at, tail) = (ply, better.clone());
        }
        let choice = Choice { side, played: value, better };
        value = choice.value_before();
        choices.push(choice);
    }
    line(game.start(), &[&game.played()[..leaves_at], &tail.moves].concat(), value)
}

fn line(start: Position, moves: &[Move], value: Value) -> Line {
    Line { start, moves: moves.to_vec(), value }
}

/// The costliest move in the loser's last slide from a level position to a lost one.
fn losing_ply(review: &Review, choices: &[Choice]) -> Option<usize> {
    let end = choices.last()?.played;
    let (loser, margin) = match review.record.result() {
        // A player who resigns has seen that a smaller lead is enough.
        GameResult::Win(winner) if review.replay.fault.is_none() => (!winner, LEVEL),
        GameResult::Draw | GameResult::BothLost => return None,
        _ => (if end.rank(Color::Black) < 0 { Color::Black } else { Color::White }, DECISIVE),
    };
    if end.rank(loser) > -margin {
        return None;
    }
    let last_above = |bound: i32| choices.iter().rposition(|choice| choice.value_before().rank(loser) > bound);
    let slide = last_above(-LEVEL).unwrap_or(0)..=last_above(-DECISIVE)?;
    let errors = slide.filter(|&ply| choices[ply].side == loser && choices[ply].better.is_some());
    errors.max_by(|&first, &second| choices[first].loss().total_cmp(&choices[second].loss()))
}
