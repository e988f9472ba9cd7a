//! Other engines' databases, through a mock of their driver.

use std::fs;
use std::path::{Path, PathBuf};

use crownhead::endgame::{Databases, Value, set_cache_megabytes};
use tempfile::TempDir;

use super::support::{endgame, probe_in};
use crate::common::{BINARY, compile, crownhead};

const KINGS_AHEAD: &str = "B:W29,30,31:B2,3,K4";

/// As CheckerBoard has them: the driver in a folder, and the databases in `db` below it.
struct Installation(TempDir);

impl Installation {
    fn new(index: &str) -> Self {
        let installation = Self(TempDir::new().unwrap());
        let library = compile(include_str!("mock_driver.rs"), "cdylib", std::env::consts::DLL_SUFFIX);
        fs::copy(library, installation.0.path().join("egdb64.dll")).unwrap();
        fs::create_dir(installation.databases()).unwrap();
        fs::write(installation.databases().join("db.idx"), index).unwrap();
        installation
    }

    fn databases(&self) -> PathBuf {
        self.0.path().join("db")
    }

    /// A line for each time that the driver was opened: the layout, the pieces and the megabytes.
    fn calls(&self) -> String {
        fs::read_to_string(self.databases().join("calls")).unwrap_or_default()
    }

    /// The engine's answers to lines that are separated by ` / `, with `DIR` for the databases.
    fn answers(&self, lines: &str) -> String {
        crownhead(&[], lines.replace(" / ", "\n").replace("DIR", self.databases().to_str().unwrap())).success()
    }
}

#[track_caller]
fn assert_refused(folder: &Path, cause: &str) {
    let run = probe_in(folder, KINGS_AHEAD);
    assert_eq!(run.stdout, "unknown\n");
    let errors = run.failure(1);
    assert!(errors.contains(cause), "{errors}");
}

#[test]
fn values_come_from_the_driver_only_where_it_can_be_trusted() {
    let installation = Installation::new("2 8");
    for (fen, answer) in [
        (KINGS_AHEAD, "win"),
        ("W:W29,30,31:B2,3,K4", "loss"),
        ("W:W29,30,K31:B2,3,K4", "draw"),
        ("W:W29,30,K31:B1,3,4", "loss"),
        // The driver's answer is only a bound.
        ("B:W29,30,32:B2,3,K4", "unknown"),
        // The driver would go by the king that is about to be taken.
        ("B:WK7,29,30,31:B2,3,4", "draw"),
        // White's king threatens both of Black's, and takes one of them.
        ("B:WK15,K29,30:BK11,K18,2", "loss"),
        ("B:W29,30,31:B2,3,K4,5,6", "unknown"),
        ("B:W25,29,30,31:B2,3,K4,5,6", "unknown"),
        ("B:WK2:BK1,K14", "win in 7 plies"),
    ] {
        assert_eq!(probe_in(&installation.databases(), fen).success(), format!("{answer}\n"), "{fen}");
    }
    let five_a_side = Installation::new("9 10");
    assert_eq!(probe_in(&five_a_side.databases(), "B:W25,29,30,31:B2,3,K4,5,6").success(), "win\n");
}

#[test]
fn the_engine_searches_with_them() {
    let installation = Installation::new("9 6");
    let folder = installation.databases();
    let input =
        format!("setoption name EndgamePath value {}\nposition fen {KINGS_AHEAD}\ngo depth 3\n", folder.display());
    let output = crownhead(&[], input).success();
    let last = output.lines().rfind(|line| line.contains(" score cp ")).unwrap();
    let score: i32 = last.split(" score cp ").nth(1).unwrap().split(' ').next().unwrap().parse().unwrap();
    assert!(score > 7000 && !output.contains("error"), "{output}");
}

#[test]
fn one_driver_serves_the_process_and_follows_the_size_of_the_cache() {
    let installation = Installation::new("4 6");
    let [first, second] = [(); 2].map(|()| Databases::from_folder(installation.databases()).unwrap());
    set_cache_megabytes(77);
    let position = KINGS_AHEAD.parse().unwrap();
    assert_eq!((first.probe(&position), second.probe_cached(&position)), (Some(Value::Win), None));
    assert_eq!(installation.calls(), "open 0 6 512\nopen 0 6 77\n");
}

#[test]
fn a_side_to_move_that_the_files_leave_out_is_found_from_its_moves() {
    let installation = Installation::new("9 10 one-sided");
    for (fen, answer) in [
        ("W:W29,30,31:B2,3,K4", "loss"),
        ("W:W29,30,K31:B2,3,K4", "draw"),
        ("W:W29,K30,K31:B2,3,K4", "win"),
        // Only crowning levels the kings.
        ("W:W5,30,31:B12,16,K20", "draw"),
        ("W:WK29,K30,K31:BK2,K3,K4,K8", "unknown"),
    ] {
        assert_eq!(probe_in(&installation.databases(), fen).success(), format!("{answer}\n"), "{fen}");
    }
}

