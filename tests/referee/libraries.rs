//! CheckerBoard libraries as players.

use std::env::consts::DLL_SUFFIX;
use std::fs;

use super::support::{Folder, LIBRARY, assert_has, library, mock};
use crate::common::OWN_LIBRARY;

#[test]
fn two_copies_play_whole_games_whatever_they_print_or_claim() {
    let folder = Folder::new();
    let result = folder.json(&[&LIBRARY, &LIBRARY], "--games 4 --tc 600+1 --pdn m.pdn --option-a Log=a.log");
    assert_eq!(folder.tags("m.pdn", "Termination"), ["normal"; 4]);
    assert_eq!(result["a"]["name"], "Mock library (A)");
    assert_eq!(result["a"]["depth"], 5.0);
    assert_has(&folder.read("m.pdn"), "{+0.12/5 ");

    // One call warms the library up. After that it gets every move, with a history from the second of each game.
    let log = folder.read("a.log");
    let count = |start| log.lines().filter(|line| line.starts_with(start)).count() as u64;
    let moves = result["a"]["moves"].as_u64().unwrap();
    assert_eq!(count("getmove info 1 playnow 0"), 1 + 4);
    assert_eq!([count("getmove info 0 playnow 0"), count("set gamehist ")], [moves - 4; 2]);
}

#[test]
fn a_faulty_library_loses_and_is_loaded_again() {
    for (fault, termination, reason) in [
        ("crash", "crash", "it ended with"),
        ("pass", "illegal move", "it made no move"),
        ("wipe", "illegal move", "no legal move leads to"),
        ("scribble", "illegal move", "holds 77, which is no piece"),
    ] {
        let folder = Folder::new();
        let result = folder.json(&[&mock(""), &LIBRARY], &format!("--games 2 --pdn m.pdn --option-b fault={fault}"));
        assert_eq!([&result["wins"], &result["b"]["faults"][termination], &result["b"]["moves"]], [2; 3]);
        assert_has(&folder.tags("m.pdn", "Reason")[1], reason);
    }
}

#[test]
fn a_library_that_hangs_loses() {
    let result = Folder::new().json(&[&mock(""), &LIBRARY], "--games 1 --movetime 1 --timeout 3 --option-b fault=hang");
    assert_eq!(result["b"]["faults"]["hang"], 1);
}

#[test]
fn a_library_that_cannot_play_fails_the_command() {
    let folder = Folder::new();
    let text_file = format!("text{DLL_SUFFIX}");
    folder.write(&text_file, "not a library");
    for (player, flags, cause) in [
        (text_file.as_str(), "", "cannot load the library"),
        ("missing.dll", "", "cannot load the library"),
        (&library(""), "", "does not export getmove"),
        (&LIBRARY, "--option-a style=wild", "does not accept 'set style wild'"),
        (&LIBRARY, "--option-a hashsize=9", "and replies 'no memory'"),
        (&LIBRARY, &format!("--option-a log={}", "x".repeat(248)), "at most 255 bytes"),
        (&LIBRARY, "--depth 3", "can only be given time: add --limit-a"),
    ] {
        assert_has(&folder.run(&[player, &mock("")], flags).failure(1), cause);
    }
}

#[test]
fn an_installed_library_runs_in_checkerboards_folder_and_finds_the_users_paths() {
    let folder = Folder::new();
    let player = format!("CheckerBoard/engines/mock{DLL_SUFFIX}");
    ["CheckerBoard/engines", "mine"].iter().for_each(|name| fs::create_dir_all(folder.path(name)).unwrap());
    fs::copy(&*LIBRARY, folder.path(&player)).unwrap();
    folder.write("CheckerBoard/engines/weights", "");
    let run = folder.run(&[&player, &LIBRARY], "--games 1 --option-a dbpath=mine --limit-b movetime=5");
    assert_has(&run.stderr, "Mock with weights may keep these options after the match");
    assert_has(&run.stderr, "Mock library may look at its clock too rarely");
    assert_has(&run.success(), "Mock with weights against Mock library");
}

#[test]
fn our_own_library_reports_its_speed() {
    let flags = "--games 1 --movetime 2 --option-a hashsize=1 --option-a book=0";
    let result = Folder::new().json(&[OWN_LIBRARY.to_str().unwrap(), &mock("fault=illegal at=4")], flags);
    assert!(result["a"]["nodes_per_second"].as_u64() > Some(0), "{result}");
}
