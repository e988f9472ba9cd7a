//! Calls of the CheckerBoard library. A line is a command or, after a `!`, the arguments of `getmove`.
#![no_main]

use std::array;
use std::ffi::{CString, c_char, c_int, c_void};

// The library's exports are in this crate.
use crownhead as _;

type Board = [[c_int; 8]; 8];

unsafe extern "system" {
    fn enginecommand(command: *const c_char, reply: *mut u8) -> c_int;
    fn getmove(
        board: *mut Board,
        color: c_int,
        maxtime: f64,
        status: *mut u8,
        play_now: *mut c_int,
        info: c_int,
        moreinfo: c_int,
        description: *mut c_void,
    ) -> c_int;
}

const UNTOUCHED: u8 = 0xaa;

/// Checks that `call` leaves a C string of at most `size` bytes, if any.
fn with_buffer(size: usize, call: impl FnOnce(*mut u8)) {
    let mut buffer = [UNTOUCHED; 2048];
    buffer[0] = 0;
    call(buffer.as_mut_ptr());
    assert!(buffer[..size].contains(&0) && buffer[size..].iter().all(|&byte| byte == UNTOUCHED));
}

fn command(text: &[u8]) {
    let Ok(text) = CString::new(text) else { return };
    // SAFETY: the command ends in a zero byte, and the buffer is larger than any reply.
    with_buffer(256, |reply| _ = unsafe { enginecommand(text.as_ptr(), reply) });
}

/// `bytes` are a hexadecimal digit for the colour and for each dark square, then the three time arguments.
fn ask_for_move(bytes: &[u8]) {
    let bytes: [u8; 49] = array::from_fn(|index| bytes.get(index).copied().unwrap_or(b'0'));
    let code = |index: usize| char::from(bytes[index]).to_digit(16).unwrap_or(bytes[index].into()) as c_int;
    let mut board: Board = array::from_fn(|x| array::from_fn(|y| code(1 + 4 * y + x / 2)));
    let maxtime = f64::from_le_bytes(array::from_fn(|index| bytes[33 + index]));
    let [info, moreinfo] = [41, 45].map(|start| c_int::from_le_bytes(array::from_fn(|index| bytes[start + index])));
    let (mut play_now, mut description) = (1, [0 as c_int; 128]);
    with_buffer(1024, |status| {
        let description = description.as_mut_ptr().cast();
        // SAFETY: each pointer is to a local that is at least as large as the interface asks.
        let claim =
            unsafe { getmove(&mut board, code(0), maxtime, status, &mut play_now, info, moreinfo, description) };
        assert!((0..=3).contains(&claim));
    });
}

libfuzzer_sys::fuzz_target!(init: command(b"set hashsize 1"), |input: &[u8]| {
    if !crownhead_fuzz::asks_for_resources(input) {
        for line in input.split(|&byte| byte == b'\n') {
            line.strip_prefix(b"!").map_or_else(|| command(line), ask_for_move);
        }
    }
});
