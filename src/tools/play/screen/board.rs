//! Drawing the board. Whatever a colour says about a move, a shape says too.

use super::canvas::{Area, Canvas, Emphasis, Ink, Point, Style};
use super::controls::Controls;
use super::layout::{Layout, Tile};
use crate::rules::{Bitboard, Color, Piece, Rank, Route, Square};
use crate::tools::play::contest::Contest;
use crate::tools::play::view::letter;

const LIGHT_SQUARE: Ink = Ink(187);
pub const DARK_SQUARE: Ink = Ink(65);
const TRAIL: Ink = Ink(136);
const CHOSEN: Ink = Ink(32);
const LANDING: Ink = Ink(74);
const VICTIM: Ink = Ink(167);
const BLACK: Ink = Ink(16);
const WHITE: Ink = Ink(231);
const NUMBER: Ink = Ink(254);
const GOLD: Ink = Ink(220);
const DARK_GOLD: Ink = Ink(130);
const CURSOR: Ink = Ink(226);

/// What a square has to do with the last move or the next.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Mark {
    None,
    /// The last move started, landed or ended here.
    Trail,
    /// The last move took a piece from here.
    Emptied,
    Chosen,
    Landing,
    Victim,
}

impl Mark {
    fn ground(self) -> Ink {
        match self {
            Self::None | Self::Emptied => DARK_SQUARE,
            Self::Trail => TRAIL,
            Self::Chosen => CHOSEN,
            Self::Landing => LANDING,
            Self::Victim => VICTIM,
        }
    }

    /// What stands in the middle of an empty square, or beside a piece.
    fn sign(self) -> Option<char> {
        match self {
            Self::None => None,
            Self::Trail => Some('·'),
            Self::Emptied | Self::Victim => Some('×'),
            Self::Chosen => Some('*'),
            Self::Landing => Some('◆'),
        }
    }
}

pub fn draw(canvas: &mut Canvas, layout: &Layout, contest: &Contest, controls: &Controls) {
    let marks = marks(contest, controls);
    for (area, square) in layout.places() {
        let Some(square) = square else {
            canvas.fill(area, if canvas.has_colour { ' ' } else { '░' }, Style::inked(LIGHT_SQUARE, LIGHT_SQUARE));
            continue;
        };
        let mark = marks.iter().find(|(_, squares)| squares.contains(square)).map_or(Mark::None, |&(mark, _)| mark);
        draw_square(canvas, area, layout.tile, square, contest.game.position().piece_at(square), mark);
        if controls.cursor == Some(square) {
            draw_cursor(canvas, area, square, mark);
        }
    }
}

/// The squares of each mark, the most important first.
fn marks(contest: &Contest, controls: &Controls) -> [(Mark, Bitboard); 5] {
    let selection = controls.selection(contest);
    let routes = selection.routes(contest);
    let game = &contest.game;
    let last = game.positions().iter().zip(game.played()).next_back().map(|(position, &mv)| position.route(mv));
    let squares = |routes: &[Route]| routes.iter().flat_map(Route::squares).copied().collect();
    let captured = |routes: &[Route]| routes.iter().flat_map(|route| route.to_move().captured()).collect();
    [
        (Mark::Chosen, selection.path().iter().copied().collect()),
        (Mark::Landing, squares(&routes)),
        (Mark::Victim, captured(&routes)),
        (Mark::Trail, squares(last.as_slice())),
        (Mark::Emptied, captured(last.as_slice())),
    ]
}

fn draw_square(canvas: &mut Canvas, area: Area, tile: &Tile, square: Square, piece: Option<Piece>, mark: Mark) {
    let ground = mark.ground();
    let writing = Style::inked(NUMBER, ground);
    canvas.fill(area, ' ', writing);
    canvas.write(area.point(0, 0), &square.to_string(), writing);
    let middle = area.point(area.width / 2, area.height / 2);
    match piece {
        Some(piece) if canvas.has_colour && tile.height() > 1 => draw_disc(canvas, area, tile, piece, ground),
        Some(piece) if canvas.has_colour => {
            let shape = if piece.rank == Rank::King { '♛' } else { '●' };
            canvas.put(middle, shape, Style::inked(ink_of(piece.color), ground));
        }
        Some(piece) => draw_letter(canvas, middle, piece, tile.height() > 1),
        None => {}
    }
    if let Some(sign) = mark.sign() {
        canvas.put(if piece.is_some() { area.point(area.width - 1, 0) } else { middle }, sign, writing);
    }
}

fn draw_disc(canvas: &mut Canvas, area: Area, tile: &Tile, piece: Piece, ground: Ink) {
    let body = ink_of(piece.color);
    // On a small disc a gold rim would hide whose king it is.
    let rim = if piece.rank == Rank::King && tile.height() > 2 { GOLD } else { body };
    let crown = Style::inked(if piece.color == Color::Black { GOLD } else { DARK_GOLD }, body);
    for (y, row) in tile.shape.iter().enumerate() {
        for (x, part) in row.chars().enumerate() {
            match part {
                ' ' => {}
                '@' if piece.rank == Rank::King => canvas.put(area.point(x, y), '♛', crown),
                // A background fills its cell even where a font's full block does not.
                '@' | '█' => canvas.put(area.point(x, y), ' ', crown),
                _ if y > tile.height() / 2 => canvas.put(area.point(x, y), part, Style::inked(ground, rim)),
                _ => canvas.put(area.point(x, y), part, Style::inked(rim, ground)),
            }
        }
    }
}

fn draw_letter(canvas: &mut Canvas, middle: Point, piece: Piece, has_room: bool) {
    let style = if piece.color == Color::White { Style::REVERSE } else { Style::BOLD };
    if has_room {
        let rim = if piece.rank == Rank::King { "♛ ♛" } else { "( )" };
        canvas.write(Point { x: middle.x - 1, ..middle }, rim, style);
    }
    canvas.put(middle, letter(piece), style);
}

/// The number stands out, and a square with room also gets a bracket on each side.
fn draw_cursor(canvas: &mut Canvas, area: Area, square: Square, mark: Mark) {
    let style = Style { emphasis: Emphasis::Reverse, ..Style::inked(CURSOR, BLACK) };
    canvas.write(area.point(0, 0), &square.to_string(), style);
    if area.height > 1 {
        let style = Style { emphasis: Emphasis::Bold, ..Style::inked(CURSOR, mark.ground()) };
        canvas.put(area.point(0, area.height / 2), '[', style);
        canvas.put(area.point(area.width - 1, area.height / 2), ']', style);
    }
}

pub fn ink_of(side: Color) -> Ink {
    if side == Color::Black { BLACK } else { WHITE }
}
