//! The PDN file of a match, which is also all that is needed to resume it.

use std::fs::{self, File, TryLockError};
use std::io::{Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::identity::Identity;
use super::record::{EVENT, Entry};
use crate::notation::pdn::{Reader, Record};

const FOREIGN: &str = "it holds something other than the games of a match";

/// A file that only this process writes to. If it never gets a game, it is removed again.
pub struct Journal {
    path: PathBuf,
    file: File,
    is_unused: bool,
}

impl Journal {
    /// Opens the file or makes it, and changes nothing that is in it.
    pub fn open(path: &Path) -> Result<Self> {
        ensure!(path != "-" && (path.is_file() || !path.exists()), "it is not a plain file");
        let is_unused = !path.exists();
        // Not opened for appending, since Windows would then refuse to cut off an unfinished game.
        let file = File::options().read(true).write(true).create(true).truncate(false).open(path)?;
        // Some network file systems have no locks, and that is no reason to refuse them.
        ensure!(!matches!(file.try_lock(), Err(TryLockError::WouldBlock)), "another match is writing to it");
        Ok(Self { path: path.to_owned(), file, is_unused })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Shows each saved game to `accept`. If it takes them all, an unfinished last game is cut off.
    pub fn resume(&mut self, accept: impl FnMut(Identity, Entry) -> Result<()>) -> Result<()> {
        // Somebody else's file may be huge, and its start is enough to tell.
        let mut bytes = Vec::new();
        (&self.file).take(1024).read_to_end(&mut bytes)?;
        ensure!(starts_like_a_game(&bytes) && !bytes.starts_with(&[0]), FOREIGN);
        self.file.read_to_end(&mut bytes)?;
        let whole = read_games(&bytes, accept)?;
        let separator: &[u8] = if whole == 0 { b"" } else { b"\n\n" };
        if bytes[whole..] != *separator {
            self.file.set_len(whole as u64)?;
            self.file.seek(SeekFrom::End(0))?;
            self.file.write_all(separator)?;
        }
        Ok(())
    }

    pub fn append(&mut self, record: &Record) -> Result<()> {
        self.is_unused = false;
        let written = self.file.write_all(record.to_string().as_bytes()).and_then(|()| self.file.sync_data());
        written.with_context(|| format!("cannot write {}", self.path.display()))
    }

    pub fn remove(mut self) {
        self.is_unused = true;
    }
}

impl Drop for Journal {
    fn drop(&mut self) {
        if self.is_unused {
            fs::remove_file(&self.path).ok();
        }
    }
}

/// Shows each whole game to `accept`, and returns the place where the last of them ends.
pub fn read_games(bytes: &[u8], mut accept: impl FnMut(Identity, Entry) -> Result<()>) -> Result<usize> {
    let whole = end_of_last_game(bytes);
    let rest = &bytes[whole..];
    let games_begun = rest.split(is_line_end).filter(|line| line.starts_with(b"[Event ")).count();
    ensure!(starts_like_a_game(bytes) && starts_like_a_game(rest) && games_begun <= 1, FOREIGN);
    for record in Reader::new(&bytes[..whole]) {
        let record = record?;
        if record.tag("Event") != Some(EVENT) {
            bail!("{FOREIGN}, at line {}", record.line);
        }
        let accepted = Entry::read(&record).and_then(|entry| accept(Identity::of_record(&record), entry));
        accepted.with_context(|| format!("the game at line {}", record.line))?;
    }
    Ok(whole)
}

fn is_line_end(byte: &u8) -> bool {
    b"\r\n".contains(byte)
}

/// A game ends with an asterisk, or with its result if another program has saved the file since.
fn end_of_last_game(bytes: &[u8]) -> usize {
    let mut end = bytes.len();
    for line in bytes.split_inclusive(is_line_end).rev() {
        end -= line.len();
        let line = line.trim_ascii_end();
        let last_word = line.rsplit(u8::is_ascii_whitespace).next().unwrap_or_default();
        if !line.starts_with(b"[") && matches!(last_word, b"*" | b"1-0" | b"0-1" | b"1/2-1/2") {
            return end + line.len();
        }
    }
    0
}

/// Whether this is a game of a match, however little of it there is. A power cut can leave zeros after it.
fn starts_like_a_game(bytes: &[u8]) -> bool {
    let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).trim_ascii_start();
    let written = text.iter().rposition(|&byte| byte != 0).map_or(&[][..], |last| &text[..=last]);
    written.iter().zip(format!("[Event \"{EVENT}\"]").bytes()).all(|(&byte, expected)| byte == expected)
}
