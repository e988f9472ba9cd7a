//! A fault loses one game, and the match goes on.

use super::support::{Folder, assert_has, mock, standing};
use crate::common::BINARY;

/// A fails in its third move of the first game only. It must get a new process, and play the second game out.
#[track_caller]
fn assert_forfeit(fault: &str, flags: &str, termination: &str, reason: &str) {
    let folder = Folder::new();
    let faulty = mock(&format!("fault={fault} at=3 once=marker log=a.log"));
    let result = folder.json(&[&faulty, &mock("log=b.log")], &format!("--games 2 --pdn m.pdn {flags}"));
    assert_eq!(folder.tags("m.pdn", "Termination"), [termination, "normal"]);
    assert_eq!(folder.tags("m.pdn", "Result")[0], "0-1");
    assert_has(&folder.tags("m.pdn", "Reason")[0], reason);
    assert_eq!([&result["a"]["faults"][termination], &result["a"]["forfeits"], &result["b"]["forfeits"]], [1, 1, 0]);
    let starts = |log| folder.read(log).lines().filter(|&line| line == "uci").count();
    assert_eq!([starts("a.log"), starts("b.log")], [2, 1]);
    assert_eq!(standing(&folder.json(&[], "--combine m.pdn")), standing(&result));
}

#[test]
fn an_illegal_move_loses() {
    assert_forfeit("illegal", "--depth 1", "illegal move", "Black forfeits: illegal move 1-32");
}

#[test]
fn garbage_for_a_move_loses_and_stays_text() {
    assert_forfeit("garbage", "--depth 1", "illegal move", r#"'\"]}{*' is not a move"#);
    assert_forfeit("empty", "--depth 1", "illegal move", "'' is not a move");
}

#[test]
fn a_crash_loses() {
    assert_forfeit("crash", "--depth 1", "crash", "101");
}

#[test]
fn a_hang_loses() {
    assert_forfeit("hang", "--movetime 1 --timeout 3", "hang", "no answer to 'go'");
}

#[test]
fn endless_output_is_a_hang() {
    assert_forfeit("flood", "--depth 1 --timeout 3", "hang", "no answer to 'go' in 3.0 s");
}

#[test]
fn a_hang_on_the_clock_is_a_flag_fall() {
    assert_forfeit("hang", "--tc 2+0.1", "time forfeit", "ms that it had left");
}

#[test]
fn slow_moves_add_up_to_a_flag_fall_unless_there_is_a_margin() {
    let folder = Folder::new();
    let players = [&mock("sleep=20")[..], &mock("")];
    let flags = "--games 1 --limit-a tc=0.05+0.001 --limit-b depth=1";
    assert_eq!(folder.json(&players, flags)["a"]["faults"]["time forfeit"], 1);
    assert_eq!(folder.json(&players, &format!("{flags} --margin 60000"))["a"]["forfeits"], 0);
}

#[test]
fn noise_and_an_exit_between_games_are_no_faults() {
    let result = Folder::new().json(&[&mock("fault=noise"), &mock("fault=one-game")], "--games 3 --depth 1");
    assert_eq!([&result["games"], &result["a"]["forfeits"], &result["b"]["forfeits"]], [3, 0, 0]);
}

#[test]
fn a_player_that_cannot_start_fails_the_command() {
    let folder = Folder::new();
    for (player, flags, cause) in [
        ("./no-such-engine".to_owned(), "", "cannot start B (./no-such-engine): "),
        (mock("fault=stillborn"), "", "it ended with exit"),
        (format!("\"{BINARY}\" --no-such-flag"), "", "after writing: "),
        (mock("fault=mute"), "--timeout 3", "no answer to 'uci' or 'ugi' in 3.0 s"),
    ] {
        let message = folder.run(&[&mock(""), &player], &format!("--pdn m.pdn {flags}")).failure(1);
        assert_has(&message, "cannot start B");
        assert_has(&message, cause);
        assert_eq!(folder.files(), [""; 0]);
    }
}
