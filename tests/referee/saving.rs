//! Resuming, and leaving other files alone.

use super::support::{Folder, assert_has, mock, standing};
#[cfg(unix)]
use crate::common;

#[test]
fn a_file_cut_anywhere_is_resumed() {
    let folder = Folder::new();
    folder.write("short.txt", "B:W14,23:B1,10");
    let (a, b) = (mock(""), mock("fault=garbage at=2"));
    let play = || standing(&folder.json(&[&a, &b], "--openings short.txt --games 3 --pdn m.pdn"));
    let expected = play();
    let whole = folder.read("m.pdn");
    let second = whole.find("*\n\n").unwrap() + 3;

    let mut random = fastrand::Rng::with_seed(3);
    let edges = [0, 4, second - 3, second - 2, second - 1, second, second + 1, whole.len() - 3, whole.len() - 2];
    for cut in edges.into_iter().chain((0..8).map(|_| random.usize(..whole.len()))) {
        // A power cut can leave zeros for what was not written.
        let zeros = if cut % 2 == 1 { "\0\0\0" } else { "" };
        folder.write("m.pdn", format!("{}{zeros}", &whole[..cut]));
        assert_eq!(play(), expected, "cut at {cut}");
        assert_eq!(folder.tags("m.pdn", "Round"), ["1", "2", "3"], "cut at {cut}");
        assert_eq!(folder.read("m.pdn").matches("*\n\n").count(), 3, "cut at {cut}");
        let kept = whole[..cut].rfind("*\n").unwrap_or(0);
        assert_eq!(folder.read("m.pdn")[..kept], whole[..kept], "cut at {cut}");
    }
}

#[test]
fn zeros_in_the_last_game_cost_only_that_game() {
    let folder = Folder::new();
    let player = mock("fault=illegal at=2");
    let play = || folder.run(&[&player[..]; 2], "--games 3 --pdn m.pdn");
    play().success();
    let whole = folder.read("m.pdn");
    let last = whole.rfind("[Event").unwrap();
    let blanked = |start: usize| format!("{}{}{}", &whole[..start], "\0".repeat(200), &whole[start + 200..]);
    for text in [blanked(last), blanked(last + 90), "\0".repeat(4096)] {
        folder.write("m.pdn", &text);
        play().success();
        assert_eq!(folder.tags("m.pdn", "Round"), ["1", "2", "3"]);
        assert!(text.starts_with('\0') || folder.read("m.pdn").starts_with(&whole[..last]));
    }
    folder.write("m.pdn", blanked(90));
    assert_has(&play().failure(1), "damaged, and others follow it");
    assert_eq!(folder.read("m.pdn"), blanked(90));
}

#[test]
fn a_finished_match_is_reported_again_or_extended() {
    let folder = Folder::new();
    let player = mock("log=log");
    let first = folder.json(&[&player[..]; 2], "--games 2 --pdn m.pdn");
    let (games, log) = (folder.read("m.pdn"), folder.read("log"));
    assert_eq!(folder.json(&[&player[..]; 2], "--games 2 --pdn m.pdn"), first);
    assert_eq!([folder.read("m.pdn"), folder.read("log")], [games.clone(), log]);

    assert_eq!(folder.json(&[&player[..]; 2], "--games 4 --concurrency 2 --pdn m.pdn")["games"], 4);
    assert!(folder.read("m.pdn").starts_with(&games));
}

#[test]
fn a_file_that_another_program_has_saved_keeps_its_games() {
    let folder = Folder::new();
    let player = mock("fault=illegal at=2");
    folder.json(&[&player[..]; 2], "--games 1 --pdn m.pdn");
    let saved = folder.read("m.pdn");
    let result = &folder.tags("m.pdn", "Result")[0];
    for text in
        [saved.replace('\n', "\r\n"), saved.replace('\n', "\r"), saved.replace('*', result), format!("\u{feff}{saved}")]
    {
        folder.write("m.pdn", &text);
        assert_has(&folder.run(&[&player[..]; 2], "--games 2 --pdn m.pdn").stderr, "resuming after");
        assert!(folder.read("m.pdn").starts_with(text.trim_end()));
    }
}

