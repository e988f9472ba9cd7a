//! Files that get each game as it is finished, and are complete in between.

use std::collections::VecDeque;
use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::journal::Journal;
use super::{AppendFile, Force, Mark, cannot_write};
use crate::support::progress::note;
use crate::support::signals::is_interrupted;

pub struct Series {
    journal: Journal,
    files: Vec<GrowingFile>,
    /// What was printed for each game that an earlier run finished.
    pub kept: VecDeque<Vec<u8>>,
}

impl Series {
    /// Takes up the games that the same `job` has finished. There is at least one file, each with its ending.
    pub fn open(files: Vec<(&Path, String)>, job: u32, mark: Mark, force: Force) -> Result<Self> {
        let first = files[0].0;
        let (journal, earlier) = Journal::open(first, job).with_context(|| cannot_write(first))?;
        let mut series = Self { journal, files: Vec::new(), kept: VecDeque::new() };
        for (path, ending) in files {
            // A kill may come in the middle of a game, or before the mark.
            let is_start_of = |body: &Vec<u8>| {
                let whole = [body, ending.as_bytes()].concat();
                fs::metadata(path).is_ok_and(|file| file.len() == shared_start(path, &whole) as u64)
            };
            force.claim(path, || if earlier.bodies.iter().any(is_start_of) { Ok(()) } else { mark.ensure_on(path) })?;
            series.files.push(GrowingFile::open(path, ending, mark).with_context(|| cannot_write(path))?);
        }
        let (games, name) = (earlier.printed.len(), first.display());
        if earlier.is_same_job {
            note(&format!("resuming after the {games} games in {name}"));
            series.files.iter_mut().zip(&earlier.bodies).try_for_each(|(file, body)| file.restore(body))?;
            series.kept = earlier.printed;
        } else if games > 0 {
            note(&format!("starting afresh: {name} was begun with another input, other settings or another build"));
        }
        Ok(series)
    }

    /// A game that an interrupt may have cut short is written, but the next run does it again.
    pub fn add(&mut self, printed: &[u8], written: &[Vec<u8>]) -> Result<()> {
        let noted = if is_interrupted() { Ok(()) } else { self.journal.add(printed, written) };
        noted
            .and_then(|()| self.files.iter_mut().zip(written).try_for_each(|(file, text)| file.add(text)))
            .context("the run stopped, and the same command resumes it")
    }

    pub fn finish(self) -> Result<()> {
        // Until now it is the journal that would outlast a power cut.
        self.files.iter().try_for_each(|growing| growing.file.sync())?;
        if !is_interrupted() {
            self.journal.file.remove();
        }
        Ok(())
    }
}

/// What it held before stays until the first game is added.
struct GrowingFile {
    file: AppendFile,
    mark: Mark,
    /// Follows the last game.
    ending: String,
    body_length: u64,
    body_checksum: crc32fast::Hasher,
    /// As it was last seen.
    length: u64,
}

impl GrowingFile {
    fn open(path: &Path, ending: String, mark: Mark) -> Result<Self> {
        let file = AppendFile::open(path)?;
        let length = file.file.metadata()?.len();
        Ok(Self { file, mark, ending, body_length: 0, body_checksum: crc32fast::Hasher::new(), length })
    }

    /// Makes `body` its games, without touching those that it has.
    fn restore(&mut self, body: &[u8]) -> Result<()> {
        let (present, missing) = body.split_at(shared_start(self.file.path(), body));
        self.body_length = present.len() as u64;
        self.body_checksum.update(present);
        self.add(missing)
    }

    fn add(&mut self, text: &[u8]) -> Result<()> {
        let path = self.file.path();
        let is_untouched = fs::metadata(path).is_ok_and(|file| file.len() == self.length);
        ensure!(is_untouched, "another program has changed {}", path.display());
        // A full disk must not leave half a game.
        self.append(text).inspect_err(|_| drop(self.append(&[])))
    }

    fn append(&mut self, text: &[u8]) -> Result<()> {
        let body_length = self.body_length + text.len() as u64;
        let ending = if body_length > 0 { self.ending.as_bytes() } else { &[] };
        self.file.truncate(self.body_length).with_context(|| cannot_write(self.file.path()))?;
        self.file.append_unsynced(&[text, ending].concat())?;
        (self.body_length, self.length) = (body_length, body_length + ending.len() as u64);
        self.body_checksum.update(text);
        let mut checksum = self.body_checksum.clone();
        checksum.update(ending);
        self.mark.set(&self.file.target, checksum.finalize());
        Ok(())
    }
}

/// How many bytes at the start of the file are those of `text`.
fn shared_start(path: &Path, text: &[u8]) -> usize {
    let mut found = Vec::new();
    File::open(path).and_then(|file| file.take(text.len() as u64).read_to_end(&mut found)).ok();
    found.iter().zip(text).take_while(|(found, wanted)| found == wanted).count()
}
