//! `endgame probe`, and the flag that names the databases.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use super::support::WON;
use crate::common::{BINARY, crownhead, five_piece_folder};

#[test]
fn known_endings_need_no_files() {
    for (fen, answer) in [
        ("B:WK2:BK1,K14", "win in 7 plies"),
        (WON, "win in 31 plies"),
        ("W:WK23,K27:B12,K28", "win in 57 plies"),
        ("B:WK8:BK4", "win in 1 ply"),
        ("W:W5:BK1", "loss in 0 plies"),
        ("B:WK2:BK17", "draw"),
        ("W:W:B17", "loss in 0 plies"),
        ("W:W:B1-12", "loss"),
        ("B:W:B1-12", "win"),
        ("B:W14,15,22,23:BK10", "win"),
        ("B:W21,22:B1,2,3", "unknown"),
        ("B:W21-32:B1-12", "unknown"),
        ("B:WK6-8,K14-16,K22-24,K29-31:BK1-4,K9,K10,K12,K17,K19,K25,K27,K28", "unknown"),
    ] {
        assert_eq!(crownhead(&["endgame", "probe", fen], "").success(), format!("{answer}\n"), "{fen}");
    }
}

#[test]
fn positions_are_read_however_they_were_saved() {
    let text = "\u{feff}# two endings\r\n\r\n b:wk2:bk17. \r[FEN \"B:WK32:BK1,K5\"]";
    let utf_16 = Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    for input in [text.as_bytes(), &utf_16] {
        assert_eq!(crownhead(&["endgame", "probe"], input).success(), "draw\nwin in 31 plies\n");
    }
}

#[test]
fn a_list_is_read_as_the_other_subcommands_read_it() {
    let list = "1. B:WK2:BK17\n; a note\nNo. 2: B:WK32:BK1,K5 # Black wins\n";
    assert_eq!(crownhead(&["endgame", "probe"], list).success(), "draw\nwin in 31 plies\n");
}

#[test]
fn a_bad_position_is_named_and_keeps_its_line() {
    let run = crownhead(&["endgame", "probe", "-"], format!("B:W18,33:B1\r\n{}\nB:WK2:BK17\n", "B".repeat(2_000_000)));
    assert_eq!(run.stdout, "unknown\nunknown\ndraw\n");
    let errors = run.failure(1);
    assert!(["line 1", "33", "line 2: the line is too long"].iter().all(|part| errors.contains(part)), "{errors}");
}

#[test]
fn each_position_is_answered_before_the_next_is_read() {
    let mut command = Command::new(BINARY);
    let mut child = command.args(["endgame", "probe"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, mut answer) = (child.stdin.take().unwrap(), String::new());
    writeln!(input, "B:WK2:BK17").unwrap();
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut answer).unwrap();
    assert_eq!(answer, "draw\n");
    drop(input);
    assert!(child.wait().unwrap().success());
}

#[test]
fn every_command_takes_the_folder_by_the_same_flag() {
    let (folder, fen) = (five_piece_folder().to_str().unwrap(), "B:W29,30:B1,2,3");
    let run =
        |command: &str, flag: &[&str]| crownhead(&[&Vec::from_iter(command.split(' ')), flag].concat(), "").success();
    let (probe, analyse) = (format!("endgame probe {fen}"), format!("analyse --fen {fen} --depth 1 --json"));
    let play = format!("play --fen {fen} --side both --depth 1");
    for command in [&probe, &analyse, &play] {
        assert_ne!(run(command, &["--endgame-path", folder]), run(command, &[]), "{command}");
    }
    assert_eq!([["--path", folder], ["--endgame-path", folder]].map(|flag| run(&probe, &flag)), ["win\n"; 2]);
    let option = format!("EndgamePath={folder}");
    assert_eq!(run(&analyse, &["--option", &option]), run(&analyse, &["--endgame-path", folder]));
    for command in ["stats", "verify"] {
        assert!(crownhead(&["endgame", command, "--endgame-path", "no-such"], "").failure(1).contains("no-such"));
        crownhead(&["endgame", command], "").failure(2);
    }
}
