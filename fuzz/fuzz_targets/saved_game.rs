//! A game that `play` resumes is saved as one that resumes to the same.
#![no_main]

use crownhead::resave_game;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(saved) = resave_game(bytes) {
        assert_eq!(resave_game(saved.as_bytes()).unwrap(), saved);
    }
});