#[test]
fn the_driver_is_opened_once_and_for_no_more_than_the_options_allow() {
    let uci = "setoption name EndgamePath value DIR / setoption name EndgameCache value 77 / setoption name EndgamePieces value";
    let hub = "hub / set-param name=endgame-path value=\"DIR\" / set-param name=endgame-cache value=77";
    for (lines, calls) in [
        (format!("{uci} 6 / isready"), "open 0 6 77\n"),
        (format!("{uci} 6 / go depth 1 / isready / ucinewgame / go depth 1"), "open 0 6 77\n"),
        (format!("{uci} 12 / ucinewgame"), "open 0 10 77\n"),
        (format!("{uci} 4 / isready / go depth 1"), ""),
        (
            format!("{uci} 6 / isready / setoption name EndgamePieces value 8 / go depth 1"),
            "open 0 6 77\nopen 0 8 77\n",
        ),
        (format!("{hub} / ping / set-param name=endgame-pieces value=8 / init"), "open 0 8 77\n"),
    ] {
        let installation = Installation::new("9 10");
        assert!(!installation.answers(&lines).contains("error"), "{lines}");
        assert_eq!(installation.calls(), calls, "{lines}");
    }

    let installation = Installation::new("9 10");
    let path = format!("--option-a=EndgamePath={}", installation.databases().display());
    let flags = ["--option-a=EndgameCache=77", "--option=Hash=1", "--nodes=1", "--games=1"];
    crownhead(&[&["match", BINARY, BINARY, &path], &flags[..]].concat(), "").success();
    assert_eq!(installation.calls(), "open 0 10 77\n");
}

#[test]
fn a_tool_opens_the_driver_after_its_options_and_fails_if_it_cannot() {
    for tool in [&["analyse", "--fen", "B:WK2:BK1,K14"][..], &["play"]] {
        for (index, status) in [("9 10", 0), ("9 10 refuses", 1)] {
            let installation = Installation::new(index);
            let path = format!("--endgame-path={}", installation.databases().display());
            let run = crownhead(&[tool, &[&path, "--option=EndgamePieces=6", "--option=EndgameCache=77"]].concat(), "");
            assert_eq!((run.status, &installation.calls()[..]), (Some(status), "open 0 6 77\n"), "{run:?}");
        }
    }
}

#[test]
fn a_driver_that_cannot_open_says_so_once() {
    for (ending, kind) in [("isready / go depth 1", "error"), ("go depth 1 / go depth 1", "warning")] {
        let installation = Installation::new("9 10 refuses");
        let answers = installation.answers(&format!("setoption name EndgamePath value DIR / {ending}"));
        let said = Vec::from_iter(answers.lines().filter(|line| line.contains("Cannot open db4.cpr")));
        assert!(said.len() == 1 && said[0].contains(kind) && installation.calls().lines().count() == 1, "{answers}");
    }
}

#[test]
fn what_the_driver_cannot_use_safely_is_refused() {
    for (index, cause) in [
        ("7 8", "Italian rules"),
        ("12 8", "Italian rules"),
        ("11 8", "hold distances"),
        ("99 8", "type 99"),
        ("other", "does not recognise"),
        ("2 6 refuses", "could not open them: Cannot open db4.cpr"),
    ] {
        assert_refused(&Installation::new(index).databases(), cause);
    }

    let installation = Installation::new("2 6");
    let folder = installation.databases();
    fs::write(
        folder.join("db4.idx"),
        "BASE0,2,0,2,0,0,b:0/0\r\nBASE0,2,1,1,0,6,b:1/414\r\n6896\r\nBASE3,0,1,0,0,0,w:-\r\n",
    )
    .unwrap();
    fs::write(folder.join("db4.cpr"), [0; 2049]).unwrap();
    probe_in(&folder, KINGS_AHEAD).success();
    fs::write(folder.join("db4.cpr"), [0; 2048]).unwrap();
    assert_refused(&folder, "db4.cpr is cut off");

    for (name, cause) in [("x".repeat(200), "at most 196"), ("Dämme".to_owned(), "in ASCII")] {
        fs::rename(&folder, folder.with_file_name(&name)).unwrap();
        assert_refused(&folder.with_file_name(&name), cause);
        fs::rename(folder.with_file_name(&name), &folder).unwrap();
    }
    fs::write(folder.join("egdb64.dll"), "not a library").unwrap();
    assert_refused(&folder, "cannot load");
    fs::remove_file(folder.join("egdb64.dll")).unwrap();
    fs::remove_file(folder.with_file_name("egdb64.dll")).unwrap();
    assert_refused(&folder, "they need egdb64.dll");
}

#[test]
fn verify_asks_the_driver() {
    assert!(endgame("verify", &Installation::new("9 8").databases(), &[]).success().contains("up to 8 pieces whole"));
    assert!(endgame("verify", &Installation::new("9 8 altered").databases(), &[]).failure(1).contains("altered"));
    // The mock counts kings, which is often wrong.
    assert!(endgame("verify", &Installation::new("9 8 small").databases(), &[]).failure(1).contains("wrongly calls"));
}
