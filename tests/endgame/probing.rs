//! `endgame probe`, and the flag that names the databases.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use super::support::WON;
use crate::common::{BINARY, crownhead, run, six_kings_folder};

const SIX_KINGS: &str = "B:WK28,K32:BK2,K3,K4,K13";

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
        ("B:W21,22:B1,2,3", "win"),
        ("W:WK1,K5,K6:BK28,K32", "win"),
        ("B:W21,22,23:B1,2,3", "unknown"),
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
    let six_kings = six_kings_folder();
    let (folder, fen) = (six_kings.path().to_str().unwrap(), SIX_KINGS);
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
        assert!(crownhead(&["endgame", command], "").failure(1).contains("no default folder"));
    }
}

#[test]
fn the_default_folder_is_used_unless_another_is_named_and_is_said_once() {
    let (folder, other) = (six_kings_folder(), super::support::built_folder());
    let with_default = |line: &str, input: &str| {
        run(Command::new(BINARY).args(line.split_whitespace()).env("CROWNHEAD_ENDGAMES", folder.path()), input)
    };
    let said = format!("using the endgame databases of up to 6 pieces in {}", folder.path().display());
    let searches = format!("position fen {SIX_KINGS}\ngo depth 2\ngo depth 2\n");
    for (line, input, proof) in [
        ("", &searches[..], "score cp 99"),
        ("endgame probe", SIX_KINGS, "win"),
        ("analyse - --depth 2", SIX_KINGS, "Black wins"),
        ("evaluate - --depth 2", SIX_KINGS, "true"),
        ("solve - --value-only", SIX_KINGS, "Black wins"),
    ] {
        let run = with_default(line, input);
        assert!(
            (run.stdout.clone() + &run.stderr).matches(&said).count() == 1 && run.stdout.contains(proof),
            "{run:#?}"
        );
    }
    let named = with_default(&format!("endgame probe --endgame-path {}", other.path().display()), SIX_KINGS);
    assert_eq!((&named.stdout[..], &named.stderr[..]), ("unknown\n", ""));
    assert!(
        !with_default("", &format!("setoption name EndgamePieces value 5\n{searches}")).success().contains("using")
    );
    let signature = |output: String| output.lines().last().unwrap().split(' ').next().unwrap().to_owned();
    let without = crownhead(&["bench", "--depth", "10"], "").success();
    assert_eq!(signature(with_default("bench --depth 10", "").success()), signature(without));
}

#[test]
#[cfg(target_os = "linux")]
fn a_build_with_no_folder_goes_to_the_users_data() {
    let home = tempfile::tempdir().unwrap();
    let at_home = |line: &str| {
        let mut command = Command::new(BINARY);
        run(command.args(line.split(' ')).env_remove("CROWNHEAD_ENDGAMES").env("XDG_DATA_HOME", home.path()), "")
    };
    assert_eq!(at_home("endgame probe B:WK2:BK17").stderr, "");
    at_home("endgame build --pieces 2").success();
    assert!(home.path().join("crownhead/endgames/1k0m-1k0m.wld").exists());
    assert!(at_home("endgame verify --samples 10").success().starts_with("ok: 4 files"));
}
