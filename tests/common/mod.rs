//! Running the real binary.

// Each test program uses its own part of this.
#![allow(dead_code)]

use std::io::Write;
use std::process::{Command, Stdio};
use std::thread;

pub const BINARY: &str = env!("CARGO_BIN_EXE_crownhead");

/// A finished run.
#[derive(Debug)]
pub struct Run {
    /// `None` if a signal ended it.
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    /// Standard output, after checking that the run succeeded.
    #[track_caller]
    pub fn success(self) -> String {
        assert_eq!(self.status, Some(0), "{self:#?}");
        self.stdout
    }

    /// Standard error, after checking that the run ended with this status.
    #[track_caller]
    pub fn failure(self, status: i32) -> String {
        assert_eq!(self.status, Some(status), "{self:#?}");
        self.stderr
    }
}

/// Runs `crownhead` with these arguments and this standard input.
pub fn crownhead(arguments: &[&str], input: impl AsRef<[u8]>) -> Run {
    run(Command::new(BINARY).args(arguments), input)
}

/// Runs `command` with this standard input.
pub fn run(command: &mut Command, input: impl AsRef<[u8]>) -> Run {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref());
    let output = thread::scope(|scope| {
        // The program may exit without reading it all.
        scope.spawn(move || stdin.write_all(input).ok());
        child.wait_with_output().unwrap()
    });
    Run {
        status: output.status.code(),
        stdout: String::from_utf8(output.stdout).unwrap(),
        stderr: String::from_utf8(output.stderr).unwrap(),
    }
}
