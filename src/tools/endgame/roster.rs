//! The armies of one force, arranged so that one army meets 64 opposing ones at a time.

use rayon::prelude::*;

use super::table::LANES;
use crate::endgame::army::{Army, Placement};
use crate::endgame::material::Force;
use crate::rules::{Bitboard, Color, Direction, Position};

/// Every army of a force, in blocks of `LANES`.
pub struct Roster {
    pub force: Force,
    pub blocks: Vec<Block>,
}

impl Roster {
    pub fn new(force: Force) -> Self {
        Self { force, blocks: force.armies().par_chunks(LANES).map(Block::new).collect() }
    }

    pub fn army(&self, number: usize) -> Army {
        self.blocks[number / LANES].armies[number % LANES]
    }
}

/// Up to `LANES` consecutive armies. A mask has one bit for each.
pub struct Block {
    pub armies: Vec<Army>,
    /// Where each army can step without crowning, on an otherwise empty board.
    pub steps: Moves,
    /// Where it can step by crowning: armies of the crowned force.
    pub crownings: Moves,
    /// The blocks that `steps` lead to, each with the mask of the armies that they reach there.
    pub reach: Vec<(usize, u64)>,
    /// Who has a piece on each square, as the opponent sees the board.
    pieces_on: [u64; 32],
    kings_on: [u64; 32],
}

impl Block {
    fn new(armies: &[Army]) -> Self {
        let (mut steps, mut crownings) = (Moves::default(), Moves::default());
        let (mut pieces_on, mut kings_on) = ([0; 32], [0; 32]);
        for (lane, army) in armies.iter().enumerate() {
            army.squares().into_iter().for_each(|square| pieces_on[square.turned().index()] |= 1 << lane);
            army.kings.into_iter().for_each(|square| kings_on[square.turned().index()] |= 1 << lane);
            let alone = Position::from_mover(Color::Black, army.squares(), Bitboard::EMPTY, army.kings);
            alone.for_each_step(|mv| {
                let moved = Placement::of(&alone.after(mv)).waiter;
                let is_crowning = moved.men != army.men && moved.kings != army.kings;
                (if is_crowning { &mut crownings } else { &mut steps }).targets.push(moved.number() as u32);
            });
            steps.close(lane);
            crownings.close(lane);
        }
        Self { armies: armies.to_vec(), reach: steps.reach(), steps, crownings, pieces_on, kings_on }
    }

    /// The armies that share no square with `enemy`.
    #[inline(always)]
    pub fn fitting(&self, enemy: Army) -> u64 {
        let all = u64::MAX >> (LANES - self.armies.len());
        enemy.squares().into_iter().fold(all, |mask, square| mask & !self.pieces_on[square.index()])
    }

    /// Of the fitting armies, those from which `enemy` could capture a piece.
    #[inline(always)]
    pub fn attacked_by(&self, enemy: Army) -> u64 {
        let mut mask = 0;
        for direction in Direction::ALL {
            let landings = enemy.facing(direction).leap(direction) & !enemy.squares();
            for (landing, victim) in landings.into_iter().zip(landings.step(direction.opposite())) {
                mask |= self.pieces_on[victim.index()] & !self.pieces_on[landing.index()];
            }
        }
        mask
    }

    /// Of the fitting armies, those that could capture a piece of `enemy`.
    #[inline(always)]
    pub fn attacking(&self, enemy: Army) -> u64 {
        let mut mask = 0;
        for direction in Direction::ALL {
            let jumpers_on = if direction.is_down() { &self.kings_on } else { &self.pieces_on };
            let jumpers = (enemy.squares().step(direction) & !enemy.squares()).leap(direction.opposite());
            for (jumper, landing) in jumpers.into_iter().zip(jumpers.leap(direction)) {
                mask |= jumpers_on[jumper.index()] & !self.pieces_on[landing.index()];
            }
        }
        mask
    }
}

/// For each army of a block, the numbers of the armies that it can become.
pub struct Moves {
    targets: Vec<u32>,
    starts: [u16; LANES + 1],
}

impl Default for Moves {
    fn default() -> Self {
        Self { targets: Vec::new(), starts: [0; LANES + 1] }
    }
}

impl Moves {
    #[inline(always)]
    pub fn of(&self, lane: usize) -> &[u32] {
        &self.targets[usize::from(self.starts[lane])..usize::from(self.starts[lane + 1])]
    }

    /// Ends the list of one army.
    fn close(&mut self, lane: usize) {
        self.starts[lane + 1] = self.targets.len() as u16;
    }

    fn reach(&self) -> Vec<(usize, u64)> {
        let mut reach: Vec<(usize, u64)> = Vec::new();
        for &target in &self.targets {
            let (block, bit) = (target as usize / LANES, 1 << (target as usize % LANES));
            match reach.iter_mut().rfind(|(known, _)| *known == block) {
                Some((_, mask)) => *mask |= bit,
                None => reach.push((block, bit)),
            }
        }
        reach
    }
}
