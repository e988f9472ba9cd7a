//! `crownhead book`, and the book in the engine and the other tools.

mod building;
mod playing;
mod showing;

use std::fs;
use std::process::Command;

use crate::common::{BINARY, Run};
use serde_json::Value as Json;
use tempfile::TempDir;

/// Made by `book build --positions 12`, in format version 1.
const RELEASED_BOOK: &[u8] = include_bytes!("../data/version-1.book");

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(BINARY);
        command.args(line.split_whitespace()).current_dir(&self.0);
        command
    }

    fn run(&self, line: &str, input: &str) -> Run {
        crate::common::run(&mut self.command(line), input)
    }

    /// Returns the number of positions.
    fn build(&self, arguments: &str) -> usize {
        let report = self.run(&format!("book build --nodes 200 {arguments}"), "").success();
        report.split(' ').nth(2).unwrap().parse().unwrap()
    }

    fn show(&self, arguments: &str) -> Json {
        serde_json::from_str(&self.run(&format!("book show --json {arguments}"), "").success()).unwrap()
    }

    /// Best first, with their scores.
    fn moves(&self, arguments: &str) -> Vec<(String, i64)> {
        let pair = |it: &Json| (it["move"].as_str().unwrap().to_owned(), it["score"].as_i64().unwrap());
        self.show(arguments)["moves"].as_array().unwrap().iter().map(pair).collect()
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), bytes).unwrap();
    }
}
