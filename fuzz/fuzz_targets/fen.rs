//! A FEN that is read is written as one that reads the same, and its moves can be played.
#![no_main]

use crownhead::notation::Fen;
use crownhead::rules::{Position, Rules};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(fen) = text.parse::<Fen>() else { return };
    assert_eq!(fen.position.to_string().parse::<Position>().unwrap(), fen.position);
    let mut game = fen.to_game(Rules::STANDARD);
    for mv in game.legal_moves() {
        game.play(mv).unwrap();
        game.outcome();
        assert_eq!(game.position().to_string().parse::<Position>().unwrap(), game.position());
        game.undo();
    }
});
