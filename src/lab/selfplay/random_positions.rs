//! Positions of kinds that play from the opening rarely reaches, but searches do.

use std::iter;

use fastrand::Rng;

use crate::rules::{Color, Piece, Position, Rank, Square};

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
