//! What building needs to know about armies and materials, beyond their numbers.

use std::iter::successors;

use crate::endgame::army::{Army, Placement};
use crate::endgame::material::{Force, MAN_SQUARES, Material, binomial};
use crate::rules::{Bitboard, Color, Direction, Position};

impl Force {
    /// Every army, in the order of `Army::number`.
    pub fn armies(self) -> Vec<Army> {
        let mut armies = Vec::with_capacity(self.army_count());
        for men in subsets(MAN_SQUARES, self.men) {
            let free = Vec::from_iter(!men);
            let spread = |choice: Bitboard| choice.into_iter().map(|place| free[place.index()]).collect();
            armies.extend(subsets(32 - self.men, self.kings).map(|choice| Army { men, kings: spread(choice) }));
        }
        armies
    }

    /// The force after one of its men is crowned.
    pub fn crowned(self) -> Option<Self> {
        Some(Self { kings: self.kings + 1, men: self.men.checked_sub(1)? })
    }
}

/// Every set of `size` of the first `squares` squares, ascending as numbers.
fn subsets(squares: u32, size: u32) -> impl Iterator<Item = Bitboard> {
    // Carries the lowest run of bits up, and moves the rest of that run to the bottom.
    let next = |&bits: &u64| {
        let carried = bits + (bits & bits.wrapping_neg());
        (bits != 0).then(|| carried | (bits ^ carried) >> (bits.trailing_zeros() + 2))
    };
    successors(Some((1 << size) - 1), next)
        .take_while(move |bits| bits >> squares == 0)
        .map(|bits| Bitboard(bits as u32))
}

impl Army {
    #[inline(always)]
    pub fn squares(self) -> Bitboard {
        self.men | self.kings
    }

    /// The pieces that are allowed to go in `direction`.
    #[inline(always)]
    pub fn facing(self, direction: Direction) -> Bitboard {
        if direction.is_down() { self.squares() } else { self.kings }
    }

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
    /// The same forces with the other side to move.
    pub fn passed(self) -> Self {
        Self { mover: self.waiter, waiter: self.mover }
    }

    /// This material and, if that differs, the one with the other side to move. Each leads to the other.
    pub fn both_turns(self) -> Vec<Self> {
        if self.mover == self.waiter { vec![self] } else { vec![self, self.passed()] }
    }

    /// The number of positions, each with the mover to move.
    pub fn position_count(self) -> u64 {
        let Self { mover, waiter } = self;
        let ways = |from: u32, chosen: u32| binomial(from, chosen) as u64;
        // The mover's men on his back row are not in the way of the waiter's men.
        let men = (0..=mover.men).map(|at_home| {
            let advanced = mover.men - at_home;
            ways(4, at_home) * ways(MAN_SQUARES - 4, advanced) * ways(MAN_SQUARES - advanced, waiter.men)
        });
        let free = 32 - mover.men - waiter.men;
        men.sum::<u64>() * ways(free, mover.kings) * ways(free - mover.kings, waiter.kings)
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
        Self::up_to(self.pieces()).filter(|&after| follows(self, after) || follows(self.passed(), after)).collect()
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
