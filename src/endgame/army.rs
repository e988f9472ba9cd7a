//! Numbering positions: each side's pieces get a number of their own, and a position is a pair of them.

use super::material::{Force, Material, binomial};
use crate::rules::{Bitboard, Color, Position};

/// One side's pieces, with the board turned so that its men move as Black's do.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Army {
    pub men: Bitboard,
    pub kings: Bitboard,
}

impl Army {
    #[inline(always)]
    fn of(position: &Position, pieces: Bitboard, color: Color) -> Self {
        let (men, kings) = (pieces & !position.kings(), pieces & position.kings());
        match color {
            Color::Black => Self { men, kings },
            Color::White => Self { men: men.turned(), kings: kings.turned() },
        }
    }

    #[inline(always)]
    pub const fn force(self) -> Force {
        Force { kings: self.kings.count(), men: self.men.count() }
    }

    /// Its place among the armies of its force, which are sorted by their men and then by their kings.
    #[inline(always)]
    pub fn number(self) -> usize {
        let (mut men, mut men_number) = (0, 0);
        for square in self.men {
            men += 1;
            men_number += binomial(square.index() as u32, men);
        }
        let (mut kings, mut kings_number) = (0, 0);
        for square in self.kings {
            let men_before = self.men & Bitboard(Bitboard::of(square).0 - 1);
            kings += 1;
            kings_number += binomial(square.index() as u32 - men_before.count(), kings);
        }
        men_number * binomial(32 - men, kings) + kings_number
    }
}

/// A position without its colours. It has at most `MAX_DATABASE_PIECES` pieces.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Placement {
    pub mover: Army,
    pub waiter: Army,
}

impl Placement {
    #[inline(always)]
    pub fn of(position: &Position) -> Self {
        Self {
            mover: Army::of(position, position.own(), position.turn()),
            waiter: Army::of(position, position.opponent(), !position.turn()),
        }
    }

    #[inline(always)]
    pub const fn material(self) -> Material {
        Material { mover: self.mover.force(), waiter: self.waiter.force() }
    }

    /// Its place among the pairs of armies of its material.
    #[inline(always)]
    pub fn index(self, order: Order) -> u64 {
        let (row, column) = match order {
            Order::MoverFirst => (self.mover, self.waiter),
            Order::WaiterFirst => (self.waiter, self.mover),
        };
        row.number() as u64 * column.force().army_count() as u64 + column.number() as u64
    }
}

/// Whose army is the more significant part of an index.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Order {
    MoverFirst,
    WaiterFirst,
}

impl Order {
    pub const ALL: [Self; 2] = [Self::MoverFirst, Self::WaiterFirst];
}
