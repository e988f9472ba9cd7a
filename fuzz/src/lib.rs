//! What the fuzz targets share.

use std::io::Cursor;

use clap::Parser;
use crownhead::cli::Arguments;
use crownhead::{Start, converse};

/// Runs a subcommand whose last argument is a file of these `bytes`, and tells whether it succeeded.
pub fn run_on_file(arguments: &str, bytes: &[u8]) -> bool {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    let words = ["crownhead"].into_iter().chain(arguments.split(' ')).chain(file.path().to_str());
    Arguments::parse_from(words).run().is_ok()
}

/// Whether `input` may set an option that opens a file, or that takes as much memory as it is told to.
pub fn asks_for_resources(input: &[u8]) -> bool {
    let letters = input.iter().filter(|byte| byte.is_ascii_alphabetic());
    let letters: String = letters.map(|letter| char::from(letter.to_ascii_lowercase())).collect();
    ["file", "path", "dir", "hash", "cache", "mbytes", "threads"].iter().any(|word| letters.contains(word))
}

/// Sends `greeting`, `input` and `quit`, which stops every search. No answer may steer a terminal.
pub fn talk(start: Start, greeting: &str, input: &[u8]) {
    if !asks_for_resources(input) {
        let lines = Cursor::new([greeting.as_bytes(), input, b"\nquit\n"].concat());
        let hear = |answer: &str| assert!(answer.chars().all(|c| c == '\n' || !c.is_control()), "{answer:?}");
        converse(start, lines, hear).unwrap();
    }
}
