//! The files that players are given, such as scripts and books. Games from before a change are another player's.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::iter;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Result, ensure};

use crate::referee::player::PlayerSpec;
use crate::support::outputs;

const NO_FILES: &str = "none";

/// A checksum for each file, by its player's letter and its name.
#[derive(Clone, Default)]
pub struct PlayerFiles {
    checksums: BTreeMap<String, String>,
    /// Those that a player writes to, which are not saved.
    outputs: BTreeSet<String>,
    /// The files that may yet turn out to be a player's output, as they were before it started.
    unsettled: Vec<(String, PathBuf, Stamp)>,
}

type Stamp = Option<(u64, SystemTime)>;

impl PlayerFiles {
    pub fn find(players: &[PlayerSpec]) -> Self {
        let mut found = Self::default();
        for spec in players {
            for (word, path) in named_files(spec) {
                let name = format!("{} {}", spec.id, word.replace(|c: char| c.is_control() || c == ';', "?"));
                if let Some(checksum) = checksum(&path) {
                    found.checksums.insert(name.clone(), format!("{checksum:08x}"));
                    found.unsettled.push((name, path.clone(), stamp(&path)));
                }
            }
        }
        found
    }

    pub fn from_tag(tag: &str) -> Self {
        let entries = tag.split("; ").filter_map(|entry| entry.rsplit_once(' '));
        Self { checksums: entries.map(|(name, sum)| (name.to_owned(), sum.to_owned())).collect(), ..Self::default() }
    }

    pub fn to_tag(&self) -> String {
        let inputs = self.checksums.iter().filter(|(name, _)| !self.outputs.contains(*name));
        let entries = Vec::from_iter(inputs.map(|(name, checksum)| format!("{name} {checksum}")));
        if entries.is_empty() { NO_FILES.to_owned() } else { entries.join("; ") }
    }

    /// Leaves out the files that have changed during the first game, which must be the players' logs.
    pub fn settle(&mut self) {
        for (name, path, before) in self.unsettled.drain(..) {
            if stamp(&path) != before {
                self.outputs.insert(name);
            }
        }
    }

    pub fn agrees_with(&self, other: &Self) -> bool {
        self.checksums.iter().all(|(name, own)| other.checksums.get(name).is_none_or(|checksum| checksum == own))
    }

    /// Checks that every file of `earlier` is still the same, and takes any other for a player's output.
    pub fn continue_from(&mut self, earlier: &Self) -> Result<()> {
        for (name, checksum) in &earlier.checksums {
            let (player, file) = name.split_once(' ').unwrap_or_default();
            ensure!(self.checksums.get(name) == Some(checksum), "player {player}'s {file} has changed");
        }
        self.outputs.extend(self.checksums.keys().filter(|&name| !earlier.checksums.contains_key(name)).cloned());
        self.unsettled.clear();
        Ok(())
    }
}

/// Each word of a player's arguments and options that names a file, and each option that names a folder.
fn named_files(spec: &PlayerSpec) -> Vec<(&str, PathBuf)> {
    // The file may be a part, as in `--weights=net.bin` or `sh -c "python3 bot.py"`.
    let words = spec.program.arguments.iter().flat_map(|argument| {
        let parts = argument.split(|c: char| c.is_whitespace() || "=,:;@'\"".contains(c));
        iter::once(argument.as_str()).chain(argument.split_once('=').map(|(_, value)| value)).chain(parts)
    });
    let arguments = words.filter_map(|word| Some((word, file_meant_by(word)?)));

    // A library also looks in its own folder and in CheckerBoard's.
    let library_folders = spec.program.file.ancestors().skip(1).take(if spec.program.is_library() { 2 } else { 0 });
    let values = spec.settings.iter().map(|setting| setting.value.trim_matches('"'));
    // Other files come and go in a folder such as `.`.
    let options = values.filter(|value| Path::new(value).file_name().is_some()).filter_map(|value| {
        let mut places = iter::once(Path::new("")).chain(library_folders.clone()).map(|folder| folder.join(value));
        Some((value, places.find(|place| place.exists())?))
    });
    arguments.chain(options).collect()
}

/// The file itself, a module as in `python3 -m bot` or `java Bot`, or a program as in `nice crownhead`.
fn file_meant_by(word: &str) -> Option<PathBuf> {
    let modules = ["py", "js", "class"].map(|extension| format!("{}.{extension}", word.replace('.', "/")).into());
    iter::once(PathBuf::from(word)).chain(modules).find(|path| path.is_file()).or_else(|| which::which(word).ok())
}

/// Of a plain file's contents, or of the names in a folder: databases are too large to read.
fn checksum(path: &Path) -> Option<u32> {
    if path.is_file() {
        return File::open(path).and_then(outputs::checksum).ok();
    }
    let entries = fs::read_dir(path).ok()?.flatten();
    let names = BTreeSet::from_iter(entries.map(|entry| entry.file_name().into_encoded_bytes()));
    Some(crc32fast::hash(&Vec::from_iter(names).concat()))
}

fn stamp(path: &Path) -> Stamp {
    let facts = path.metadata().ok()?;
    Some((facts.len(), facts.modified().ok()?))
}
