//! Drawing the board. Whatever a colour says about a move, a shape says too.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Color as Ink, Style};

use super::controls::Controls;
use super::layout::{Layout, Tile};
use crate::commands::play::contest::Contest;
use crate::rules::{Bitboard, Color, Piece, Rank, Route, Square};

const LIGHT_SQUARE: Ink = Ink::Indexed(187);
pub const DARK_SQUARE: Ink = Ink::Indexed(65);
const TRAIL: Ink = Ink::Indexed(136);
const CHOSEN: Ink = Ink::Indexed(32);
const LANDING: Ink = Ink::Indexed(74);
const VICTIM: Ink = Ink::Indexed(167);
const BLACK: Ink = Ink::Indexed(16);
const WHITE: Ink = Ink::Indexed(231);
const NUMBER: Ink = Ink::Indexed(254);
const GOLD: Ink = Ink::Indexed(220);
const DARK_GOLD: Ink = Ink::Indexed(130);
const CURSOR: Ink = Ink::Indexed(226);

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

/// If false, colours will not be shown, so shapes must say everything.
pub fn has_colour() -> bool {
    std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

pub fn draw(buffer: &mut Buffer, layout: &Layout, contest: &Contest, controls: &Controls) {
    let marks = marks(contest, controls);
    for (area, square) in layout.places() {
        let Some(square) = square else {
            area.positions()
                .for_each(|at| _ = buffer[at].set_char(if has_colour() { ' ' } else { '░' }).set_bg(LIGHT_SQUARE));
            continue;
        };
        let mark = marks.iter().find(|(_, squares)| squares.contains(square)).map_or(Mark::None, |&(mark, _)| mark);
        draw_square(buffer, area, layout.tile, square, contest.game.position().piece_at(square), mark);
        if controls.cursor == Some(square) {
            draw_cursor(buffer, area, square);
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

fn draw_square(buffer: &mut Buffer, area: Rect, tile: Tile, square: Square, piece: Option<Piece>, mark: Mark) {
    buffer.set_style(area, (NUMBER, mark.ground()));
    buffer.set_string(area.x, area.y, square.to_string(), Style::new());
    let middle = (area.x + area.width / 2, area.y + area.height / 2);
    match piece {
        Some(piece) if !has_colour() => draw_letter(buffer, middle, piece, area.height > 1),
        Some(piece) if area.height > 1 => draw_disc(buffer, area, tile, piece, mark.ground()),
        Some(piece) => {
            buffer[middle].set_char(if piece.rank == Rank::King { '♛' } else { '●' }).set_fg(ink_of(piece.color));
        }
        None => {}
    }
    if let Some(sign) = mark.sign() {
        buffer[if piece.is_some() { (area.right() - 1, area.y) } else { middle }].set_char(sign);
    }
}

fn draw_disc(buffer: &mut Buffer, area: Rect, tile: Tile, piece: Piece, ground: Ink) {
    let body = ink_of(piece.color);
    // On a small disc a gold rim would hide whose king it is.
    let rim = if piece.rank == Rank::King && area.height > 2 { GOLD } else { body };
    let crown = if piece.color == Color::Black { GOLD } else { DARK_GOLD };
    for (at, part) in area.positions().zip(tile.iter().flat_map(|row| row.chars())) {
        let (part, inks) = match part {
            ' ' => continue,
            '@' if piece.rank == Rank::King => ('♛', (crown, body)),
            // A background fills its cell even where a font's full block does not.
            '@' | '█' => (' ', (crown, body)),
            _ if at.y > area.y + area.height / 2 => (part, (ground, rim)),
            _ => (part, (rim, ground)),
        };
        buffer[at].set_char(part).set_style(inks);
    }
}

fn draw_letter(buffer: &mut Buffer, (x, y): (u16, u16), piece: Piece, has_room: bool) {
    let style = if piece.color == Color::White { Style::new().reversed() } else { Style::new().bold() };
    if has_room {
        buffer.set_string(x - 1, y, if piece.rank == Rank::King { "♛ ♛" } else { "( )" }, style);
    }
    buffer[(x, y)].set_char(piece.letter()).set_style(style);
}

/// The number stands out, and a square with room also gets a bracket on each side.
fn draw_cursor(buffer: &mut Buffer, area: Rect, square: Square) {
    buffer.set_string(area.x, area.y, square.to_string(), Style::from((CURSOR, BLACK)).reversed());
    if area.height > 1 {
        for (x, bracket) in [(area.x, "["), (area.right() - 1, "]")] {
            buffer.set_string(x, area.y + area.height / 2, bracket, Style::from(CURSOR).bold());
        }
    }
}

pub fn ink_of(side: Color) -> Ink {
    if side == Color::Black { BLACK } else { WHITE }
}
