//! Saving and resuming.

use super::{Folder, assert_says};

#[test]
fn a_resumed_game_goes_on_as_if_it_had_not_stopped() {
    let (folder, flags) = (Folder::new(), "--fen B:W21-28:B1-4 --side white --level 2 --seed 5 --regicide");
    folder.play(flags, "21-17\n24-20\nsave whole.pdn\n").success();
    let first_half = folder.play(flags, "21-17\nsave \"halves.pdn\"\n").success();
    assert_says(&first_half, &["Saved as halves.pdn", "crownhead play --resume halves.pdn"]);
    let second_half = folder.play("--resume halves.pdn", "24-20\n").success();
    assert_says(&second_half, &["You play White at level 2", "taking a king wins"]);
    assert_eq!(folder.read("halves.pdn"), folder.read("whole.pdn"));
    assert_eq!(folder.names(), ["halves.pdn", "whole.pdn"]);
}

#[test]
fn a_game_saved_by_the_first_release_goes_on_in_its_file() {
    let folder = Folder::new();
    folder.write("old.pdn", include_str!("../data/saved-game-1.pdn"));
    let output = folder.play("--resume old.pdn", "31x24\n").success();
    assert_says(&output, &["You play Black at level 2", "captures are optional", "Black plays 31x24", "old.pdn"]);
    assert_says(&folder.read("old.pdn"), &["[Seed \"7\"]", "x26", "14-10", "26-31", "32-27", "31x24"]);
}

#[test]
#[cfg(unix)]
fn a_file_name_cannot_steer_the_terminal() {
    let folder = Folder::new();
    let output = folder.play("", "11-15\nsave no/\x1b[2J\nsave \x1b[2J\nnew\nsave \x1b[2J\nsave \x1b[3J\n").success();
    assert_says(&output, &["cannot write", "Saved as", "The last game is in", "exists already", "--resume"]);
    assert!(!output.contains('\x1b'), "{output}");
    assert_eq!(folder.names(), ["\x1b[2J", "\x1b[3J"]);
}

#[test]
fn no_other_file_is_overwritten() {
    let folder = Folder::new();
    folder.write("notes.txt", "mine");
    folder.write("crownhead-1.pdn", "mine");
    let output = folder.play("", "11-15\nsave notes.txt\nsave no/such.pdn\nsave\nsave\nnew\n9-13\nsave\n").success();
    let saved = ["Saved as crownhead-2.pdn", "Saved as crownhead-2.pdn", "Saved as crownhead-3.pdn"];
    assert_says(&output, &[&["notes.txt exists already", "cannot write no/such.pdn"][..], &saved].concat());
    assert_eq!([folder.read("notes.txt"), folder.read("crownhead-1.pdn")], ["mine"; 2]);
    assert!(folder.read("crownhead-2.pdn").contains("1. 11-15") && folder.read("crownhead-3.pdn").contains("1. 9-13"));
    assert_eq!(folder.names().len(), 4);
}

#[test]
fn a_file_with_more_than_the_game_is_only_read() {
    let folder = Folder::new();
    folder.play("", "11-15\nsave game.pdn\n").success();
    let annotated = folder.read("game.pdn").replace("11-15", "11-15 {Old Faithful}");
    folder.write("game.pdn", &annotated);
    let output = folder.play("--resume game.pdn", "undo\n9-13\nsave game.pdn\n").success();
    assert_says(&output, &["game.pdn exists already", "1. 9-13"]);
    assert_eq!(folder.read("game.pdn"), annotated);
}

#[test]
fn a_finished_game_stays_finished() {
    let folder = Folder::new();
    assert_says(&folder.play("", "11-15\nresign\nsave ~/lost.pdn\n").success(), &["crownhead analyse "]);
    let saved = folder.read("lost.pdn");
    assert_says(&folder.play("--resume lost.pdn", "undo\n").success(), &["Black resigned", "Your move"]);
    assert_eq!(folder.read("lost.pdn"), saved);
}

#[test]
fn one_game_of_several_is_chosen_by_number() {
    let folder = Folder::new();
    folder.write("two.pdn", "1. 11-15 23-19 *\n\n1. 9-14 *\n");
    assert_says(&folder.play("--resume two.pdn", "").failure(1), &["two.pdn", "several games", "--game"]);
    assert_says(&folder.play("--resume two.pdn --game 3", "").failure(1), &["no game 3"]);
    let output = folder.play("--resume two.pdn --game 2 --level 1", "22-18\n").success();
    assert_says(&output, &["You play White at level 1", "1. 9-14 22-18"]);
}

#[test]
fn a_bad_file_is_refused_with_its_cause() {
    let folder = Folder::new();
    let files = [
        ("", "no game 1"),
        ("1. 11-15 22-18\n2. 9-13 *", "line 2: illegal move 9-13: you must capture: 15x22"),
        ("[White \"Crownhead\"]\n[Level \"99\"]\n1. 11-15 *", "'99'"),
        ("[White \"Crownhead\"]\n[Seed \"-1\"]\n1. 11-15 *", "'-1'"),
    ];
    for (text, cause) in files {
        folder.write("bad.pdn", text);
        assert_says(&folder.play("--resume bad.pdn", "").failure(1), &["cannot resume bad.pdn", cause]);
    }
    assert_says(&folder.play("--resume missing.pdn", "").failure(1), &["cannot resume missing.pdn"]);
    assert_says(&folder.play("--resume -", "").failure(1), &["standard input"]);
}

#[test]
#[cfg(unix)]
fn a_save_follows_a_link_and_keeps_the_mode() {
    use std::fs;
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = Folder::new();
    let link = folder.0.path().join("link.pdn");
    symlink("game.pdn", &link).unwrap();
    folder.play("", "11-15\nsave link.pdn\n").success();
    fs::set_permissions(&link, fs::Permissions::from_mode(0o600)).unwrap();
    folder.play("--resume link.pdn", "undo\n9-13\n").success();
    assert!(link.is_symlink() && folder.read("game.pdn").contains("1. 9-13"));
    assert_eq!(fs::metadata(&link).unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn resuming_shows_the_readers_warnings() {
    let folder = Folder::new();
    folder.write("game.pdn", "[Result \"Ann\"] 11-15 23-19");
    assert_says(&folder.play("--resume game.pdn", "").stderr, &["'Ann' cannot be read"]);
}
