//! The files of `solve`, `analyse` and `games`: what they may replace, and what is left after a kill.

use std::fs::{self, Permissions};
use std::io::{BufRead, BufReader, Read};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use tempfile::TempDir;

use super::support::lines;
use crate::common::{self, BINARY, Run};

const GAME: &str = "[Black \"Ann\"]\n[White \"Bob\"]\n[FEN \"B:WK2:BK1,K14\"]\n1. 14-18 *\n";
/// Each ends with the flag of an output.
const WRITERS: [&str; 6] = [
    "games in.pdn --pdn",
    "analyse in.pdn --depth 2 --pdn",
    "analyse in.pdn --depth 2 --html",
    "analyse in.pdn --check --html",
    "solve in.pdn --memory 8 --pdn",
    "solve in.pdn --memory 8 --proof",
];
const ANALYSE: &str = "analyse in.pdn --depth 2 --json --pdn a --html b";
const SOLVE: &str = "solve in.pdn --memory 8 --seconds 3600 --threads 1 --pdn a --proof b";

struct Folder(TempDir);

impl Folder {
    fn with(input: &str) -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.write("in.pdn", input);
        folder
    }

    /// With this many quick but bulky problems, of which the second has an error.
    fn with_problems(count: usize) -> Self {
        let problem = |number| format!("[Event \"{number:02000}\"] [FEN \"B:W14:B9,10\"] *");
        let mut problems = Vec::from_iter((0..count).map(problem));
        problems[1] = "11-15 22-18 9-13 *".to_owned();
        Self::with(&lines(problems))
    }

    /// `setup` is for the shell that starts the program.
    fn command(&self, setup: &str, arguments: &str) -> Command {
        let mut command = Command::new("/bin/sh");
        command.current_dir(&self.0).arg("-c").arg(format!("{setup}\nexec \"$0\" {arguments}")).arg(BINARY);
        command
    }

    fn run(&self, arguments: &str) -> Run {
        common::run(&mut self.command("", arguments), "")
    }

    /// Returns once it has printed something.
    fn start(&self, setup: &str, arguments: &str) -> Child {
        let mut child = self.command(setup, arguments).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
        child
    }

    /// No file may pass 32 KiB. A write that would is cut off, and then kills the program unless `is_survived`.
    fn run_out_of_space(&self, arguments: &str, is_survived: bool) -> Run {
        let trap = if is_survived { "trap '' XFSZ" } else { "" };
        common::run(&mut self.command(&format!("ulimit -c 0; ulimit -f 64; {trap}"), arguments), "")
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(&self.0).unwrap();
        let mut names = Vec::from_iter(entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()));
        // A file system without extended attributes has the marks in files.
        names.retain(|name| !name.ends_with(".crownhead"));
        names.sort();
        names
    }

    #[track_caller]
    fn assert_refused(&self, arguments: &str, name: &str, cause: &str) {
        let (before, error) = (self.read(name), self.run(arguments).failure(1));
        assert!(error.contains(cause) && error.contains("--force"), "{arguments}: {error}");
        assert_eq!(self.read(name), before);
    }

    /// All that a run leaves behind, with the errors of its games.
    fn outcome(&self, run: Run) -> impl PartialEq + std::fmt::Debug + use<> {
        let errors = lines(run.stderr.lines().filter(|line| line.starts_with("error")));
        (run.status, run.stdout, errors, self.read("a"), self.read("b"), self.names())
    }
}

#[test]
fn only_an_unchanged_output_of_the_same_command_is_replaced() {
    for writer in WRITERS {
        let (folder, command) = (Folder::with(GAME), format!("{writer} out"));
        folder.write("out", GAME);
        folder.assert_refused(&command, "out", "is not known as an output");
        assert_eq!(folder.names(), ["in.pdn", "out"]);
        folder.run(&format!("{command} --force")).success();
        let first = folder.read("out");
        folder.write("in.pdn", &GAME.replace("K1,K14", "K5,K14"));
        folder.run(&command).success();
        let second = folder.read("out");
        assert_ne!(second, first);

        let other = if writer.starts_with("games") { WRITERS[1] } else { WRITERS[0] };
        folder.assert_refused(&format!("{other} out"), "out", "is an output of `crownhead");
        for edited in [format!("{second}{GAME}"), second.replace("K5", "K6")] {
            folder.write("out", &edited);
            folder.assert_refused(&command, "out", "has changed");
        }
        // As `mktemp` leaves it.
        folder.write("out", "");
        folder.run(&command).success();
        assert_eq!(folder.read("out"), second);
        assert_eq!(folder.names(), ["in.pdn", "out"]);
        assert!(folder.run(&format!("{writer} in.pdn --force")).failure(1).contains("input file"));
    }
}

