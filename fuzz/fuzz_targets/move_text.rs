//! A FEN, then a move a line. A move that is read is legal, and is written as one that reads the same.
#![no_main]

use crownhead::notation::MoveText;
use crownhead::rules::{Game, Position, Rules};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut lines = text.lines();
    let start = lines.next().and_then(|fen| fen.parse().ok()).unwrap_or(Position::START);
    let mut game = Game::new(start, Rules::STANDARD);
    for line in lines {
        let read = |text: &str| text.parse::<MoveText>().ok()?.resolve(&game).ok();
        let Some(mv) = read(line) else { continue };
        assert_eq!(read(&game.position().route(mv).to_string()), Some(mv));
        game.play(mv).unwrap();
    }
});
