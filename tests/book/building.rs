//! `book build` and `book trim`.

use std::process::Stdio;
use std::time::Duration;
use std::{fs, thread};

use super::{Folder, RELEASED_BOOK};
use crate::common::five_piece_folder;

#[test]
fn scores_are_backed_up_and_a_book_is_extended() {
    let folder = Folder::new();
    assert_eq!(folder.build("a.book --positions 60"), 60);
    let first = folder.moves("--book a.book");
    let replies = first.iter().map(|(mv, score)| (score, folder.moves(&format!("--book a.book {mv}"))));
    let followed = Vec::from_iter(replies.filter_map(|(score, replies)| Some((*score, -replies.first()?.1))));
    assert!(followed.len() > 1 && followed.iter().all(|(score, reply)| score == reply), "{followed:?}");

    let before = folder.read("a.book");
    assert_eq!((folder.build("a.book --positions 60"), folder.read("a.book")), (60, before));
    let report = folder.run("book build a.book --nodes 200 --positions 90", "").success();
    assert!(report.starts_with("a.book has 90 positions") && report.ends_with("; 60 were there already\n"), "{report}");
    assert_eq!(fs::read_dir(&folder.0).unwrap().count(), 1);
}

#[test]
fn a_killed_build_keeps_its_searches_and_shuts_out_a_second_one() {
    let folder = Folder::new();
    let mut command = folder.command("book build a.book --from 3-move --nodes 20000 --positions 99999 --threads 1");
    let mut build = command.stderr(Stdio::null()).spawn().unwrap();
    while !fs::exists(folder.0.path().join("a.book")).unwrap() || folder.read("a.book.journal").is_empty() {
        thread::sleep(Duration::from_millis(2));
    }
    assert!(folder.run("book build a.book", "").failure(1).contains("another run is writing"));
    build.kill().unwrap();
    build.wait().unwrap();
    // As if the kill had come within a write.
    folder.write("a.book.journal", [&folder.read("a.book.journal")[..], b"CROWNB"].concat());
    assert!(folder.build("a.book --from 3-move --positions 0") > 0);
    assert!(!folder.moves("--book a.book").is_empty());
}

#[test]
fn shards_grow_apart_and_are_merged() {
    let folder = Folder::new();
    let knows = |book: &str, mv: &str| !folder.moves(&format!("--book {book} {mv}")).is_empty();
    folder.build("1.book --positions 20 --shard 1/2");
    folder.build("2.book --positions 20 --shard 2/2");
    folder.build("all.book --positions 42 --merge 1.book 2.book");
    for mv in ["9-13", "9-14", "10-14", "10-15", "11-15", "11-16", "12-16"] {
        assert!(knows("1.book", mv) != knows("2.book", mv) && knows("all.book", mv), "{mv}");
    }
    assert_eq!(folder.moves("--book all.book").len(), 7);
}

#[test]
fn it_grows_from_games_and_positions_with_databases() {
    let folder = Folder::new();
    folder.write("mine.pdn", "\u{feff}1. 12-16 21-17\r\n2. 16-20 17-13 *\r\n[FEN \"B:WK1,K5:BK10,K14,K15\"] *\r\n");
    let databases = five_piece_folder().display();
    assert_eq!(folder.build(&format!("a.book --from mine.pdn --plies 3 --positions 5 --endgame-path {databases}")), 5);
    assert!(!folder.moves("--book a.book 12-16 21-17 16-20").is_empty());
    assert!(folder.moves("--book a.book 12-16 21-17 16-20 17-13").is_empty());
    assert_eq!(folder.moves("--book a.book --fen B:WK1,K5:BK10,K14,K15")[0].1, 2400);
}

#[test]
fn a_decided_position_ends_the_growth() {
    let folder = Folder::new();
    folder.write("won.fen", "B:WK2:BK1,K14\n");
    assert_eq!(folder.build("a.book --from won.fen --positions 50"), 1);
}

