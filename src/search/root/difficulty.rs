//! How much time a move deserves, beside an average one.

use super::moves::RootMove;
use crate::endgame::Value;
use crate::eval::chances::Model;
use crate::eval::network::Kernels;
use crate::rules::Position;
use crate::search::analysis::Variation;
use crate::search::path::Node;
use crate::search::score::Score;
use crate::search::tree::{Shared, Tree};

/// Makes the difficulty about 1 over the first forty moves of a game.
const SCALE: f64 = 0.75;
const LEAST_DIFFICULTY: f64 = 0.1;
const GREATEST_DIFFICULTY: f64 = 3.5;
/// The plies of the best line whose doubt counts, and the limit of its effect.
const JUDGED_PLIES: usize = 8;
const GREATEST_DOUBT: f64 = 2.0;
/// A greater lead counts as this one: even a proven win has yet to be converted.
const DECISIVE_LEAD: i32 = 200;
/// What is left of the rivalry if the best move took all the effort.
const LEAST_RIVALRY: f64 = 0.02;

/// The mean score of the last few iterations.
pub struct Trend(f64);

impl Trend {
    pub fn new(score: Score) -> Self {
        Self(capped(score).into())
    }

    /// Takes in the next score, and gives more than 1 if that has fallen.
    fn alarm(&mut self, score: Score) -> f64 {
        let fall = self.0 - Self::new(score).0;
        self.0 -= 0.4 * fall;
        1.0 + fall.clamp(-5.0, 15.0) / 18.0
    }
}

/// A move deserves time as far as more of it may change the game's result: if other moves took much of the effort
/// to refute, if the network has doubts about where it leads, if much is at stake, and if its score is falling.
pub fn difficulty(tree: &mut Tree<impl Kernels>, shared: &Shared, best: &RootMove, trend: &mut Trend) -> f64 {
    let share =
        if best.choice.value == Some(Value::Draw) { 1.0 } else { best.nodes as f64 / tree.meter.nodes() as f64 };
    let rivalry = 1.0 + LEAST_RIVALRY - share;
    let doubt = doubt_along(tree, Node::root(shared.game), &best.line).min(GREATEST_DOUBT);
    let stakes = stakes(&shared.game.position(), shared.settings.contempt.plain_score(shared.game, &best.line));
    (SCALE * rivalry * doubt * stakes * trend.alarm(best.line.score)).clamp(LEAST_DIFFICULTY, GREATEST_DIFFICULTY)
}

/// The mean doubt about the first positions of `line`, as a multiple of the usual one.
fn doubt_along(tree: &mut Tree<impl Kernels>, mut node: Node, line: &Variation) -> f64 {
    let (mut total, mut count) = (0.0, 0.0);
    for &mv in line.moves.iter().take(JUDGED_PLIES) {
        if !node.position.has_capture() {
            (total, count) = (total + tree.evaluate(&node).doubt.multiple(), count + 1.0);
        }
        node = node.after(mv);
    }
    if count == 0.0 { 1.0 } else { total / count }
}

/// How open the result is after hasty moves, as its standard deviation, times the pieces that are left to change it.
fn stakes(position: &Position, score: Score) -> f64 {
    let pieces = position.occupied().count();
    let [win, loss] = [capped(score), -capped(score)].map(|centi| Model::SHORT_GAMES.win(centi, pieces));
    (win + loss - (win - loss).powi(2)).sqrt() * f64::from(pieces)
}

fn capped(score: Score) -> i32 {
    score.centi().clamp(-DECISIVE_LEAD, DECISIVE_LEAD)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn most_is_at_stake_on_a_full_board_between_a_draw_and_a_win() {
        let ending: Position = "B:W21-24:B9-12".parse().unwrap();
        let at = |position, centi| stakes(position, Score::from_centi(centi));
        assert!(at(&Position::START, 0) > 5.0 * at(&ending, 0));
        assert!(at(&ending, 50) > 2.0 * at(&ending, 200) && at(&ending, 50) > 2.0 * at(&ending, 0));
        assert_eq!(at(&ending, -50), at(&ending, 50));
        assert!(stakes(&ending, Score::win_in(60)) > at(&ending, 0));
    }
}
