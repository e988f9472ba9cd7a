//! The two players of a match, whatever colour they have in a game.

use std::fmt;
use std::ops::{Index, IndexMut, Not};

use crate::rules::Color;

/// A player, in the order of the command line. Results are given for A.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Side {
    A,
    B,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::A, Self::B];

    /// The end of the name of this side's flags.
    pub fn letter(self) -> &'static str {
        match self {
            Self::A => "a",
            Self::B => "b",
        }
    }
}

impl Not for Side {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::A => Self::B,
            Self::B => Self::A,
        }
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

/// One value for each side.
#[derive(Clone, Copy, Default, PartialEq, Debug)]
pub struct Sides<T>(pub [T; 2]);

impl<T> Sides<T> {
    pub fn from_fn(make: impl FnMut(Side) -> T) -> Self {
        Self(Side::BOTH.map(make))
    }

    pub fn try_from_fn<E>(mut make: impl FnMut(Side) -> Result<T, E>) -> Result<Self, E> {
        Ok(Self([make(Side::A)?, make(Side::B)?]))
    }
}

impl<T> Index<Side> for Sides<T> {
    type Output = T;

    fn index(&self, side: Side) -> &T {
        &self.0[side as usize]
    }
}

impl<T> IndexMut<Side> for Sides<T> {
    fn index_mut(&mut self, side: Side) -> &mut T {
        &mut self.0[side as usize]
    }
}

/// A game's place in the match, from 0. Two neighbours share an opening, and A has Black in the first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub struct Round(pub u64);

impl Round {
    pub fn pair(self) -> u64 {
        self.0 / 2
    }

    /// The other game with this opening.
    pub fn partner(self) -> Self {
        Self(self.0 ^ 1)
    }

    /// Who plays `color`.
    pub fn side(self, color: Color) -> Side {
        if self.0.is_multiple_of(2) == (color == Color::Black) { Side::A } else { Side::B }
    }
}

/// People count games from 1.
impl fmt::Display for Round {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (self.0 + 1).fmt(f)
    }
}
