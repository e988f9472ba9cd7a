//! A book that is accepted gives legal moves.
#![no_main]

use crownhead::engine::{Control, Engine, Goal, Limits};
use crownhead::rules::Game;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    let (mut engine, mut game) = (Engine::new(), Game::default());
    if engine.configure(|it| (it.hash, it.own_book, it.book_file) = (1, true, Some(file.path().into()))).is_ok() {
        for _ in 0..4 {
            let limits = Limits { depth: Some(1), ..Limits::default() };
            game.play(engine.think(&game, Goal::Play, &limits, &Control::new(), |_| ()).best_move().unwrap()).unwrap();
        }
    }
});
