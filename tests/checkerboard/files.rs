//! Books, databases and settings, where CheckerBoard and its users put them.

use std::env::consts::DLL_SUFFIX;
use std::process::Command;
use std::{env, fs, thread};

use crownhead::rules::Game;

use super::host::Host;
use super::{QUICK, game};
use crate::common::compile;

/// Threads share the working folder, so the test runs itself again in a new one, and there this is true.
fn is_in_checkerboards_folder() -> bool {
    if env::var_os("IN_CHECKERBOARDS_FOLDER").is_some() {
        fs::create_dir("engines").unwrap();
        return true;
    }
    let (folder, mut again) = (tempfile::tempdir().unwrap(), Command::new(env::current_exe().unwrap()));
    again.args(["--exact", thread::current().name().unwrap()]).env("IN_CHECKERBOARDS_FOLDER", "1");
    let run = again.current_dir(&folder).output().unwrap();
    assert!(String::from_utf8_lossy(&run.stdout).contains("ok. 1 passed"), "{run:#?}");
    false
}

fn status_after_move(host: &Host, mut game: Game) -> String {
    host.play(&mut game, QUICK);
    host.status.text()
}

#[test]
fn the_settings_file_is_read_at_the_start() {
    if !is_in_checkerboards_folder() {
        return;
    }
    let settings = "\u{feff}# mine\r\nset hashsize 4 ; small\r\n\r\n  ; note\r\nset learning 1\r\nset level 7\t#weak";
    fs::write("engines/crownhead.ini", settings).unwrap();
    let host = Host::new();
    assert_eq!([host.ask("get hashsize"), host.ask("get level")], ["4", "7"]);
    let status = status_after_move(&host, Game::default());
    assert_eq!(status, "error: engines/crownhead.ini: 'set learning 1' is not a setting");
}

#[test]
fn the_installed_databases_are_used_and_opened_once() {
    if !is_in_checkerboards_folder() {
        return;
    }
    let ending = || game("B:W29,30,31:B2,3,K4");
    fs::create_dir("db").unwrap();
    let host = Host::new();
    assert!(host.ask("get dbpath").is_empty() && !status_after_move(&host, ending()).contains("error"));

    fs::write("db/db.idx", "9 8").unwrap();
    assert!(status_after_move(&Host::new(), ending()).contains("they need egdb64.dll"));

    fs::copy(compile(include_str!("../endgame/mock_driver.rs"), "cdylib", DLL_SUFFIX), "egdb64.dll").unwrap();
    let host = Host::new();
    assert!(host.ask("get dbpath").ends_with("db"));
    ["set dbpath db", "set max_dbpieces 6", "set dbmbytes 0"].iter().for_each(|command| _ = host.ask(command));
    assert!(status_after_move(&host, ending()).starts_with("database win"), "{}", host.status.text());
    assert_eq!(fs::read_to_string("db/calls").unwrap(), "open 0 6 1\n");

    drop(host);
    fs::write("db/db.idx", "9 8 refuses").unwrap();
    let host = Host::new();
    host.ask("get gametype");
    assert!(status_after_move(&host, ending()).contains("Cannot open db4.cpr"), "{}", host.status.text());
    assert!(host.command("set check_wld_dir db").1.contains("Cannot open db4.cpr"));

    fs::write("engines/crownhead.ini", "set dbpath").unwrap();
    assert_eq!(Host::new().ask("get dbpath"), "");
}

#[test]
fn a_bare_name_is_a_book_beside_the_library() {
    let host = Host::new();
    let book = host.folder.path().join("my own.book");
    fs::write(&book, include_bytes!("../data/version-1.book")).unwrap();
    host.ask("set bookfile my own.book");
    assert_eq!(host.ask("get bookfile"), book.to_str().unwrap());
    assert_eq!(host.command("set bookfile missing.book").0, 0);
    assert_eq!(host.ask("get bookfile"), book.to_str().unwrap());
    host.ask("set bookfile");
    assert_eq!(host.ask("get bookfile"), "");
}

#[test]
fn a_setting_that_stands_refused_reaches_the_status_line_and_the_book_stays() {
    let host = Host::new();
    for command in ["set bookfile missing.book", "set hashsize lots", "set dbpath nowhere", "set hashsize 1"] {
        host.command(command);
    }
    for expected in ["missing.book", "nowhere", "book move, "] {
        let status = status_after_move(&host, Game::default());
        assert!(status.contains(expected) && status.starts_with("error: ") != status.starts_with("book"), "{status}");
    }
}
