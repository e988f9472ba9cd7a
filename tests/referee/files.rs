//! The files that players are given, when a match resumes.

use std::fs;

use super::support::{Folder, assert_has, mock};
use crate::common::OWN_LIBRARY;

#[test]
fn a_match_is_refused_while_a_players_file_is_changed() {
    for (arguments, flags, file) in [
        ("bot.py", "", "bot.py"),
        ("'my bot.py'", "", "my bot.py"),
        ("'--weights=my net'", "", "my net"),
        ("-c 'python3 bot.py --fast'", "", "bot.py"),
        ("-m bot", "", "bot.py"),
        ("option=BookFile", "--option-a bookfile=my.book", "my.book"),
        ("option=Weights", "--option-a Weights=\"w.bin\"", "w.bin"),
    ] {
        let folder = Folder::new();
        let players = [&mock(arguments)[..], &mock("fault=illegal")];
        let play = |games: u32| folder.run(&players, &format!("{flags} --pdn m.pdn --games {games}"));
        folder.write(file, "first");
        play(1).success();
        let saved = folder.read("m.pdn");
        folder.write(file, "other");
        let name = if arguments == "-m bot" { "bot" } else { file };
        assert_has(&play(2).failure(1), &format!("player A's {name} has changed"));
        fs::remove_file(folder.path(file)).unwrap();
        play(2).failure(1);
        assert_eq!(folder.read("m.pdn"), saved);
        folder.write(file, "first");
        assert_has(&play(2).success(), "Games  2: ");
    }
}

#[test]
fn more_databases_and_a_book_beside_a_library_count_too() {
    let folder = Folder::new();
    ["engines", "db"].iter().for_each(|name| fs::create_dir(folder.path(name)).unwrap());
    let library = format!("engines/{}", OWN_LIBRARY.file_name().unwrap().display());
    fs::copy(&*OWN_LIBRARY, folder.path(&library)).unwrap();
    folder.write("engines/my.book", include_bytes!("../data/version-1.book"));
    let players = [&library, &mock("fault=illegal option=EndgamePath")[..]];
    let flags = "--games 1 --movetime 2 --pdn m.pdn --option-a bookfile=my.book --option-b EndgamePath=db";
    folder.run(&players, flags).success();
    folder.write("db/more.wld", "");
    assert_has(&folder.run(&players, flags).failure(1), "player B's db has changed");
    folder.write("engines/my.book", "");
    assert_has(&folder.run(&players, flags).failure(1), "player A's my.book has changed");
}

#[test]
fn a_players_own_log_may_change() {
    let folder = Folder::new();
    folder.write("old.log", "from another day");
    let players = [&mock("log=old.log late.log")[..], &mock("log=new.log fault=illegal")];
    for games in 1..=3 {
        assert_eq!(folder.json(&players, &format!("--pdn m.pdn --games {games}"))["games"], games);
        // As a player would that writes only when it ends.
        folder.write("late.log", games.to_string());
    }
}

#[test]
fn games_that_name_no_files_are_extended_and_differing_shards_get_a_warning() {
    let folder = Folder::new();
    let players = [&mock("bot.py")[..], &mock("fault=illegal")];
    for shard in ["1", "2"] {
        folder.write("bot.py", shard);
        folder.json(&players, &format!("--games 4 --shard {shard}/2 --pdn {shard}.pdn"));
    }
    assert_has(&folder.run(&[], "--combine 1.pdn 2.pdn").stderr, "differs between games");

    let saved = folder.read("1.pdn");
    folder.write("m.pdn", String::from_iter(saved.split_inclusive('\n').filter(|line| !line.starts_with("[Files "))));
    assert_eq!(folder.json(&players, "--games 3 --pdn m.pdn")["games"], 3);
    folder.write("bot.py", "3");
    assert_has(&folder.run(&players, "--games 4 --pdn m.pdn").failure(1), "bot.py has changed");
}
