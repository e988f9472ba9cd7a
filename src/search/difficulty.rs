//! How much time a move deserves, beside an average one.

use super::analysis::Variation;
use super::path::Node;
use super::root::RootMove;
use super::score::Score;
use super::worker::Worker;
use crate::endgame::Value;
use crate::eval::network::Kernels;

/// The plies of the best line whose doubt counts, and the limits of its effect.
const JUDGED_PLIES: usize = 8;
const LEAST_STAKES: f64 = 0.2;
const GREATEST_STAKES: f64 = 2.0;

/// The mean score of the last few iterations.
pub struct Trend(f64);

impl Trend {
    pub fn new(score: Score) -> Self {
        Self(score.centi().clamp(-200, 200).into())
    }

    /// Takes in the next score, and gives more than 1 if that has fallen.
    fn alarm(&mut self, score: Score) -> f64 {
        let fall = self.0 - Self::new(score).0;
        self.0 -= 0.4 * fall;
        1.0 + fall.clamp(-5.0, 15.0) / 18.0
    }
}

impl<K: Kernels> Worker<'_, K> {
    /// A move deserves more time if its score is falling. It deserves less if it took nearly all the effort, and so
    /// had no serious rival, if it is a proven draw, or if the network has little doubt about where it leads.
    pub fn difficulty(&mut self, root: &Node, best: &RootMove, trend: &mut Trend) -> f64 {
        let share = if best.value == Some(Value::Draw) { 1.0 } else { best.nodes as f64 / self.nodes as f64 };
        let stakes = self.doubt_along(root, &best.line).clamp(LEAST_STAKES, GREATEST_STAKES);
        (2.2 - 1.8 * share) * stakes * trend.alarm(best.line.score)
    }

    /// The mean doubt about the first positions of `line`, as a multiple of the usual one.
    fn doubt_along(&mut self, root: &Node, line: &Variation) -> f64 {
        let (mut node, mut total, mut count) = (*root, 0.0, 0.0);
        for &mv in line.moves.iter().take(JUDGED_PLIES) {
            if !node.position.has_capture() {
                (total, count) = (total + self.evaluate(&node).doubt.multiple(), count + 1.0);
            }
            node = node.after(mv);
        }
        if count == 0.0 { 1.0 } else { total / count }
    }
}