#[test]
fn trimming_keeps_the_scores_of_what_stays() {
    let folder = Folder::new();
    folder.build("a.book --positions 80");
    folder.run("book trim a.book b.book --plies 3", "").success();
    assert!(folder.read("b.book").len() < folder.read("a.book").len() / 2);
    assert_eq!(folder.moves("--book b.book"), folder.moves("--book a.book"));
}

#[test]
fn trimming_replaces_only_a_trimmed_book() {
    let folder = Folder::new();
    folder.build("full.book --positions 20");
    folder.write("built-in.book", include_bytes!("../../src/book/built-in.book"));
    for plies in [1, 2] {
        folder.run(&format!("book trim full.book built-in.book --plies {plies}"), "").success();
        assert!(folder.read("built-in.book").len() <= folder.read("full.book").len());
    }
    let full = folder.read("full.book");
    assert!(folder.run("book trim built-in.book full.book", "").failure(1).contains("--force"));
    assert!(folder.run("book trim full.book full.book --force", "").failure(1).contains("never overwritten"));
    assert_eq!(folder.read("full.book"), full);
    folder.run("book trim built-in.book full.book --force", "").success();
    assert_ne!(folder.read("full.book"), full);
}

#[test]
fn the_makers_of_books_and_networks_replace_other_files_only_by_force() {
    let folder = Folder::new();
    for (command, output) in [
        ("book build --positions 2 --nodes 50", "book"),
        ("selfplay --games 4 --nodes 20 --threads 1", "games"),
        ("train games --epochs 1 --width 128 --threads 1 --output", "net"),
    ] {
        folder.write(output, "my notes");
        assert!(folder.run(&format!("{command} {output}"), "").failure(1).contains("--force"), "{command}");
        assert_eq!(folder.read(output), b"my notes");
        folder.run(&format!("{command} {output} --force"), "").success();
        assert!(folder.read(output).starts_with(b"CROWN"));
        folder.run(&format!("{command} {output}"), "").success();
    }
}

#[test]
fn bad_input_is_named_and_no_file_is_harmed() {
    let folder = Folder::new();
    let cut = &RELEASED_BOOK[..RELEASED_BOOK.len() - 1];
    folder.write("cut.book", cut);
    folder.write("notes.journal", "mine");
    folder.write("illegal.pdn", "11-15 22-18 8-11");
    folder.write("house.pdn", "[Regicide \"true\"] 11-15");
    for (arguments, cause) in [
        ("cut.book", "the book is cut off"),
        ("illegal.pdn", "it is not a Crownhead book"),
        ("notes", "it is no book's journal"),
        ("a.book --merge cut.book", "the book is cut off"),
        ("a.book --from illegal.pdn", "illegal move 8-11"),
        ("a.book --from house.pdn", "game 1, line 1: it has house rules"),
        ("a.book --from missing.pdn", "cannot read missing.pdn"),
    ] {
        let error = folder.run(&format!("book build {arguments}"), "").failure(1);
        assert!(error.contains(cause), "{arguments}: {error}");
    }
    assert_eq!((folder.read("cut.book"), folder.read("notes.journal")), (cut.to_vec(), b"mine".to_vec()));
    assert_eq!(fs::read_dir(&folder.0).unwrap().count(), 4);
}

#[test]
fn it_grows_from_a_repertoires_variations() {
    let folder = Folder::new();
    folder.write("mine.pdn", "1. 12-16 21-17 (24-20 8-12 (10-15 28-24)) 2. 16-20 *");
    assert_eq!(folder.build("a.book --from mine.pdn --plies 4 --positions 8"), 8);
    for line in ["12-16 21-17 16-20", "12-16 24-20 8-12", "12-16 24-20 10-15 28-24"] {
        assert!(!folder.moves(&format!("--book a.book {line}")).is_empty(), "{line}");
    }
}