#[test]
fn another_match_is_refused() {
    let folder = Folder::new();
    let (player, other) = (mock(""), mock("score=1"));
    folder.json(&[&player[..]; 2], "--games 1 --pdn m.pdn");
    let saved = folder.read("m.pdn");
    for (b, flags, cause) in [
        (&other, "", "player B differs"),
        (&player, "--movetime 5", "player A differs"),
        (&player, "--option-b Hash=1", "player B differs"),
        (&player, "--seed 2", "the openings or their seed differ"),
        (&player, "--regicide", "the rules"),
    ] {
        assert_has(&folder.run(&[&player, b], &format!("--pdn m.pdn {flags}")).failure(1), cause);
        assert_eq!(folder.read("m.pdn"), saved);
    }
    folder.write("m.pdn", saved.replace("[Builds \"", "[Builds \"0"));
    assert_has(&folder.run(&[&player[..]; 2], "--pdn m.pdn").failure(1), "program or network has changed");
}

#[test]
fn other_contents_are_left_alone() {
    let folder = Folder::new();
    let player = mock("");
    folder.json(&[&player[..]; 2], "--games 1 --pdn m.pdn");
    let saved = folder.read("m.pdn");
    for text in [
        "my notes".to_owned(),
        "\0".repeat(100_000),
        "[Event \"Club night\"]\n1. 11-15 *\n".to_owned(),
        format!("{saved}my notes"),
        format!("{saved}[Event \"Club night\"]\n1. 11-15 1-0\n"),
        format!("{saved}[Event \"Club night\"]\n1. 11-15 *\n"),
    ] {
        folder.write("m.pdn", &text);
        assert_has(
            &folder.run(&[&player[..]; 2], "--pdn m.pdn").failure(1),
            "something other than the games of a match",
        );
        assert_eq!(folder.read("m.pdn"), text);
    }
    assert_has(&folder.run(&[&player[..]; 2], "--pdn .").failure(1), "not a plain file");
}

/// The file is of release 0.1.0. Its players are a script, so that their checksum does not change with the build.
#[cfg(unix)]
#[test]
fn a_match_of_the_first_release_is_read_and_extended() {
    let folder = Folder::new();
    let saved = include_str!("../data/version-1-match.pdn");
    folder.write("m.pdn", saved);
    let result = folder.json(&[], "--combine m.pdn");
    assert_eq!((standing(&result), &result["a"]["name"]), ([2, 0, 0], &"Crownhead 0.1.0 (A)".into()));

    // A file that this process wrote could be busy, through a fork on another test's thread.
    let write = r#"printf '#!/bin/sh\nexec "$CROWNHEAD"\n' > engine.sh; chmod +x engine.sh"#;
    common::run(std::process::Command::new("sh").args(["-c", write]).current_dir(folder.path(".")), "").success();
    let flags = "--option Hash=1 --limit-a depth=4 --limit-b depth=1 --games 3 --pdn m.pdn";
    let run = common::run(folder.command(&["./engine.sh"; 2], flags).env("CROWNHEAD", common::BINARY), "");
    assert_has(&run.stderr, "resuming after the 2 games");
    assert_has(&run.success(), "Games  3: ");
    assert!(folder.read("m.pdn").starts_with(saved));
}

#[test]
fn force_replaces_other_contents_and_still_resumes() {
    let (folder, player) = (Folder::new(), mock(""));
    for (flag, name) in [("--pdn", "m.pdn"), ("--log", "log")] {
        folder.write(name, "my notes");
        assert_has(&folder.run(&[&player[..]; 2], &format!("--games 1 {flag} {name}")).failure(1), "--force");
        assert_eq!(folder.read(name), "my notes");
    }
    assert_eq!(folder.json(&[&player[..]; 2], "--games 1 --pdn m.pdn --log log --force")["games"], 1);
    assert!(!folder.read("m.pdn").contains("my notes") && !folder.read("log").contains("my notes"));
    assert_has(&folder.run(&[&player[..]; 2], "--games 2 --pdn m.pdn --force").stderr, "resuming after");
}

#[test]
#[cfg(unix)]
fn a_link_outlasts_a_match_that_never_starts() {
    let folder = Folder::new();
    std::os::unix::fs::symlink("m.pdn", folder.path("link")).unwrap();
    folder.run(&[&mock("")[..]; 2], "--games 1 --pdn link --log no/log").failure(1);
    assert_eq!(folder.files(), ["link"]);
}
