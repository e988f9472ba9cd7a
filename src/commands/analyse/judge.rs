//! From search results to mistakes.
//!
//! A game is judged from its end: a position is worth the better of the move played and the best other
//! move, and the move played is worth the next position. So what comes to light late counts against
//! the move that allowed it, however short the search.

use super::review::{Line, Mistake, Review, Severity, other_moves};
use super::value::{BEHIND, LOST, Value};
use crate::endgame::{self, Databases};
use crate::notation::pdn::GameResult;
use crate::rules::{Color, Game, Move, Position, Rules};

/// The expected points that a mistake and a blunder give away. To turn a sure draw into a sure loss gives 0.5.
const MISTAKE: f64 = 0.3;
const BLUNDER: f64 = 0.4;
/// A better line is cut to this many plies.
const BETTER_LINE_PLIES: usize = 12;

/// One move beside the best that could have been played instead.
struct Choice {
    position: Position,
    /// The value of `position`.
    value: Value,
    /// The value of the position after the move.
    played: Value,
    /// Only if it is better than the move.
    better: Option<Line>,
}

impl Choice {
    fn loss(&self) -> f64 {
        let points = |value: Value| value.points(self.position.turn(), &self.position);
        points(self.value) - points(self.played)
    }
}

/// Fills in `review` from the answers to its questions, which have at least one line each, and the solver's line.
pub fn judge(review: &mut Review, mut answers: Vec<Vec<Line>>, proved: Option<Line>, databases: &Databases) {
    let rules = review.replay.parts.first().map(Game::rules);
    let is_drawn = |at: &Position| rules == Some(Rules::STANDARD) && databases.probe(at) == Some(endgame::Value::Draw);
    for lines in &mut answers {
        for line in lines.iter_mut().filter(|line| is_drawn(&line.start.after(line.moves[0]))) {
            line.value = Value::Draw;
        }
        lines.sort_by_key(|line| -line.value.rank(line.start.turn()));
    }
    if let Some(wanted) = review.wanted_lines
        && review.judged_parts().last().is_some_and(|part| part.outcome().is_none())
    {
        review.lines = answers.last().into_iter().flatten().take(wanted.get()).cloned().collect();
    }

    let (mut choices, mut best_play) = (Vec::new(), None);
    for part in review.judged_parts().iter().rev() {
        best_play = Some(back_up(part, &mut answers, &mut choices, &is_drawn));
    }
    choices.reverse();
    // Only the search tells how long a win takes.
    let knows_length = best_play.as_ref().is_some_and(|line| matches!(line.value, Value::Win(_, Some(_))));
    review.best_play = proved.filter(|_| !knows_length).or(best_play);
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
fn back_up(
    game: &Game,
    answers: &mut Vec<Vec<Line>>,
    choices: &mut Vec<Choice>,
    is_drawn: &dyn Fn(&Position) -> bool,
) -> Line {
    let mut answer_at = |ply| if other_moves(game, ply).is_empty() { None } else { answers.pop()?.into_iter().next() };
    // One move that draws does not prove the position drawn, unless all the others lose.
    let settled = |ply: usize, best: Value, is_rest_lost: bool| match best {
        _ if is_drawn(&game.positions()[ply]) => Value::Draw,
        Value::Draw if !is_rest_lost => Value::Lead(0),
        best => best,
    };
    let plies = game.played().len();
    let ended = || line(game.position(), &[], game.outcome().map_or(Value::Lead(0), Value::from));
    // Best play follows the game as far as `leaves_at`, and then `tail`.
    let (mut leaves_at, mut tail) = (plies, answer_at(plies).unwrap_or_else(ended));
    let mut value = settled(plies, tail.value, tail.moves.is_empty() || game.legal_moves().len() == 1);
    for ply in (0..plies).rev() {
        let (position, played, other) = (game.positions()[ply], value, answer_at(ply));
        let is_rest_lost = other.as_ref().is_none_or(|other| matches!(other.value, Value::Win(..)));
        let rank = |value: Value| value.rank(position.turn());
        let better = other.filter(|other| rank(other.value) > rank(played.one_ply_earlier()));
        if let Some(better) = &better {
            (leaves_at, tail) = (ply, better.clone());
        }
        value = settled(ply, better.as_ref().map_or(played.one_ply_earlier(), |line| line.value), is_rest_lost);
        choices.push(Choice { position, value, played, better });
    }
    line(game.start(), &[&game.played()[..leaves_at], &tail.moves].concat(), value)
}

fn line(start: Position, moves: &[Move], value: Value) -> Line {
    Line { start, moves: moves.to_vec(), value }
}

/// The costliest move in the loser's last slide from a level position to a lost one.
fn losing_ply(review: &Review, choices: &[Choice]) -> Option<usize> {
    let Choice { played: end, position, .. } = choices.last()?;
    let (loser, margin) = match review.record.result() {
        // A player who resigns has seen that a smaller lead is enough.
        GameResult::Win(winner) if review.replay.fault.is_none() => (!winner, BEHIND),
        GameResult::Draw | GameResult::BothLost => return None,
        _ => (if end.rank(Color::Black) < 0 { Color::Black } else { Color::White }, LOST),
    };
    if end.points(loser, position) > margin {
        return None;
    }
    let last_above = |bound| choices.iter().rposition(|choice| choice.value.points(loser, &choice.position) > bound);
    let slide = last_above(BEHIND).unwrap_or(0)..=last_above(LOST)?;
    let errors = slide.filter(|&ply| choices[ply].position.turn() == loser && choices[ply].better.is_some());
    errors.max_by(|&first, &second| choices[first].loss().total_cmp(&choices[second].loss()))
}
