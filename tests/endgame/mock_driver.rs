//! A stand-in for `egdb64.dll`, compiled by the tests. It reads its kind, its pieces and how to behave from `db.idx`,
//! and adds a line to `calls` for each time that it is opened.
//!
//! The side with more kings wins, and Black if it has square 1. Nothing else about a position counts, so a value
//! around a capture is wrong, as the real driver's is.

use std::ffi::{CStr, c_char, c_int};
use std::fs;
use std::io::Write;
use std::path::PathBuf;

#[repr(C)]
pub struct Handle {
    lookup: extern "C" fn(*mut Handle, *const [u32; 4], c_int, c_int) -> c_int,
    reset_stats: usize,
    get_stats: usize,
    verify: extern "C" fn(*mut Handle) -> c_int,
    close: extern "C" fn(*mut Handle) -> c_int,
    is_altered: bool,
    has_small_endings: bool,
    is_one_sided: bool,
}

fn folder(name: *const c_char) -> PathBuf {
    unsafe { CStr::from_ptr(name) }.to_str().unwrap().into()
}

fn index(name: *const c_char) -> String {
    fs::read_to_string(folder(name).join("db.idx")).unwrap()
}

#[unsafe(no_mangle)]
pub extern "C" fn egdb_identify(name: *const c_char, kind: &mut c_int, pieces: &mut c_int) -> c_int {
    let numbers = Vec::from_iter(index(name).split_whitespace().map_while(|word| word.parse().ok()));
    let [found_kind, found_pieces] = numbers[..] else { return 1 };
    (*kind, *pieces) = (found_kind, found_pieces);
    0
}

#[unsafe(no_mangle)]
pub extern "C" fn egdb_open(
    layout: c_int,
    pieces: c_int,
    megabytes: c_int,
    name: *const c_char,
    message: extern "C" fn(*const c_char),
) -> *mut Handle {
    let mut calls = fs::File::options().create(true).append(true).open(folder(name).join("calls")).unwrap();
    writeln!(calls, "open {layout} {pieces} {megabytes}").unwrap();
    message(c"Available RAM: plenty\n".as_ptr());
    if index(name).contains("refuses") {
        message(c"Cannot open db4.cpr\n".as_ptr());
        return std::ptr::null_mut();
    }
    let [is_altered, has_small_endings, is_one_sided] = ["altered", "small", "one-sided"].map(|word| index(name).contains(word));
    let handle = Handle { lookup, reset_stats: 0, get_stats: 0, verify, close, is_altered, has_small_endings, is_one_sided };
    Box::into_raw(Box::new(handle))
}

extern "C" fn lookup(handle: *mut Handle, board: *const [u32; 4], color: c_int, is_cached_only: c_int) -> c_int {
    let [black, white, kings, _] = unsafe { *board };
    let lead = (black & kings).count_ones() as i32 - (white & kings).count_ones() as i32 + 12 * (black & 1) as i32;
    match (if color == 0 { lead } else { -lead }).signum() {
        _ if (black | white).count_ones() <= 4 && unsafe { !(*handle).has_small_endings } => 0,
        // White's turn is left out, and with seven pieces Black's too.
        _ if unsafe { (*handle).is_one_sided } && (color == 1 || (black | white).count_ones() == 7) => 0,
        _ if is_cached_only != 0 => -1,
        _ if white >> 31 == 1 => 5,
        1 => 1,
        -1 => 2,
        _ => 3,
    }
}

extern "C" fn verify(handle: *mut Handle) -> c_int {
    unsafe { (*handle).is_altered }.into()
}

extern "C" fn close(handle: *mut Handle) -> c_int {
    drop(unsafe { Box::from_raw(handle) });
    0
}
