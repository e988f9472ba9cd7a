//! The book and `Variety` in the engine.

use std::collections::HashSet;

use crownhead::engine::{Control, Engine, Goal, Limits};
use crownhead::rules::{Game, Move};

use super::{Folder, RELEASED_BOOK};

const BOOK_ON: &str = "setoption name OwnBook value true\n";

#[test]
fn the_book_answers_only_in_a_standard_game_and_when_it_is_asked_for() {
    let folder = Folder::new();
    let answer = |commands: &str| folder.run("", commands).success();
    let output = answer(&format!("{BOOK_ON}position startpos moves 11-15\ngo movetime 600000\n"));
    let best = output.rsplit("bestmove ").next().unwrap().trim();
    let moves = folder.moves("11-15");
    assert!(
        output.starts_with("info string book move\n") && moves.contains(&(best.to_owned(), moves[0].1)),
        "{output}"
    );
    assert!(!answer("go depth 2\n").contains("book"));
    for commands in [
        "go depth 2 searchmoves 9-13 11-15",
        "go infinite\nstop",
        "go mate 1",
        "setoption name MultiPV value 2\ngo depth 2",
        "setoption name Regicide value true\ngo depth 2",
        "setoption name Search value minimax\ngo depth 2",
    ] {
        let output = answer(&format!("{BOOK_ON}{commands}\n"));
        assert!(output.contains("info depth") && !output.contains("book"), "{commands}: {output}");
    }
    let hub = |go| answer(&format!("hub\nset-param name=own-book value=true\nlevel depth=2\ngo {go}\n"));
    assert!(hub("think").contains("message=\"book move\"") && !hub("analyze").contains("book move"));
}

#[test]
fn after_a_damaged_book_the_engine_searches() {
    let folder = Folder::new();
    folder.write("old.book", RELEASED_BOOK);
    folder.write("cut.book", &RELEASED_BOOK[..40]);
    let answer = |files: &[&str]| {
        let options = String::from_iter(files.iter().map(|file| format!("setoption name BookFile value {file}\n")));
        folder.run("", &format!("{BOOK_ON}{options}go depth 2\n")).success()
    };
    let output = answer(&["old.book", "cut.book"]);
    assert!(output.starts_with("info string error: cannot load the book cut.book: the book is cut off"), "{output}");
    assert!(output.contains("info depth 2") && output.contains("bestmove") && !output.contains("book move"));
    assert!(answer(&["cut.book", "old.book"]).contains("book move"));
    assert!(answer(&["cut.book", "<empty>"]).contains("book move"));
}

/// The first eight plies of the engine against itself.
fn opening(own_book: bool, variety: usize, seed: usize) -> Vec<Move> {
    let (mut engine, mut game) = (Engine::new(), Game::default());
    engine.configure(|it| (it.hash, it.own_book, it.variety, it.seed) = (1, own_book, variety, seed)).unwrap();
    let limits = Limits { depth: Some(4), ..Limits::default() };
    for _ in 0..8 {
        let mut last_report = None;
        let analysis = engine.think(&game, Goal::Play, &limits, &Control::new(), |it| last_report = Some(it.clone()));
        assert_eq!((analysis.lines.len(), last_report), (1, Some(analysis.clone())));
        game.play(analysis.best_move().unwrap()).unwrap();
    }
    game.played().to_vec()
}

#[test]
fn variety_follows_the_seed_in_the_book_and_out_of_it() {
    let count = |own_book, variety| HashSet::<_>::from_iter((0..40).map(|seed| opening(own_book, variety, seed))).len();
    let counts = [count(true, 10), count(false, 10), count(false, 0)];
    assert!(counts[0] >= 35 && counts[1] >= 35 && counts[2] == 1, "{counts:?}");
    assert_eq!(opening(true, 10, 7), opening(true, 10, 7));
}
