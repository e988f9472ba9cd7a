//! `crownhead endgame`, on databases of at most four pieces.
#![cfg(feature = "tools")]

mod common;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use std::time::Duration;

use common::{BINARY, Run, crownhead};
use tempfile::TempDir;

type Files = BTreeMap<String, Vec<u8>>;

/// What one undisturbed build of four pieces leaves.
static BUILT: LazyLock<Files> = LazyLock::new(|| {
    let folder = TempDir::new().unwrap();
    build(folder.path(), "4").success();
    files_in(folder.path())
});

/// Two kings against one, and a position that it holds.
const FILE: &str = "2k0m-1k0m.wld";
const WON: &str = "B:WK32:BK1,K5";

const HEADER_BYTES: usize = 32;
const DICTIONARY_START: usize = HEADER_BYTES + 25;

fn endgame(command: &str, folder: &Path, flags: &[&str]) -> Run {
    crownhead(&[&["endgame", command, folder.to_str().unwrap()], flags].concat(), "")
}

fn build(folder: &Path, pieces: &str) -> Run {
    endgame("build", folder, &["--pieces", pieces])
}

fn probe_in(folder: &Path, fen: &str) -> Run {
    crownhead(&["endgame", "probe", "--path", folder.to_str().unwrap(), fen], "")
}

/// A folder inside counts as an empty file.
fn files_in(folder: &Path) -> Files {
    let entries = fs::read_dir(folder).unwrap().map(Result::unwrap);
    entries
        .map(|entry| (entry.file_name().into_string().unwrap(), fs::read(entry.path()).unwrap_or_default()))
        .collect()
}

fn built_folder() -> TempDir {
    let folder = TempDir::new().unwrap();
    BUILT.iter().for_each(|(name, bytes)| fs::write(folder.path().join(name), bytes).unwrap());
    folder
}

/// `FILE` after `change`.
fn changed(change: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
    let mut bytes = BUILT[FILE].clone();
    change(&mut bytes);
    bytes
}

/// `FILE` after `change`, with its length and checksum made right again.
fn resealed(change: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
    let mut bytes = changed(change);
    let length = (bytes.len() - HEADER_BYTES) as u64;
    bytes[20..28].copy_from_slice(&length.to_le_bytes());
    let checksum = crc32fast::hash(&[&bytes[..28], &bytes[HEADER_BYTES..]].concat());
    bytes[28..HEADER_BYTES].copy_from_slice(&checksum.to_le_bytes());
    bytes
}

#[track_caller]
fn assert_only_whole_databases(folder: &Path) {
    for (name, bytes) in files_in(folder) {
        assert!(name == "unfinished-build" || BUILT[&name] == bytes, "{name}");
    }
}

