//! A small host, written from CheckerBoard's reference and sharing no code with the library.

use std::ffi::{CStr, CString, c_char, c_int};
use std::sync::atomic::{AtomicI32, AtomicU8, Ordering::SeqCst};

use crownhead::rules::{Color, Game, Position, Rank, Square};
use libloading::Library;
use tempfile::TempDir;

use crate::common::OWN_LIBRARY;

pub type Board = [[c_int; 8]; 8];
/// `struct CBmove` is all `int`s.
type Description = [c_int; 67];
type GetMove =
    unsafe extern "system" fn(*mut Board, c_int, f64, *mut c_char, *mut c_int, c_int, c_int, *mut Description) -> c_int;
type EngineCommand = unsafe extern "system" fn(*const c_char, *mut c_char) -> c_int;

/// `maxtime`, `info` and `moreinfo`.
pub type Time = (f64, c_int, c_int);

const GUARD: u8 = 0x55;

/// A buffer with guard bytes after it, which may be read while the library writes it.
pub struct Buffer(Vec<AtomicU8>, usize);

impl Buffer {
    fn new(size: usize) -> Self {
        Self((0..2 * size).map(|index| AtomicU8::new(if index < size { 0 } else { GUARD })).collect(), size)
    }

    fn pointer(&self) -> *mut c_char {
        self.0.as_ptr().cast_mut().cast()
    }

    pub fn text(&self) -> String {
        let bytes: Vec<u8> = self.0.iter().map(|byte| byte.load(SeqCst)).collect();
        assert!(bytes[self.1..].iter().all(|&byte| byte == GUARD), "the buffer was overrun");
        CStr::from_bytes_until_nul(&bytes[..self.1]).unwrap().to_string_lossy().into_owned()
    }
}

/// A copy of the library, as one file loaded twice would share its state between tests.
pub struct Host {
    pub getmove: GetMove,
    pub enginecommand: EngineCommand,
    pub status: Buffer,
    pub play_now: AtomicI32,
    _library: Library,
    pub folder: TempDir,
}

impl Host {
    pub fn new() -> Self {
        let folder = TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
        let copy = folder.path().join(OWN_LIBRARY.file_name().unwrap());
        std::fs::copy(&*OWN_LIBRARY, &copy).unwrap();
        // SAFETY: the library is ours, and these are the documented types of its exports.
        unsafe {
            let library = Library::new(&copy).unwrap();
            Self {
                getmove: *library.get("getmove").unwrap(),
                enginecommand: *library.get("enginecommand").unwrap(),
                status: Buffer::new(1024),
                play_now: AtomicI32::new(0),
                _library: library,
                folder,
            }
        }
    }

    pub fn command(&self, command: impl Into<Vec<u8>>) -> (c_int, String) {
        let (command, reply) = (CString::new(command).unwrap(), Buffer::new(256));
        // SAFETY: both pointers are valid.
        (unsafe { (self.enginecommand)(command.as_ptr(), reply.pointer()) }, reply.text())
    }

    #[track_caller]
    pub fn ask(&self, command: &str) -> String {
        let (is_done, reply) = self.command(command);
        assert_eq!(is_done, 1, "{command}: {reply}");
        reply
    }

    pub fn call(&self, board: &mut Board, color: c_int, (maxtime, info, more): Time) -> (c_int, Description) {
        let mut description = [0; 67];
        let (status, play_now) = (self.status.pointer(), self.play_now.as_ptr());
        // SAFETY: every pointer is valid.
        (unsafe { (self.getmove)(board, color, maxtime, status, play_now, info, more, &mut description) }, description)
    }

    /// Plays the library's move, which must be legal, and returns its claim.
    #[track_caller]
    pub fn play(&self, game: &mut Game, time: Time) -> c_int {
        let position = game.position();
        let mut board = board_of(&position);
        let (claim, _) = self.call(&mut board, color_code(position.turn()), time);
        let mv = game.legal_moves().into_iter().find(|&mv| board_of(&position.after(mv)) == board);
        game.play(mv.unwrap_or_else(|| panic!("no legal move in {position}: {}", self.status.text()))).unwrap();
        claim
    }
}

fn color_code(color: Color) -> c_int {
    if color == Color::Black { 2 } else { 1 }
}

pub fn board_of(position: &Position) -> Board {
    let mut board = Board::default();
    for (index, square) in Square::all().enumerate() {
        if let Some(piece) = position.piece_at(square) {
            let y = index / 4;
            board[6 - 2 * (index % 4) + y % 2][y] =
                color_code(piece.color) | if piece.rank == Rank::King { 8 } else { 4 };
        }
    }
    board
}
