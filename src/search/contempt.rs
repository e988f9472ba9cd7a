//! Contempt: in a game, a liking for full boards, on which an opponent has more ways to go wrong.

use super::analysis::Variation;
use super::path::Node;
use super::score::Score;
use crate::rules::{Color, Game, MAX_PIECES, Position};

/// With this many pieces or fewer, there is no liking left.
const BARE_BOARD: i32 = 6;
const FULL_BOARD: i32 = 2 * MAX_PIECES as i32;

/// What the side that searches would give to have a full board and not a bare one, in hundredths of a man.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Contempt(pub i32);

impl Contempt {
    pub const NONE: Self = Self(0);

    /// What is added to the evaluation of `node`, for its side to move.
    #[inline(always)]
    pub fn bonus(self, node: &Node) -> i32 {
        let liking = self.liking(&node.position);
        if node.ply.is_multiple_of(2) { liking } else { -liking }
    }

    /// Keeps the scores of different sides and amounts apart in the table.
    pub fn key(self, root: &Position) -> u64 {
        let black_liking = if root.turn() == Color::Black { self.0 } else { -self.0 };
        (black_liking as u64).wrapping_mul(0xd6e8_feb8_6659_fd93)
    }

    /// The score of `line`, from the last position of `game`, without the bonus.
    pub fn plain_score(self, game: &Game, line: &Variation) -> Score {
        if self == Self::NONE || line.score.is_proven() {
            return line.score;
        }
        let mut game = game.clone();
        line.moves.iter().try_for_each(|&mv| game.play(mv)).ok();
        let end = game.position();
        let repeats = game.repeatable_positions().iter().filter(|&&position| position == end).count() > 1;
        // A draw by the rules has had no bonus. An evaluation that the bonus brings to zero has.
        let is_drawn = line.score == Score::ZERO && (repeats || game.outcome().is_some());
        if is_drawn { line.score } else { line.score - self.liking(&end) }
    }

    #[inline(always)]
    fn liking(self, position: &Position) -> i32 {
        self.0 * (position.occupied().count() as i32 - BARE_BOARD).max(0) / (FULL_BOARD - BARE_BOARD)
    }
}