#[test]
fn a_forgotten_output_name_costs_no_file() {
    let folder = Folder::with(GAME);
    folder.write("a.pdn", GAME);
    folder.assert_refused("games --player ann --pdn *.pdn", "a.pdn", "a.pdn exists");
    folder.run("games in.pdn --player bob --pdn a.pdn --force").success();
    folder.assert_refused("games --player cy --pdn *.pdn", "a.pdn", "meant as an input");
    for _ in 0..2 {
        folder.run("games --pdn found in.pdn").success();
    }
}

#[test]
fn modes_and_links_stay() {
    for writer in WRITERS {
        let folder = Folder::with(GAME);
        fs::create_dir(folder.path("sub")).unwrap();
        symlink("sub/link", folder.path("out")).unwrap();
        symlink("real", folder.path("sub/link")).unwrap();
        folder.run(&format!("{writer} out")).success();
        let written = folder.read("sub/real");
        fs::set_permissions(folder.path("out"), Permissions::from_mode(0o600)).unwrap();
        folder.run(&format!("{writer} out")).success();
        assert_eq!(fs::metadata(folder.path("sub/real")).unwrap().permissions().mode() & 0o777, 0o600, "{writer}");
        assert!(folder.path("out").is_symlink() && folder.path("sub/link").is_symlink());
        assert!(!written.is_empty() && folder.read("out") == written);

        fs::set_permissions(folder.path("out"), Permissions::from_mode(0o444)).unwrap();
        folder.assert_refused(&format!("{writer} out"), "out", "read-only");
        symlink("loop", folder.path("loop")).unwrap();
        assert!(folder.run(&format!("{writer} loop")).failure(1).contains("loop of links"));
    }
}

#[test]
fn a_killed_run_keeps_its_games_and_goes_on() {
    for command in [ANALYSE, SOLVE] {
        // What is printed overflows a pipe, so the run cannot end before the kill.
        let (unbroken, folder) = (Folder::with_problems(40), Folder::with_problems(40));
        let expected = unbroken.run(command);
        assert!(expected.stdout.len() > 1 << 16, "{}", expected.stdout.len());
        let mut child = folder.start("", command);
        assert!(folder.run(command).failure(1).contains("another run is writing"));
        child.kill().unwrap();
        child.wait().unwrap();
        assert!(folder.read("a").contains("[FEN") && unbroken.read("a").starts_with(&folder.read("a")));
        assert_eq!(folder.names(), ["a", "a.journal", "b", "in.pdn"]);

        let resumed = folder.run(command);
        assert!(resumed.stderr.contains("resuming after the"), "{}", resumed.stderr);
        assert_eq!(folder.outcome(resumed), unbroken.outcome(expected));
    }
}

#[test]
fn a_full_disk_leaves_whole_games() {
    for (command, is_survived) in [(ANALYSE, true), (SOLVE, true), (ANALYSE, false), (SOLVE, false)] {
        let (unbroken, folder) = (Folder::with_problems(12), Folder::with_problems(12));
        let stopped = folder.run_out_of_space(command, is_survived);
        assert_eq!(stopped.status, is_survived.then_some(1));
        if is_survived {
            assert!(stopped.stderr.contains("cannot write") && folder.read("a").trim_end().ends_with('*'));
            match command {
                SOLVE => assert!(folder.run("solve --verify b").success().contains("Rows")),
                _ => assert!(folder.read("b").ends_with("</html>\n")),
            }
        }
        // As a power cut may leave it.
        folder.write("a", &folder.read("a")[..20]);
        let resumed = folder.run(command);
        assert!(resumed.stderr.contains("resuming after the"), "{}", resumed.stderr);
        assert_eq!(folder.outcome(resumed), unbroken.outcome(unbroken.run(command)));
    }
}

