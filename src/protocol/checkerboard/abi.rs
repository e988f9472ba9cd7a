//! The C types of the CheckerBoard engine interface, for our own library and for hosting others.

use std::ffi::c_int;
use std::time::Duration;

use anyhow::{Context, Result, bail};

use crate::rules::{Color, Piece, Position, Rank, Square};

/// The size of the status line, and the documented size of a reply.
pub const TEXT_SIZE: usize = 1024;

const WHITE: c_int = 1;
const BLACK: c_int = 2;
const MAN: c_int = 4;
const KING: c_int = 8;

/// The `getmove` export.
pub type GetMove = unsafe extern "system" fn(
    board: *mut Board,
    color: c_int,
    maxtime: f64,
    status: *mut std::ffi::c_char,
    play_now: *mut c_int,
    info: c_int,
    moreinfo: c_int,
    description: *mut MoveDescription,
) -> c_int;

/// The `enginecommand` export. It returns 0 for a command that the engine does not know.
pub type EngineCommand =
    unsafe extern "system" fn(command: *const std::ffi::c_char, reply: *mut std::ffi::c_char) -> c_int;

/// The code for a side, as `getmove` takes it.
pub fn color_code(color: Color) -> c_int {
    match color {
        Color::Black => BLACK,
        Color::White => WHITE,
    }
}

/// The side that `code` stands for.
pub fn color_from_code(code: c_int) -> Result<Color> {
    match code {
        BLACK => Ok(Color::Black),
        WHITE => Ok(Color::White),
        _ => bail!("the side to move is {code}, not {WHITE} (White) or {BLACK} (Black)"),
    }
}

/// The code for what stands on a square.
pub fn piece_code(piece: Option<Piece>) -> c_int {
    piece.map_or(0, |piece| color_code(piece.color) | if piece.rank == Rank::King { KING } else { MAN })
}

fn piece_from_code(code: c_int) -> Option<Piece> {
    let color = color_from_code(code & (WHITE | BLACK)).ok()?;
    [Rank::Man, Rank::King].map(|rank| Piece { color, rank }).into_iter().find(|&piece| piece_code(Some(piece)) == code)
}

/// `struct coor`: square 4 is (0, 0) and square 1 is (6, 0).
#[derive(Clone, Copy, Default, PartialEq, Eq, Debug)]
#[repr(C)]
pub struct Coordinates {
    pub x: c_int,
    pub y: c_int,
}

impl From<Square> for Coordinates {
    fn from(square: Square) -> Self {
        Self { x: (7 - square.column()).into(), y: square.row().into() }
    }
}

/// `int board[8][8]`, indexed by the x and then the y of [`Coordinates`].
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[repr(transparent)]
pub struct Board(pub [[c_int; 8]; 8]);

impl Board {
    /// The position with `turn` to move, or why the board holds none. Light squares are not read.
    pub fn position(&self, turn: Color) -> Result<Position> {
        let pieces = Square::all().filter_map(|square| {
            let Coordinates { x, y } = square.into();
            let code = self.0[x as usize][y as usize];
            let unknown = || format!("square {square} holds {code}, which is no piece");
            (code != 0).then(|| piece_from_code(code).map(|piece| (square, piece)).with_context(unknown))
        });
        Position::from_pieces(turn, pieces.collect::<Result<Vec<_>>>()?)
    }
}

impl From<&Position> for Board {
    fn from(position: &Position) -> Self {
        let mut cells = [[0; 8]; 8];
        for square in Square::all() {
            let Coordinates { x, y } = square.into();
            cells[x as usize][y as usize] = piece_code(position.piece_at(square));
        }
        Self(cells)
    }
}

/// `struct CBmove`. Engines for English draughts may leave it empty, so a host reads the move from the board.
#[derive(Clone, Copy, Default, Debug)]
#[repr(C)]
pub struct MoveDescription {
    pub jumps: c_int,
    pub new_piece: c_int,
    pub old_piece: c_int,
    pub from: Coordinates,
    pub to: Coordinates,
    /// The origin, then every landing square.
    pub path: [Coordinates; 12],
    pub captured_squares: [Coordinates; 12],
    pub captured_pieces: [c_int; 12],
}

