//! Where the solving side of a line has no other move, and where it has one that does as well.

use std::collections::HashSet;

use super::claim::{Claim, Goal};
use super::solver::{Choices, Solver};
use crate::endgame::conversion::Conversions;
use crate::endgame::{Distance, distance};
use crate::rules::{Game, Move, Position, Rules};

/// For each move, the positions to visit for its plies to conversion.
const CONVERSION_EFFORT: u64 = 1_000_000;

#[derive(Clone, Default)]
pub struct Duals {
    /// The plies at which every other move is proved to fail.
    pub stars: Vec<usize>,
    /// By ply after the first, the other moves that make progress of their own or may do, where there are any.
    pub places: Vec<(usize, Choices)>,
}

impl Duals {
    /// As far as `line` is proved to achieve `aim`.
    pub fn along(line: &Game, aim: Claim, solver: &Solver, is_over: &dyn Fn() -> bool) -> Self {
        let (mut duals, mut conversions) = (Self::default(), Conversions::default());
        let plies = line.positions().iter().zip(line.played()).enumerate();
        for (ply, (position, played)) in plies.filter(|(_, (position, _))| position.turn() == aim.side) {
            let mut others = solver.choices(position, aim);
            let Some(place) = others.sound.iter().position(|mv| mv == played) else { break };
            others.sound.remove(place);
            if others.is_empty() && position.moves(Rules::STANDARD).len() > 1 {
                duals.stars.push(ply);
            }
            if ply > 0 && aim.goal == Goal::Wins {
                let so_far = &line.positions()[..=ply];
                others.sound.retain(|&mv| !wastes_time(so_far, mv, solver, &mut conversions, is_over));
            }
            if ply > 0 && !others.is_empty() {
                duals.places.push((ply, others));
            }
        }
        duals
    }
}

/// Whether `mv`, which wins at the end of `line`, is known to bring the win no nearer.
fn wastes_time(
    line: &[Position],
    mv: Move,
    solver: &Solver,
    conversions: &mut Conversions,
    is_over: &dyn Fn() -> bool,
) -> bool {
    let (position, databases) = (line[line.len() - 1], solver.graph.databases);
    let child = position.after(mv);
    if let (Some(Distance::Win(before)), Some(Distance::Loss(after))) = (distance(&position), distance(&child)) {
        return after > before;
    }
    if !position.is_reversible(mv) {
        return false;
    }
    if databases.probe(&position).is_none() {
        return comes_back(child, line, solver);
    }
    let may_go_on = || !is_over();
    let mut search = conversions.solver(&position, &[], databases, &may_go_on);
    search.questions_left = CONVERSION_EFFORT;
    // A move that forces a capture is progress, even where a man could move instead.
    let is_nearer = search.plies(&position, true).and_then(|plies| search.is_within(&child, false, plies.max(2) - 1));
    is_nearer.is_ok_and(|is_nearer| !is_nearer)
}

/// Whether the loser, to move at `start`, can steer the proof back into `line`.
fn comes_back(start: Position, line: &[Position], solver: &Solver) -> bool {
    let win = Claim::wins(!start.turn());
    let (mut open, mut seen) = (vec![start], HashSet::new());
    while let Some(position) = open.pop() {
        if line.contains(&position) {
            return true;
        }
        let mut moves = solver.choices(&position, win).sound;
        if position.turn() == win.side {
            moves = Vec::from_iter(moves.into_iter().min_by_key(|&mv| solver.rank(&position.after(mv))));
        }
        let children = moves.into_iter().filter(|&mv| position.is_reversible(mv)).map(|mv| position.after(mv));
        open.extend(children.filter(|&child| seen.insert(child)));
    }
    false
}
