//! A proof that is accepted claims no more for its position than the built-in databases give it.
#![no_main]

use crownhead::endgame::{Databases, Value};
use crownhead::rules::{Color, Position};

const SECTIONS: [(&str, Color, Value); 4] = [
    ("black wins", Color::Black, Value::Win),
    ("white wins", Color::White, Value::Win),
    ("black holds", Color::Black, Value::Draw),
    ("white holds", Color::White, Value::Draw),
];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if !crownhead_fuzz::run_on_file("solve --verify", bytes) {
        return;
    }
    let mut position = Position::START;
    for line in String::from_utf8_lossy(bytes).to_lowercase().lines().map(str::trim) {
        position = line.split_once("position").and_then(|(_, fen)| fen.parse().ok()).unwrap_or(position);
        if let Some(&(_, side, claimed)) = SECTIONS.iter().find(|&&(title, ..)| title == line)
            && let Some(value) = Databases::default().probe(&position)
        {
            assert!(claimed <= if position.turn() == side { value } else { !value }, "{position}: {line}");
        }
    }
});
