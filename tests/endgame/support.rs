//! Folders of databases.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use tempfile::TempDir;

use crate::common::{Run, crownhead};

pub type Files = BTreeMap<String, Vec<u8>>;

/// What one undisturbed build of four pieces leaves.
pub static BUILT: LazyLock<Files> = LazyLock::new(|| {
    let folder = TempDir::new().unwrap();
    build(folder.path(), "4").success();
    files_in(folder.path())
});

/// Two kings against one, and a position that it holds.
pub const FILE: &str = "2k0m-1k0m.wld";
pub const WON: &str = "B:WK32:BK1,K5";

pub fn endgame(command: &str, folder: &Path, flags: &[&str]) -> Run {
    crownhead(&[&["endgame", command, folder.to_str().unwrap()], flags].concat(), "")
}

pub fn build(folder: &Path, pieces: &str) -> Run {
    endgame("build", folder, &["--pieces", pieces])
}

pub fn probe_in(folder: &Path, fen: &str) -> Run {
    crownhead(&["endgame", "probe", "--path", folder.to_str().unwrap(), fen], "")
}

/// A folder inside counts as an empty file.
pub fn files_in(folder: &Path) -> Files {
    let entries = fs::read_dir(folder).unwrap().map(Result::unwrap);
    entries
        .map(|entry| (entry.file_name().into_string().unwrap(), fs::read(entry.path()).unwrap_or_default()))
        .collect()
}

pub fn built_folder() -> TempDir {
    let folder = TempDir::new().unwrap();
    BUILT.iter().for_each(|(name, bytes)| fs::write(folder.path().join(name), bytes).unwrap());
    folder
}

#[track_caller]
pub fn assert_only_whole_databases(folder: &Path) {
    for (name, bytes) in files_in(folder) {
        assert!(name == "unfinished-build" || BUILT[&name] == bytes, "{name}");
    }
}
