//! House rules.

use std::cmp::Ordering;

use super::moves::Move;
use super::position::{Color, Position};

/// The rules that a game may vary.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Rules {
    /// If false, a capture may be declined; once begun it is still completed.
    pub forced_capture: bool,
    /// If true, a move that captures a king wins the game.
    pub regicide: bool,
    /// If true, the side with more pieces wins where the game would be drawn.
    pub count_wins: bool,
}

impl Rules {
    /// Tournament rules.
    pub const STANDARD: Self = Self { forced_capture: true, regicide: false, count_wins: false };

    /// Whether playing `mv` in `position` wins by `regicide`.
    #[inline(always)]
    pub fn is_regicide(self, position: &Position, mv: Move) -> bool {
        self.regicide && (mv.captured() & position.kings()).any()
    }

    /// Who wins by `count_wins` if the game would be drawn in `position`.
    pub fn winner_of_draw(self, position: &Position) -> Option<Color> {
        if !self.count_wins {
            return None;
        }
        match position.own().count().cmp(&position.opponent().count()) {
            Ordering::Greater => Some(position.turn()),
            Ordering::Less => Some(!position.turn()),
            Ordering::Equal => None,
        }
    }
}

impl Default for Rules {
    fn default() -> Self {
        Self::STANDARD
    }
}
