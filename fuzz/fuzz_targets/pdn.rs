//! Every word comes out as a move, a tag or a note, and a game is the same after it is written.
#![no_main]

#[path = "../../tests/pdn/invariant.rs"]
mod invariant;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    invariant::check(bytes);
});
