//! Numbering positions: each side's pieces get a number of their own, and a position is a pair of them.

use std::iter::successors;

use nom::combinator::map_opt;
use nom::number::complete::u8;
use nom::{IResult, Parser};

use super::material::{Force, MAN_SQUARES, Material, binomial};
use crate::rules::{Bitboard, Color, Direction, Position};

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

    #[inline(always)]
    pub fn squares(self) -> Bitboard {
        self.men | self.kings
    }

    /// The pieces that are allowed to go in `direction`.
    #[inline(always)]
    pub fn facing(self, direction: Direction) -> Bitboard {
        if direction.is_down() { self.squares() } else { self.kings }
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

impl Force {
    /// Its armies in the order of `Army::number`, starting with that number.
    pub fn armies_from(self, number: usize) -> impl Iterator<Item = Army> {
        let (free_squares, king_placements) = (32 - self.men, binomial(32 - self.men, self.kings));
        let mut first_kings = number % king_placements;
        subsets(MAN_SQUARES, self.men, number / king_placements).flat_map(move |men| {
            let around_men = move |places: Bitboard| {
                let skip = |kings: u32, man: u32| kings + (kings >> man << man);
                Bitboard(men.into_iter().fold(places.0, |kings, man| skip(kings, man.index() as u32)))
            };
            let placements = subsets(free_squares, self.kings, std::mem::take(&mut first_kings));
            placements.map(move |places| Army { men, kings: around_men(places) })
        })
    }
}

/// The sets of `size` of the first `squares` squares, ascending as numbers, from the one of this `rank` on.
fn subsets(squares: u32, size: u32, mut rank: usize) -> impl Iterator<Item = Bitboard> {
    let mut first = 0_u64;
    for square in (0..squares).rev() {
        let left = size - first.count_ones();
        if left > 0 && rank >= binomial(square, left) {
            (first, rank) = (first | 1 << square, rank - binomial(square, left));
        }
    }
    // Carries the lowest run of bits up, and moves the rest of that run to the bottom.
    let next = |&bits: &u64| {
        let carried = bits + (bits & bits.wrapping_neg());
        (bits != 0).then(|| carried | (bits ^ carried) >> (bits.trailing_zeros() + 2))
    };
    successors(Some(first), next).take_while(move |bits| bits >> squares == 0).map(|bits| Bitboard(bits as u32))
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

    /// The number of the mover's army, then that of the waiter's.
    #[inline(always)]
    pub fn numbers(self) -> [usize; 2] {
        [self.mover.number(), self.waiter.number()]
    }
}

/// Whose armies are the rows of a matrix of values. The other side's are its columns.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Order {
    MoverFirst,
    WaiterFirst,
}

impl Order {
    pub const ALL: [Self; 2] = [Self::MoverFirst, Self::WaiterFirst];

    pub fn parse(input: &[u8]) -> IResult<&[u8], Self> {
        map_opt(u8, |code| Self::ALL.get(usize::from(code)).copied()).parse(input)
    }

    /// Turns something of the mover and of the waiter into that of the rows and of the columns.
    #[inline(always)]
    pub fn arrange<T>(self, [mover, waiter]: [T; 2]) -> [T; 2] {
        match self {
            Self::MoverFirst => [mover, waiter],
            Self::WaiterFirst => [waiter, mover],
        }
    }
}
