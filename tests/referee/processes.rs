//! Signals to the runner, and what becomes of its children.

use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use super::support::{Folder, assert_has, mock};
use crate::common;

#[track_caller]
fn wait_until(condition: impl Fn() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < Duration::from_secs(60), "it never happened");
        thread::sleep(Duration::from_millis(20));
    }
}

fn is_running(pid: &str) -> bool {
    // An orphan stays a zombie where nothing reaps it, as in some containers.
    if cfg!(target_os = "linux") {
        return std::fs::read_to_string(format!("/proc/{pid}/stat")).is_ok_and(|stat| !stat.contains(") Z "));
    }
    common::run(Command::new("ps").args(["-p", pid]), "").status == Some(0)
}

#[track_caller]
fn assert_no_survivor(folder: &Folder) {
    let pids = folder.read("pids");
    assert!(pids.lines().count() >= 2);
    wait_until(|| !pids.lines().any(is_running));
}

/// A match in which A hangs in the third game, with a child of its own.
struct Stuck {
    folder: Folder,
    players: [String; 2],
    flags: String,
}

impl Stuck {
    fn start(flags: &str) -> (Self, Child) {
        let folder = Folder::new();
        folder.write("won.txt", "B:WK8:BK4");
        // Only Black moves, so A's second move is in the third game.
        let players = [mock("fault=hang at=2 once=marker pids=pids"), mock("pids=pids")];
        let stuck = Self { folder, players, flags: format!("--openings won.txt --games 4 --depth 1 {flags}") };
        let mut command = stuck.command();
        let runner = command.process_group(0).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        wait_until(|| stuck.folder.read("pids").lines().count() == 3 && stuck.saved_games() == 2);
        (stuck, runner)
    }

    fn command(&self) -> Command {
        self.folder.command(&[&self.players[0], &self.players[1]], &self.flags)
    }

    fn saved_games(&self) -> usize {
        self.folder.files().iter().map(|file| self.folder.read(file).matches("*\n\n").count()).sum()
    }

    #[track_caller]
    fn assert_resumes(&self) {
        let run = common::run(&mut self.command(), "");
        assert_has(&run.stderr, "resuming after the 2 games");
        assert_has(&run.success(), "Games  4: +2 -2 =0");
    }
}

/// Signals the runner's whole group, as a terminal does.
fn signal(runner: &Child, signal: libc::c_int) {
    // SAFETY: `killpg` takes no pointers, and the runner leads a group of its own.
    assert_eq!(unsafe { libc::killpg(runner.id() as i32, signal) }, 0);
}

#[test]
fn a_kill_leaves_no_child_and_loses_no_game() {
    let (stuck, mut runner) = Stuck::start("--pdn m.pdn");
    assert_has(&common::run(&mut stuck.command(), "").failure(1), "another match is writing to it");
    runner.kill().unwrap();
    runner.wait().unwrap();
    assert_no_survivor(&stuck.folder);
    stuck.assert_resumes();
    assert_eq!(stuck.folder.tags("m.pdn", "Round"), ["1", "2", "3", "4"]);
}

#[test]
fn a_killed_tournament_plays_each_game_once() {
    let folder = Folder::new();
    folder.write("won.txt", "B:WK8:BK4");
    let players = [&mock("pids=pids")[..], &mock("pids=pids"), &mock("pids=pids fault=hang once=marker")];
    let flags = "--openings won.txt --games 4 --depth 1 --timeout 600 --concurrency 2 --pdn m.pdn";
    let mut runner = folder.command(&players, flags).stderr(Stdio::null()).spawn().unwrap();
    // One game is stuck, and holds up none of the others.
    wait_until(|| folder.read("m.pdn").matches("*\n\n").count() == 11);
    runner.kill().unwrap();
    runner.wait().unwrap();
    assert_no_survivor(&folder);
    let saved = folder.read("m.pdn");
    assert_has(&folder.run(&players, flags).success(), "3 players, 12 games");
    assert!(folder.read("m.pdn").starts_with(&saved));
    assert_eq!(folder.tags("m.pdn", "Termination"), ["normal"; 12]);
}

#[test]
fn an_interrupt_reports_so_far_and_resumes_even_with_no_file_named() {
    let (stuck, runner) = Stuck::start("");
    signal(&runner, libc::SIGINT);
    let output = runner.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert_has(&String::from_utf8_lossy(&output.stdout), "Games  2: +1 -1 =0");
    assert_has(&String::from_utf8_lossy(&output.stderr), "the same command resumes");
    assert_no_survivor(&stuck.folder);
    stuck.assert_resumes();
    assert_eq!(stuck.saved_games(), 0);
}

#[test]
fn a_game_that_was_suspended_is_played_again() {
    let (stuck, runner) = Stuck::start("--pdn m.pdn");
    signal(&runner, libc::SIGSTOP);
    thread::sleep(Duration::from_secs(3));
    signal(&runner, libc::SIGCONT);
    assert!(runner.wait_with_output().unwrap().status.success());
    assert_eq!(stuck.folder.tags("m.pdn", "Termination"), ["normal"; 4]);
}

#[test]
fn under_nohup_a_hang_up_changes_nothing() {
    let folder = Folder::new();
    let player = mock("sleep=5 log=log");
    let mut command = folder.command(&[&player[..]; 2], "--games 1");
    let ignore_hang_up = || {
        // SAFETY: ignoring a signal installs no code.
        unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) };
        Ok(())
    };
    // SAFETY: `signal` may be called between fork and exec.
    unsafe { command.pre_exec(ignore_hang_up) };
    let runner = command.process_group(0).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    wait_until(|| folder.read("log").contains("go "));
    // SAFETY: `kill` takes no pointers, and the runner has not been waited for.
    unsafe { libc::kill(runner.id() as i32, libc::SIGHUP) };
    assert!(runner.wait_with_output().unwrap().status.success());
}

#[test]
fn a_player_that_will_not_quit_is_killed() {
    let folder = Folder::new();
    folder.json(&[&mock("fault=deaf pids=pids")[..]; 2], "--games 1");
    assert_no_survivor(&folder);
}

#[cfg(target_os = "linux")]
#[test]
fn an_absurd_concurrency_under_a_memory_cap_is_refused() {
    let folder = Folder::new();
    let player = mock("");
    let mut command = Command::new("sh");
    command.args([
        "-c",
        r#"ulimit -v 100000; ulimit -n 100; exec "$@""#,
        "sh",
        common::BINARY,
        "match",
        &player,
        &player,
    ]);
    let run = common::run(command.args(["--concurrency=1024", "--games=100000"]).current_dir(folder.path(".")), "");
    let message = run.failure(1);
    assert!(message.contains("1024 games at once") || message.contains("out of memory"), "{message}");
    assert_eq!(folder.files(), [""; 0]);
}
