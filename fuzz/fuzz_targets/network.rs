//! A network file that is accepted can be searched with.
#![no_main]

use crownhead::engine::{Control, Engine, Goal, Limits};
use crownhead::rules::{Game, Rules};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    let mut engine = Engine::new();
    if engine.configure(|options| (options.hash, options.eval_file) = (1, Some(file.path().into()))).is_ok() {
        for fen in ["B:W21-32:B1-12", "W:W13,19,20,22,24,31:B3,5,8,11,12,14", "B:WK19,K32,21:BK6,K11,K14"] {
            let (game, limits) =
                (Game::new(fen.parse().unwrap(), Rules::STANDARD), Limits { nodes: Some(50), ..Limits::default() });
            let best = engine.think(&game, Goal::Play, &limits, &Control::new(), |_| ()).best_move();
            assert!(game.legal_moves().contains(&best.unwrap()));
        }
    }
});