/// What `getmove` returns: the value of the game for the side that moved.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Claim {
    Draw = 0,
    Win = 1,
    Loss = 2,
    Unknown = 3,
}

/// The three arguments of `getmove` that say how long to think.
#[derive(Clone, Copy, PartialEq, Debug)]
pub struct TimeArguments {
    /// Seconds.
    pub maxtime: f64,
    pub info: c_int,
    pub moreinfo: c_int,
}

/// What [`TimeArguments`] mean.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum TimeMode {
    /// This much on average. The GUI's "infinite" is an average of a hundred days.
    Average(Duration),
    /// No more than this.
    Exact(Duration),
    /// A Fischer clock.
    Clock { remaining: Duration, increment: Duration },
}

impl TimeArguments {
    /// The bit of `info` that says that this move does not follow the last one.
    pub const NEW_GAME: c_int = 1;
    /// The bit of `info` that makes `maxtime` a limit rather than an average.
    pub const EXACT: c_int = 2;
    /// Two bits of `info` from here up give the clock's unit: no clock, or 1, 10 or 100 ms.
    pub const CLOCK_UNIT_SHIFT: u32 = 2;

    pub fn is_new_game(self) -> bool {
        self.info & Self::NEW_GAME != 0
    }

    pub fn mode(self) -> TimeMode {
        // `max` also turns NaN into zero.
        let maxtime = Duration::try_from_secs_f64(self.maxtime.max(0.0)).unwrap_or(Duration::MAX);
        let unit = Duration::from_millis(match (self.info >> Self::CLOCK_UNIT_SHIFT) & 7 {
            0 if self.info & Self::EXACT != 0 => return TimeMode::Exact(maxtime),
            0 => return TimeMode::Average(maxtime),
            // pydraughts uses a third bit, against the API: 4 for its milliseconds and 6 for its tenths.
            1 | 4 | 5 => 1,
            2 => 10,
            _ => 100,
        });
        let packed = self.moreinfo as u32;
        TimeMode::Clock { remaining: unit * (packed >> 16), increment: unit * (packed & 0xffff) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn boards_keep_their_position() {
        let position: Position = "W:W32,K4:B1,K29".parse().unwrap();
        let board = Board::from(&position);
        assert_eq!([board.0[0][0], board.0[6][0], board.0[7][7], board.0[1][7]], [9, 6, 10, 5]);
        assert_eq!(board.position(Color::White).unwrap(), position);
    }

    #[test]
    fn time_modes_are_read_as_the_gui_sends_them() {
        let mode = |maxtime, info, moreinfo: u32| TimeArguments { maxtime, info, moreinfo: moreinfo as c_int }.mode();
        let seconds = Duration::from_secs;
        assert_eq!(mode(2.0, 1, 0), TimeMode::Average(seconds(2)));
        assert_eq!(mode(2.0, 2, 0), TimeMode::Exact(seconds(2)));
        assert_eq!(mode(f64::NAN, 2, 0), TimeMode::Exact(seconds(0)));
        assert_eq!(mode(50.0, 8, 0x7b0c_05dc), TimeMode::Clock { remaining: seconds(315), increment: seconds(15) });
        assert_eq!(mode(5.0, 4, 0xea60_03e8), TimeMode::Clock { remaining: seconds(60), increment: seconds(1) });
        // As pydraughts sends 30, 300 and 600 seconds with an increment of 2.
        for (info, units, remaining) in [(16, 1000, 30), (8, 100, 300), (24, 10, 600)] {
            let clock = TimeMode::Clock { remaining: seconds(remaining.into()), increment: seconds(2) };
            assert_eq!(mode(1.0, info, (remaining * units) << 16 | (2 * units)), clock);
        }
    }
}
