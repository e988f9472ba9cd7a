//! Positions of kinds that play from the opening rarely reaches, but searches do.

use std::iter;

use fastrand::Rng;

use crate::eval::network::PRIOR_UNIT;
use crate::eval::{Evaluation, Evaluator};
use crate::rules::{Color, Piece, Position, Rank, Rules, Square};
use crate::system::cpu::with_best_cpu;

/// Where so many `plies` lead, and a few more while the position `is_known`. The moves are as loosely chosen as those in
/// a search's tree, and one that decides the game is taken back.
pub fn after_likely_moves(
    start: Position,
    plies: usize,
    is_known: impl Fn(&Position) -> bool,
    evaluation: Evaluation,
    random: &mut Rng,
) -> Position {
    const MAX_MORE_PLIES: usize = 24;
    const LOOSENESS: i32 = 6 * PRIOR_UNIT;
    let (mut evaluator, mut undecided, mut position) = (Evaluator::new(evaluation), start, start);
    let max_lead = random.i32(30..110);
    for ply in 0..plies + MAX_MORE_PLIES {
        if ply >= plies && !is_known(&undecided) {
            break;
        }
        let moves = position.moves(Rules::STANDARD);
        let mv = if position.has_capture() {
            random.choice(moves)
        } else {
            let priors = with_best_cpu!(|cpu| evaluator.priors(cpu, &position, &moves));
            (0..moves.len()).min_by_key(|&index| priors.gap(index) + random.i32(0..LOOSENESS)).map(|i| moves[i])
        };
        position = mv.map_or(undecided, |mv| position.after(mv));
        if !position.has_capture() {
            if with_best_cpu!(|cpu| evaluator.evaluate(cpu, &position)).abs() <= max_lead {
                undecided = position;
            }
            position = undecided;
        }
    }
    undecided
}

/// Sides that are as level as `pieces` in all can be, anywhere on the board.
pub fn ending(pieces: usize, random: &mut Rng) -> Option<Position> {
    let mut squares: Vec<Square> = Square::all().collect();
    random.shuffle(&mut squares);
    let (colors, king_percent) = ([Color::Black, Color::White].into_iter().cycle(), random.u32(..80));
    let placed =
        squares.into_iter().zip(colors.skip(random.usize(..2)).map(|color| piece(color, king_percent, random)));
    Position::from_pieces(Color::Black, placed.take(pieces)).ok()
}

/// Level sides with some kings, put down one piece at a time so that neither can capture. Such boards are full of shots.
pub fn middlegame(random: &mut Rng) -> Option<Position> {
    let (count, king_percent) = (2 * random.usize(6..=11), random.u32(..35));
    let mut pieces = Vec::new();
    for _ in 0..8 * count {
        let color = [Color::Black, Color::White][pieces.len() % 2];
        let square = random.choice(
            Square::all().filter(|&square| pieces.iter().all(|&(taken, _)| taken != square)).collect::<Vec<_>>(),
        )?;
        pieces.push((square, piece(color, king_percent, random)));
        let position = Position::from_pieces(Color::Black, pieces.iter().copied()).ok();
        match position.filter(|position| !position.has_capture() && !position.is_threatened()) {
            Some(position) if pieces.len() == count => return Some(position),
            Some(_) => {}
            None => _ = pieces.pop(),
        }
    }
    None
}

/// White is far ahead, but has been shuffled into having few moves. The end of a deep sacrifice often looks like this.
pub fn blockade(random: &mut Rng) -> Option<Position> {
    let few = random.usize(1..=5);
    let colors = iter::repeat_n(Color::Black, few).chain(iter::repeat_n(Color::White, few + random.usize(2..=7)));
    let pieces = Vec::from_iter(colors.map(|color| piece(color, if color == Color::Black { 60 } else { 20 }, random)));
    let mut squares: Vec<Square> = Square::all().collect();
    random.shuffle(&mut squares);
    let (mut best, aim) = (None::<(u32, Position)>, random.u32(1..=4));
    for _ in 0..2000 {
        let (one, other) = (random.usize(..pieces.len()), random.usize(..squares.len()));
        squares.swap(one, other);
        let position = Position::from_pieces(Color::Black, squares.iter().copied().zip(pieces.iter().copied())).ok();
        let quiet = position.filter(|position| !position.has_capture() && !position.is_threatened());
        match quiet.map(|position| (position.passed().step_count(), position)) {
            Some((steps, position)) if steps <= aim => return Some(position),
            Some(new) if best.is_none_or(|best| new.0 <= best.0) => best = Some(new),
            _ if best.is_some() => squares.swap(one, other),
            _ => {}
        }
    }
    None
}

fn piece(color: Color, king_percent: u32, random: &mut Rng) -> Piece {
    Piece { color, rank: if random.u32(..100) < king_percent { Rank::King } else { Rank::Man } }
}
