//! `crownhead play`.

mod lines;
#[cfg(unix)]
mod pty;
mod saving;
#[cfg(unix)]
mod screen;
mod study;

use std::fs;
use std::process::Command;

use crate::common::Run;
use tempfile::TempDir;

/// The working folder, and the home folder, of the games of one test.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(crate::common::BINARY);
        command.arg("play").args(arguments.split_whitespace()).current_dir(&self.0);
        command.env("HOME", self.0.path()).env("USERPROFILE", self.0.path());
        command
    }

    fn play(&self, arguments: &str, input: impl AsRef<[u8]>) -> Run {
        crate::common::run(&mut self.command(arguments), input)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn write(&self, name: &str, text: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(&self.0).unwrap();
        let mut names: Vec<String> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }
}

/// Checks that `text` has all of `parts`, in this order.
#[track_caller]
fn assert_says(text: &str, parts: &[&str]) {
    parts.iter().fold(text, |rest, part| rest.split_once(part).unwrap_or_else(|| panic!("no {part:?} in:\n{text}")).1);
}