#[test]
fn other_games_or_settings_start_afresh() {
    for (command, changed) in [
        (ANALYSE, ANALYSE.replace("--depth 2", "--depth 1")),
        (ANALYSE, ANALYSE.replace("--json", "")),
        (ANALYSE, format!("{ANALYSE} --game 3,4")),
        (ANALYSE, format!("{ANALYSE} --option Eval=material")),
        (SOLVE, format!("{SOLVE} --value-only")),
        (SOLVE, SOLVE.to_owned()),
    ] {
        let (unbroken, folder) = (Folder::with_problems(12), Folder::with_problems(12));
        folder.run_out_of_space(command, true).failure(1);
        if changed == command {
            for folder in [&unbroken, &folder] {
                folder.write("in.pdn", &format!("{GAME}{}", folder.read("in.pdn")));
            }
        }
        let again = folder.run(&changed);
        assert!(again.stderr.contains("starting afresh"), "{changed}");
        assert_eq!(folder.outcome(again), unbroken.outcome(unbroken.run(&changed)), "{changed}");
    }
}

#[test]
fn a_changed_book_starts_afresh() {
    let (folder, command) = (Folder::with_problems(12), format!("{ANALYSE} --option BookFile=book"));
    folder.run("book build book --positions 2 --nodes 50").success();
    folder.run_out_of_space(&command, true).failure(1);
    folder.run("book build book --positions 9 --nodes 50").success();
    assert!(folder.run(&command).stderr.contains("starting afresh"));
}

#[test]
fn notes_in_an_unfinished_output_are_not_lost() {
    let folder = Folder::with_problems(12);
    folder.run_out_of_space(ANALYSE, true).failure(1);
    folder.write("a", &format!("{}{{mine}}", folder.read("a")));
    folder.assert_refused(ANALYSE, "a", "has changed");
    fs::rename(folder.path("a"), folder.path("mine")).unwrap();
    assert!(folder.run(ANALYSE).stderr.contains("resuming after"));
    assert_eq!(folder.read("a").matches("[AnalysisEngine").count(), 12);
}

fn signal(child: &Child, signal: i32) {
    // SAFETY: `kill` takes no pointers, and the child has not been waited for.
    assert_eq!(unsafe { libc::kill(child.id() as i32, signal) }, 0);
}

#[test]
fn an_interrupted_problem_is_solved_again() {
    let folder = Folder::with("B:WK2:BK1,K14\nB:W21-32:B1-12\n");
    for _ in 0..2 {
        let mut child = folder.start("", "solve in.pdn --seconds 3600 --memory 256 --threads 1 --json --pdn a");
        let mut printed = BufReader::new(child.stdout.take().unwrap()).lines();
        printed.next();
        std::thread::sleep(std::time::Duration::from_millis(100));
        assert!(child.try_wait().unwrap().is_none());
        signal(&child, libc::SIGTERM);
        assert_eq!(child.wait().unwrap().code(), Some(1));
        assert!(folder.read("a").contains("14-18") && folder.read("a").matches("interrupted").count() <= 1);
    }
}

#[test]
fn a_signal_that_was_ignored_stays_ignored() {
    let folder = Folder::with("W:W5:BK1\nB:W21-32:B1-12\n");
    for command in ["solve in.pdn --seconds 0.3 --memory 64", "analyse in.pdn --movetime 300 --pdn a"] {
        let child = folder.start("trap '' HUP INT", &format!("{command} --threads 1"));
        signal(&child, libc::SIGHUP);
        signal(&child, libc::SIGINT);
        assert!(child.wait_with_output().unwrap().status.success(), "{command}");
    }
    let mut child = folder.command("trap '' HUP", "play").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    signal(&child, libc::SIGHUP);
    std::thread::sleep(std::time::Duration::from_millis(150));
    std::io::Write::write_all(child.stdin.as_mut().unwrap(), b"11-15\n").unwrap();
    assert!(String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap().contains("Black plays 11-15"));
}

#[test]
fn the_next_run_takes_over_a_half_written_file() {
    let folder = Folder::with(GAME);
    folder.write("out.crownhead.partial", &GAME.repeat(9));
    folder.run("games in.pdn --pdn out").success();
    assert_eq!((folder.names(), folder.read("out").matches("Ann").count()), (vec!["in.pdn".into(), "out".into()], 1));
    folder.write("in.pdn", &GAME.repeat(2000));
    assert_eq!(folder.run_out_of_space("games in.pdn --pdn out", false).status, None);
    assert_eq!((folder.names().len(), folder.read("out").matches("Ann").count()), (2, 1));
}
