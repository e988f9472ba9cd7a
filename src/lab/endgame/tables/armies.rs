//! What building needs to know about armies and materials, beyond their numbers.

use crate::endgame::army::{Army, Placement};
use crate::endgame::material::{Force, MAX_DATABASE_PIECES, Material};
use crate::rules::{Bitboard, Color, Direction, Position};

impl Force {
    /// Every army, in the order of `Army::number`.
    pub fn armies(self) -> Vec<Army> {
        self.armies_from(0).collect()
    }

    /// The force after one of its men is crowned.
    pub fn crowned(self) -> Option<Self> {
        Some(Self { kings: self.kings + 1, men: self.men.checked_sub(1)? })
    }
}

impl Army {
    /// Visits the armies that become this one by a step that crowns nothing.
    #[inline(always)]
    pub fn for_each_predecessor(self, mut visit: impl FnMut(Self)) {
        for direction in Direction::ALL {
            for from in self.facing(direction).step(direction.opposite()) & !self.squares() {
                let path = Bitboard::of(from) | Bitboard::of(from).step(direction);
                visit(match (self.kings & path).any() {
                    true => Self { kings: self.kings ^ path, ..self },
                    false => Self { men: self.men ^ path, ..self },
                });
            }
        }
    }
}

impl Placement {
    /// The position with Black to move, or `None` if the armies share a square.
    #[inline(always)]
    pub fn position(self) -> Option<Position> {
        let (own, opponent) = (self.mover.squares(), self.waiter.squares().turned());
        let kings = self.mover.kings | self.waiter.kings.turned();
        (own & opponent).is_empty().then_some(Position::from_mover(Color::Black, own, opponent, kings))
    }
}

impl Material {
    /// This material and, if that differs, the one with the other side to move. Each leads to the other.
    pub fn both_turns(self) -> Vec<Self> {
        if self.mover == self.waiter { vec![self] } else { vec![self, self.passed()] }
    }

    /// The materials that one capture or crowning by either side can lead to.
    pub fn sequels(self) -> Vec<Self> {
        let follows = |before: Self, after: Self| {
            let is_crowning = Some(after.waiter) == before.mover.crowned();
            let is_capture = after.mover != before.waiter
                && after.mover.kings <= before.waiter.kings
                && after.mover.men <= before.waiter.men;
            is_capture && (is_crowning || after.waiter == before.mover) || is_crowning && after.mover == before.waiter
        };
        Self::up_to(MAX_DATABASE_PIECES)
            .filter(|&after| follows(self, after) || follows(self.passed(), after))
            .collect()
    }

    /// One of `both_turns` of every material of up to `pieces`, each after all that it can turn into.
    pub fn in_solving_order(pieces: u32) -> Vec<Self> {
        let mut materials = Vec::from_iter(Self::up_to(pieces).filter(|material| material.mover >= material.waiter));
        materials.sort_by_key(|material| {
            let Self { mover, waiter } = material;
            (material.pieces(), mover.pieces().min(waiter.pieces()), mover.men + waiter.men)
        });
        materials
    }
}