#[test]
fn the_built_in_table_is_what_the_builder_makes() {
    let folder = TempDir::new().unwrap();
    let file = folder.path().join("distances.bin");
    endgame("distances", &file, &[]).success();
    assert!(fs::read(file).unwrap() == include_bytes!("../src/endgame/distances.bin"));
}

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
fn a_bad_position_is_named_and_keeps_its_line() {
    let run = crownhead(&["endgame", "probe", "-"], format!("B:W18,33:B1\r\n{}\nB:WK2:BK17\n", "B".repeat(100_000)));
    assert_eq!(run.stdout, "unknown\nunknown\ndraw\n");
    let errors = run.failure(1);
    assert!(["line 1", "33", "line 2: it is too long"].iter().all(|part| errors.contains(part)), "{errors}");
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
fn the_counts_are_those_of_an_independent_solver() {
    let stats = endgame("stats", built_folder().path(), &[]).success();
    let numbers = |row: &str| Vec::from_iter(row.split('\t').map(|number| number.parse::<u64>().unwrap()));
    let rows = Vec::from_iter(stats.lines().skip(1).map(numbers));
    assert_eq!(rows.len(), 41);
    for known in [[1, 0, 1, 0, 992, 230, 654, 108, 11, 10], [0, 2, 0, 2, 125_664, 26_945, 95_631, 3088, 109, 108]] {
        assert!(rows.iter().any(|row| row.starts_with(&known)), "{stats}");
    }
    let total = |column: usize| rows.iter().map(|row| row[column]).sum::<u64>();
    assert_eq!((total(5), total(7)), (2_675_270, 2_004_797));
}

#[test]
fn built_files_agree_with_the_rules_and_the_built_in_table() {
    let folder = built_folder();
    let verdict = endgame("verify", folder.path(), &["--samples", "10000"]).success();
    assert!(verdict.starts_with("ok: 41 files are whole, and 410000 random positions"), "{verdict}");
    assert_eq!(probe_in(folder.path(), WON).success(), "win in 31 plies\n");
}

#[test]
fn verify_finds_wrong_values_behind_a_right_checksum() {
    let folder = built_folder();
    let all_lost = resealed(|bytes| (0..512).for_each(|run| bytes[DICTIONARY_START + 5 * run] = 0));
    fs::write(folder.path().join(FILE), all_lost).unwrap();
    assert!(endgame("verify", folder.path(), &["--samples", "100"]).failure(1).contains(FILE));
}

#[test]
fn a_bad_file_is_named_left_unused_and_built_again() {
    let folder = built_folder();
    let path = folder.path().join(FILE);
    for (bytes, cause) in [
        (None, "is missing"),
        (Some(Vec::new()), "cut off"),
        (Some(changed(|bytes| bytes.truncate(2000))), "cut off"),
        (Some(changed(|bytes| *bytes.last_mut().unwrap() ^= 1)), "altered"),
        (Some(changed(|bytes| bytes[8] = 2)), "format version 2"),
        (Some(b"version https://example.org/large-file-pointer".to_vec()), "not a Crownhead endgame database"),
        (Some(BUILT["1k0m-2k0m.wld"].clone()), "other pieces"),
        (Some(resealed(|bytes| bytes[DICTIONARY_START] = 3)), "malformed"),
        (Some(resealed(|bytes| bytes.truncate(bytes.len() - 1))), "values instead of"),
    ] {
        bytes.map_or_else(|| fs::remove_file(&path), |bytes| fs::write(&path, bytes)).unwrap();
        let probe = probe_in(folder.path(), WON);
        assert_eq!(probe.stdout, "win in 31 plies\n");
        for run in [probe, endgame("verify", folder.path(), &[])] {
            let errors = run.failure(1);
            assert!(errors.contains(FILE) && errors.contains(cause), "{errors}");
        }
    }
    assert!(endgame("stats", folder.path(), &[]).failure(1).contains(FILE));
    assert!(build(folder.path(), "4").stderr.contains(FILE));
    assert!(files_in(folder.path()) == *BUILT);
    assert!(build(folder.path(), "4").success().contains("; 0 were built now"));
}

#[test]
fn a_folder_without_databases_is_an_error() {
    let empty = TempDir::new().unwrap();
    for (folder, cause) in [(empty.path(), "has no endgame databases"), (&empty.path().join("absent"), "cannot read")] {
        for run in [endgame("stats", folder, &[]), endgame("verify", folder, &[]), probe_in(folder, WON)] {
            assert!(run.failure(1).contains(cause));
        }
    }
}

#[test]
fn a_killed_build_resumes_and_makes_the_same_files() {
    let folder = TempDir::new().unwrap();
    let mut command = Command::new(BINARY);
    command.args(["endgame", "build", "--pieces", "4", "--threads", "1"]).arg(folder.path()).stdout(Stdio::null());
    let mut child = command.spawn().unwrap();
    while !folder.path().join("2k0m-2k0m.wld").exists() && child.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(2));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    assert_only_whole_databases(folder.path());
    let finished = files_in(folder.path()).len() - 1;

    let summary = build(folder.path(), "4").success();
    let built_now = summary.rsplit(' ').nth(3).unwrap().parse::<usize>().unwrap();
    // One file of a pair may have been finished before the kill.
    assert!(finished > 30 && finished + built_now <= BUILT.len() + 1, "{finished} files, then {summary}");
    assert!(files_in(folder.path()) == *BUILT);
}

/// A limit on the size of files makes a write fail half way, as a full disk does.
#[cfg(unix)]
#[test]
fn a_failed_write_leaves_only_whole_files_and_damaged_work_is_redone() {
    let folder = TempDir::new().unwrap();
    let script = r#"trap '' XFSZ; ulimit -f 40; exec "$0" endgame build "$1" --pieces 4"#;
    let errors = common::run(Command::new("sh").args(["-c", script, BINARY]).arg(folder.path()), "").failure(1);
    assert!(errors.contains("cannot write") && errors.contains("resumes"), "{errors}");
    assert_only_whole_databases(folder.path());

    let scratch = folder.path().join("unfinished-build");
    let (name, mut table) = files_in(&scratch).pop_first().unwrap();
    table[100] ^= 1;
    fs::write(scratch.join(name), table).unwrap();
    build(folder.path(), "4").success();
    assert!(files_in(folder.path()) == *BUILT);
}

#[test]
fn a_build_that_cannot_work_is_refused_before_it_starts() {
    let folder = TempDir::new().unwrap();
    let errors = endgame("build", folder.path(), &["--pieces", "4", "--memory", "0"]).failure(1);
    assert!(errors.contains("MB of memory"), "{errors}");
    assert!(build(folder.path(), "1").failure(2).contains("2..=7"));
    assert!(files_in(folder.path()).is_empty());

    fs::create_dir(folder.path().join("unfinished-build")).unwrap();
    let lock_path = folder.path().join("unfinished-build").join("lock");
    let lock = File::create(&lock_path).unwrap();
    lock.lock().unwrap();
    assert!(build(folder.path(), "2").failure(1).contains("another build is running"));
    assert!(build(&lock_path, "2").failure(1).contains("cannot write in the folder"));
}
