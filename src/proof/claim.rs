//! What can be proved of a position.

use crate::endgame::Value;
use crate::rules::Color;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, derive_more::Display)]
#[display(rename_all = "lowercase")]
pub enum Goal {
    Wins,
    /// Wins or draws.
    Holds,
}

/// That one side, the prover, reaches a goal whatever the other does.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, derive_more::Display)]
#[display("{} {goal}", side.to_string().to_lowercase())]
pub struct Claim {
    pub side: Color,
    pub goal: Goal,
}

impl Claim {
    /// In the order of `index`.
    pub const ALL: [Self; 4] =
        [Self::wins(Color::Black), Self::holds(Color::Black), Self::wins(Color::White), Self::holds(Color::White)];

    pub const fn wins(side: Color) -> Self {
        Self { side, goal: Goal::Wins }
    }

    pub const fn holds(side: Color) -> Self {
        Self { side, goal: Goal::Holds }
    }

    /// The claim that is true exactly where this one is false.
    pub fn opposite(self) -> Self {
        match self.goal {
            Goal::Wins => Self::holds(!self.side),
            Goal::Holds => Self::wins(!self.side),
        }
    }

    pub const fn index(self) -> usize {
        2 * self.side as usize + self.goal as usize
    }
}

/// The claims that are proved of one position, a bit for each.
#[derive(Clone, Copy, PartialEq, Eq, Default, Debug)]
pub struct Facts(pub(super) u8);

impl Facts {
    pub(super) const ALL: Self = Self(0b1111);

    /// All that is true where `side` has this value.
    pub fn of(side: Color, value: Value) -> Self {
        match value {
            Value::Win => Self::default().with(Claim::wins(side)).with(Claim::holds(side)),
            Value::Draw => Self::default().with(Claim::holds(side)).with(Claim::holds(!side)),
            Value::Loss => Self::of(!side, Value::Win),
        }
    }

    #[must_use]
    pub fn with(self, claim: Claim) -> Self {
        Self(self.0 | 1 << claim.index())
    }

    pub fn has(self, claim: Claim) -> bool {
        self.with(claim) == self
    }

    /// Whether `claim` is true, if that is known.
    pub fn answer(self, claim: Claim) -> Option<bool> {
        (self.has(claim) || self.has(claim.opposite())).then_some(self.has(claim))
    }

    pub fn value(self, side: Color) -> Option<Value> {
        Value::ALL.into_iter().find(|&value| self == Self::of(side, value))
    }

    /// The claims that are worth writing down: a win says all.
    pub fn strongest(self) -> impl Iterator<Item = Claim> {
        let is_implied = move |claim: Claim| claim.goal == Goal::Holds && self.has(Claim::wins(claim.side));
        Claim::ALL.into_iter().rev().filter(move |&claim| self.has(claim) && !is_implied(claim))
    }

    /// What follows from the facts after each move: the mover needs one move, and the other side all.
    pub fn before(mover: Color, after_moves: impl Iterator<Item = Self>) -> Self {
        let (any, all) = after_moves.fold((0, Self::ALL.0), |(any, all), facts| (any | facts.0, all & facts.0));
        Self(any & Self::of(mover, Value::Win).0 | all & Self::of(mover, Value::Loss).0)
    }
}
