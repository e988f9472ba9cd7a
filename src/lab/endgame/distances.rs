//! Making the built-in table: retrograde analysis that counts plies, position by position.

use std::cmp::max_by_key;

use crate::endgame::army::Placement;
use crate::endgame::distances::{look_up, offset};
use crate::endgame::material::Material;
use crate::endgame::{DISTANCE_PIECES, Distance};
use crate::rules::{Position, Rules};

/// The bytes of `src/endgame/distances.bin`.
pub fn table() -> Vec<u8> {
    let length = Material::up_to(DISTANCE_PIECES).map(Material::index_count).sum::<u64>() as usize;
    let mut solver = Solver {
        table: vec![0; length],
        progress: vec![Progress { best: Distance::Loss(0), open_moves: 0 }; length],
        due: vec![Vec::new(); usize::from(u8::MAX)],
    };
    for material in Material::in_solving_order(DISTANCE_PIECES) {
        solver.solve(material);
    }
    solver.table
}

impl Distance {
    /// What a move to a position with this distance is worth to the side that makes it.
    pub fn before_move(self) -> Self {
        match self {
            Self::Win(plies) => Self::Loss(plies + 1),
            Self::Loss(plies) => Self::Win(plies + 1),
            Self::Draw => Self::Draw,
        }
    }

    /// The one that the side to move would choose.
    pub fn better(self, other: Self) -> Self {
        max_by_key(self, other, |&distance| match distance {
            Self::Win(plies) => i64::MAX - i64::from(plies),
            Self::Loss(plies) => i64::MIN + i64::from(plies),
            Self::Draw => 0,
        })
    }
}

/// What is known about the moves of a position.
#[derive(Clone, Copy)]
struct Progress {
    best: Distance,
    /// The moves to positions that are not yet decided.
    open_moves: u8,
}

impl Progress {
    /// The plies at which the position is decided, unless a faster win turns up first.
    fn due(self) -> Option<usize> {
        match self.best {
            Distance::Win(plies) => Some(plies as usize),
            Distance::Loss(plies) if self.open_moves == 0 => Some(plies as usize),
            _ => None,
        }
    }
}

struct Solver {
    table: Vec<u8>,
    /// Laid out as the table.
    progress: Vec<Progress>,
    /// The positions to decide, by plies.
    due: Vec<Vec<Placement>>,
}

impl Solver {
    fn solve(&mut self, material: Material) {
        for material in material.both_turns() {
            let waiters = material.waiter.armies();
            for mover in material.mover.armies() {
                waiters.iter().for_each(|&waiter| self.start(Placement { mover, waiter }));
            }
        }
        for plies in 0..self.due.len() {
            for placement in std::mem::take(&mut self.due[plies]) {
                self.decide(placement, plies);
            }
        }
    }

    /// Looks up the moves that change the material, and counts the others.
    fn start(&mut self, placement: Placement) {
        let Some(position) = placement.position() else { return };
        let mut progress = Progress { best: Distance::Loss(0), open_moves: 0 };
        for mv in position.moves(Rules::STANDARD) {
            let child = position.after(mv);
            if mv.is_capture() || is_crowning(&position, &child) {
                progress.best = progress.best.better(look_up(&self.table, &child).before_move());
            } else {
                progress.open_moves += 1;
            }
        }
        self.progress[offset(placement)] = progress;
        if let Some(plies) = progress.due() {
            self.due[plies].push(placement);
        }
    }

    fn decide(&mut self, placement: Placement, plies: usize) {
        let offset_here = offset(placement);
        if self.table[offset_here] != 0 {
            return;
        }
        self.table[offset_here] = plies as u8 + 1;
        let worth = self.progress[offset_here].best.before_move();
        placement.waiter.for_each_predecessor(|mover| {
            let parent = Placement { mover, waiter: placement.mover };
            let progress = &mut self.progress[offset(parent)];
            // A parent that must capture, or that cannot exist, has no open move.
            if progress.open_moves > 0 {
                let was_due = progress.due();
                *progress = Progress { best: progress.best.better(worth), open_moves: progress.open_moves - 1 };
                if let Some(plies) = progress.due().filter(|&plies| Some(plies) != was_due) {
                    self.due[plies].push(parent);
                }
            }
        });
    }
}

fn is_crowning(position: &Position, child: &Position) -> bool {
    child.kings().count() > position.kings().count()
}
