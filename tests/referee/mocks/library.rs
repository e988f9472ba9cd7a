//! A CheckerBoard library with a chosen fault, compiled by the tests. It plays the first move that it finds.
//!
//! `set fault KIND` makes the second move of a game go wrong, and `set log FILE` records the calls.

use std::ffi::{CStr, c_char, c_int};
use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::sync::Mutex;
use std::time::Duration;

type Board = [[c_int; 8]; 8];

const BLACK: c_int = 2;
const KING: c_int = 8;

static FAULT: Mutex<String> = Mutex::new(String::new());
static LOG: Mutex<Option<File>> = Mutex::new(None);
static MOVES: Mutex<u32> = Mutex::new(0);

fn log(line: &str) {
    if let Some(file) = &mut *LOG.lock().unwrap() {
        writeln!(file, "{line}").unwrap();
    }
}

unsafe fn reply(buffer: *mut c_char, text: &str) -> c_int {
    unsafe { buffer.copy_from(format!("{text}\0").as_ptr().cast(), text.len() + 1) };
    1
}

#[unsafe(no_mangle)]
unsafe extern "system" fn enginecommand(command: *const c_char, answer: *mut c_char) -> c_int {
    let command = unsafe { CStr::from_ptr(command) }.to_str().unwrap();
    assert!(command.len() < 256);
    log(command);
    match command.splitn(3, ' ').collect::<Vec<_>>()[..] {
        ["name"] if Path::new("engines/weights").exists() => return unsafe { reply(answer, "Mock with weights") },
        ["set", "dbpath", folder] => return Path::new(folder).is_dir().into(),
        ["name"] => return unsafe { reply(answer, "Mock\nlibrary") },
        ["set", "fault", fault] => *FAULT.lock().unwrap() = fault.to_owned(),
        ["set", "log", file] => *LOG.lock().unwrap() = File::create(file).ok(),
        ["set", "hashsize", _] => return 1 - unsafe { reply(answer, "no memory") },
        _ => return 0,
    }
    1
}

#[unsafe(no_mangle)]
unsafe extern "system" fn getmove(
    board: &mut Board,
    color: c_int,
    _maxtime: f64,
    status: *mut c_char,
    play_now: &mut c_int,
    info: c_int,
    _moreinfo: c_int,
    _description: *mut u8,
) -> c_int {
    log(&format!("getmove info {info} playnow {play_now}"));
    *play_now = 1;
    // Neither may reach the referee's channel.
    println!("bestmove 1-32");
    io::stdin().read_line(&mut String::new()).unwrap();

    let mut moves = MOVES.lock().unwrap();
    *moves = if info & 1 == 1 { 1 } else { *moves + 1 };
    match FAULT.lock().unwrap().as_str() {
        "crash" if *moves == 2 => std::process::abort(),
        "hang" if *moves == 2 => std::thread::sleep(Duration::from_secs(300)),
        "pass" if *moves == 2 => {}
        "wipe" if *moves == 2 => *board = [[0; 8]; 8],
        "scribble" if *moves == 2 => *board = [[77; 8]; 8],
        _ => play(board, color),
    }
    unsafe { reply(status, "depth 5/9 value=12 nodes 300") };
    // A claim of a draw, which must be ignored.
    0
}

fn play(board: &mut Board, color: c_int) {
    let own: Vec<_> = (0..64).map(|cell| (cell / 8, cell % 8)).filter(|&(x, y)| board[x][y] & color != 0).collect();
    let Some(mut at) = own.iter().find_map(|&from| advance(board, from, 2)) else {
        own.iter().find_map(|&from| advance(board, from, 1));
        return;
    };
    while let Some(next) = advance(board, at, 2) {
        at = next;
    }
    // Crowning comes last, since it ends the move.
    crown(board, at);
}

/// Steps or jumps with one piece, and returns where it lands.
fn advance(board: &mut Board, (x, y): (usize, usize), length: isize) -> Option<(usize, usize)> {
    let piece = board[x][y];
    let forward = if piece & BLACK != 0 { 1 } else { -1 };
    let directions = [(1, forward), (-1, forward), (1, -forward), (-1, -forward)];
    directions[..if piece & KING != 0 { 4 } else { 2 }].iter().find_map(|&(dx, dy)| {
        let to = (x.checked_add_signed(dx * length)?, y.checked_add_signed(dy * length)?);
        let over = ((x + to.0) / 2, (y + to.1) / 2);
        if *board.get(to.0)?.get(to.1)? != 0 || (length == 2 && board[over.0][over.1] & 3 & !piece == 0) {
            return None;
        }
        (board[x][y], board[to.0][to.1]) = (0, piece);
        if length == 2 {
            board[over.0][over.1] = 0;
        } else {
            crown(board, to);
        }
        Some(to)
    })
}

fn crown(board: &mut Board, (x, y): (usize, usize)) {
    if y == if board[x][y] & BLACK != 0 { 7 } else { 0 } {
        board[x][y] = board[x][y] & 3 | KING;
    }
}
