//! Talking to the engine.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use crate::common::BINARY;

/// Only a hang takes this long, even on a loaded machine.
const PATIENCE: Duration = Duration::from_secs(120);

pub const FIRST_MOVES: [&str; 7] = ["9-13", "9-14", "10-14", "10-15", "11-15", "11-16", "12-16"];

/// A running engine.
pub struct Client {
    child: Child,
    stdin: Option<ChildStdin>,
    /// Standard output and standard error together, as pydraughts reads them.
    lines: Receiver<String>,
}

impl Client {
    pub fn start(arguments: &[&str]) -> Self {
        let (output, writer) = std::io::pipe().unwrap();
        let mut command = Command::new(BINARY);
        command.args(arguments).stdin(Stdio::piped()).stdout(writer.try_clone().unwrap()).stderr(writer);
        let mut child = command.spawn().unwrap();
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || BufReader::new(output).lines().try_for_each(|line| sender.send(line.unwrap())));
        Self { stdin: child.stdin.take(), child, lines }
    }

    #[cfg(target_os = "linux")]
    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// Sends commands separated by ` / `, in one write.
    pub fn send(&mut self, commands: &str) {
        self.write(format!("{}\n", commands.replace(" / ", "\n")).as_bytes());
    }

    pub fn write(&mut self, bytes: &[u8]) {
        // After `quit` it need not read the rest.
        self.stdin.as_mut().unwrap().write_all(bytes).ok();
    }

    /// The next line, or `None` once the engine has exited.
    #[track_caller]
    pub fn line(&mut self) -> Option<String> {
        match self.lines.recv_timeout(PATIENCE) {
            Err(RecvTimeoutError::Timeout) => panic!("the engine hangs"),
            line => line.ok(),
        }
    }

    /// The lines up to and with the first that starts with `prefix`.
    #[track_caller]
    pub fn until(&mut self, prefix: &str) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        while !lines.last().is_some_and(|line| line.starts_with(prefix)) {
            lines.push(self.line().unwrap_or_else(|| panic!("no {prefix} in {lines:#?}")));
        }
        lines
    }

    /// The next line that is not a search's progress.
    #[track_caller]
    pub fn answer(&mut self) -> String {
        std::iter::from_fn(|| self.line()).find(|line| !is_progress(line)).expect("the engine has exited")
    }

    /// Checks that nothing but progress comes for a while.
    #[track_caller]
    pub fn expect_no_answer(&mut self) {
        thread::sleep(Duration::from_millis(300));
        let early: Vec<String> = self.lines.try_iter().filter(|line| !is_progress(line)).collect();
        assert!(early.is_empty(), "{early:#?}");
    }

    /// Ends the input, and gives the remaining lines after checking the exit status.
    #[track_caller]
    pub fn finish(mut self) -> Vec<String> {
        self.stdin = None;
        let lines = std::iter::from_fn(|| self.line()).collect();
        assert_eq!(exit_status(&mut self.child), Some(0), "{lines:#?}");
        lines
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

/// Waits for `child` to exit by itself.
pub fn exit_status(child: &mut Child) -> Option<i32> {
    let started = Instant::now();
    while child.try_wait().unwrap().is_none() {
        if started.elapsed() > PATIENCE {
            child.kill().ok();
        }
        thread::sleep(Duration::from_millis(1));
    }
    child.wait().unwrap().code()
}

pub fn is_progress(line: &str) -> bool {
    line.starts_with("info depth")
}

/// All the output for these bytes.
#[track_caller]
pub fn pipe_bytes(input: &[u8]) -> Vec<String> {
    let mut client = Client::start(&[]);
    client.write(input);
    client.finish()
}

/// All the output for commands separated by ` / `.
#[track_caller]
pub fn pipe(commands: &str) -> Vec<String> {
    pipe_bytes(commands.replace(" / ", "\n").as_bytes())
}

/// The same without the searches' progress.
#[track_caller]
pub fn answers(commands: &str) -> Vec<String> {
    pipe(commands).into_iter().filter(|line| !is_progress(line)).collect()
}

/// The first word of each line.
pub fn kinds(lines: &[String]) -> Vec<&str> {
    lines.iter().map(|line| line.split(' ').next().unwrap()).collect()
}

/// What follows the word `name` in `line`.
#[track_caller]
pub fn after<'a>(line: &'a str, name: &str) -> &'a str {
    line.split_once(&format!("{name} ")).unwrap_or_else(|| panic!("no {name} in {line}")).1
}

/// The number that follows the word `name` in `line`.
#[track_caller]
pub fn number(line: &str, name: &str) -> i64 {
    after(line, name).split(' ').next().unwrap().parse().unwrap()
}

/// The last progress line before each `bestmove`, and the move.
pub fn results(lines: &[String]) -> Vec<(&str, &str)> {
    let pairs = lines.windows(2).filter(|pair| pair[1].starts_with("bestmove"));
    pairs.map(|pair| (pair[0].as_str(), after(&pair[1], "bestmove"))).collect()
}
