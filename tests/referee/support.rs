//! Mock players, and a folder to run matches in.

use std::env::consts::{DLL_SUFFIX, EXE_SUFFIX};
use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

use serde_json::Value;
use tempfile::TempDir;

use crate::common::{self, BINARY, Run, compile};

static ENGINE: LazyLock<String> = LazyLock::new(|| compile(include_str!("mocks/engine.rs"), "bin", EXE_SUFFIX));
pub static LIBRARY: LazyLock<String> = LazyLock::new(|| library(include_str!("mocks/library.rs")));

pub fn library(source: &str) -> String {
    compile(source, "cdylib", DLL_SUFFIX)
}

/// The command line of a mock engine; see `mocks/engine.rs`.
pub fn mock(keys: &str) -> String {
    format!("\"{}\" \"{BINARY}\" {keys}", *ENGINE)
}

pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn files(&self) -> Vec<String> {
        fs::read_dir(self.0.path()).unwrap().map(|file| file.unwrap().file_name().into_string().unwrap()).collect()
    }

    /// `crownhead match` with these players, and flags that are separated by spaces.
    pub fn command(&self, players: &[&str], flags: &str) -> Command {
        let mut command = Command::new(BINARY);
        command.current_dir(self.0.path()).arg("match").args(players).args(flags.split_whitespace());
        command
    }

    pub fn run(&self, players: &[&str], flags: &str) -> Run {
        common::run(&mut self.command(players, flags), "")
    }

    /// The result of a match that succeeds.
    #[track_caller]
    pub fn json(&self, players: &[&str], flags: &str) -> Value {
        serde_json::from_str(&self.run(players, &format!("{flags} --json")).success()).unwrap()
    }

    /// The value of a tag in each game of a file.
    pub fn tags(&self, file: &str, name: &str) -> Vec<String> {
        let (text, start) = (self.read(file), format!("[{name} \""));
        text.lines().filter_map(|line| Some(line.strip_prefix(&start)?.strip_suffix("\"]")?.to_owned())).collect()
    }
}

/// A's wins, losses and draws.
pub fn standing(result: &Value) -> [u64; 3] {
    ["wins", "losses", "draws"].map(|key| result[key].as_u64().unwrap())
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no '{part}' in:\n{text}");
}
