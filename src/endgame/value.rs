//! What a database says about a position.

use std::fmt;
use std::ops::Not;

/// The result of best play for the side to move. Greater is better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub enum Value {
    /// The other side can force a win.
    Loss,
    /// Neither side can force a win.
    Draw,
    /// The side to move can force a win.
    Win,
}

impl Value {
    /// All three, the worst first.
    pub const ALL: [Self; 3] = [Self::Loss, Self::Draw, Self::Win];
}

/// The same result for the other side.
impl Not for Value {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        match self {
            Self::Loss => Self::Win,
            Self::Draw => Self::Draw,
            Self::Win => Self::Loss,
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Loss => "loss",
            Self::Draw => "draw",
            Self::Win => "win",
        })
    }
}

/// A result for the side to move, with the plies until the loser has no move when the winner
/// hurries and the loser delays.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Distance {
    /// The side to move wins in this odd number of plies.
    Win(u32),
    /// The side to move loses in this even number of plies.
    Loss(u32),
    /// Neither side can force a win.
    Draw,
}

impl Distance {
    /// The plies to the end, unless it is a draw.
    pub const fn plies(self) -> Option<u32> {
        match self {
            Self::Win(plies) | Self::Loss(plies) => Some(plies),
            Self::Draw => None,
        }
    }

    /// The result without its length.
    pub const fn value(self) -> Value {
        match self {
            Self::Win(_) => Value::Win,
            Self::Loss(_) => Value::Loss,
            Self::Draw => Value::Draw,
        }
    }
}
