//! Hub's positions, moves and scores, as pydraughts reads them for English draughts.

use anyhow::{Context, Result, bail, ensure};
use nom::Parser;
use nom::character::complete::{one_of, u32};
use nom::combinator::{all_consuming, map_opt};
use nom::multi::many_m_n;
use nom::sequence::preceded;

use crate::engine::Score;
use crate::notation::Excerpt;
use crate::protocol::setup;
use crate::rules::{Bitboard, Color, Game, MAX_PIECES, Move, Piece, Position, Rank, Square};

/// A win at once, in hundredths of a man; each ply to go takes one off.
const WIN: i32 = 10_000;

/// Clients read any greater score as a distance to the end.
const GREATEST_ESTIMATE: i32 = 8_999;

/// Reads the side to move and then squares 32 down to 1. Hub's "white" is the first player, our Black.
pub fn read_position(text: &str) -> Result<Position> {
    read_cells(text).with_context(|| format!("bad position {}", Excerpt(text)))
}

fn read_cells(text: &str) -> Result<Position> {
    let mut letters = text.chars();
    match letters.clone().count() {
        33 => {}
        51 => bail!("it is for the 10x10 board, and this engine plays English draughts"),
        length => bail!("it has {length} characters, not 33"),
    }
    let turn = match letters.next() {
        Some('W') => Color::Black,
        Some('B') => Color::White,
        _ => bail!("it must start with W or B"),
    };
    let mut pieces = Vec::new();
    for (square, letter) in Square::all().rev().zip(letters).filter(|&(_, letter)| letter != 'e') {
        let color = match letter {
            'w' | 'W' => Color::Black,
            'b' | 'B' => Color::White,
            _ => bail!("square {square} holds {letter:?}, not one of e, w, b, W, B"),
        };
        pieces.push((square, Piece { color, rank: if letter.is_uppercase() { Rank::King } else { Rank::Man } }));
    }
    Position::from_pieces(turn, pieces)
}

/// Reads a legal move: its origin, its destination, then the captured squares in any order.
pub fn read_move(text: &str, game: &Game) -> Result<Move> {
    let square = || map_opt(u32::<_, ()>, Square::from_number);
    let next_square = || preceded(one_of("-x"), square());
    let (_, (from, to, victims)) =
        all_consuming((square(), next_square(), many_m_n(0, MAX_PIECES as usize, next_square())))
            .parse(text)
            .ok()
            .with_context(|| {
                format!("{} is not a move on squares 1-32; the forms are 11-15 and 9x27x14x23", Excerpt(text))
            })?;
    let captured = victims.iter().fold(Bitboard::EMPTY, |all, &victim| all | Bitboard::of(victim));
    let same_ends: Vec<Move> = game.legal_moves().into_iter().filter(|mv| (mv.from(), mv.to()) == (from, to)).collect();
    if let Some(&mv) = same_ends.iter().find(|mv| mv.captured() == captured) {
        return Ok(mv);
    }
    let is_enough = same_ends.len() == 1 && victims.is_empty();
    ensure!(
        same_ends.is_empty() || is_enough,
        "illegal move {text:.40}: it could be {}",
        moves_text(&same_ends, " or ")
    );
    // This takes a capture written by its two ends alone, and knows why anything else is illegal.
    setup::read_move(&format!("{from}{}{to}", if victims.is_empty() { '-' } else { 'x' }), game)
}

pub fn move_text(mv: Move) -> String {
    let ends = format!("{}{}{}", mv.from(), if mv.is_capture() { 'x' } else { '-' }, mv.to());
    mv.captured().into_iter().fold(ends, |text, victim| format!("{text}x{victim}"))
}

pub fn moves_text(moves: &[Move], separator: &str) -> String {
    moves.iter().copied().map(move_text).collect::<Vec<_>>().join(separator)
}

/// A score in men.
pub fn score_text(score: Score) -> String {
    let centi = match score.mate_in_plies() {
        Some(plies) if plies > 0 => WIN - plies,
        Some(plies) => -WIN - plies,
        None => score.centi().clamp(-GREATEST_ESTIMATE, GREATEST_ESTIMATE),
    };
    format!("{:.2}", f64::from(centi) / 100.0)
}
