//! What an unfinished run has written and printed for each game, so that the same command can go on from there.

use std::collections::VecDeque;
use std::env;
use std::fs::File;
use std::hash::Hash;
use std::io::{self, BufRead, BufReader, Read, Seek};
use std::iter;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::{AppendFile, cannot_write, checksum, resolve, with_suffix};
use crate::system::container::{self, HEADER_BYTES};

/// An item is one game. Its shape is the job, and its payload has each output's text after its length in eight bytes.
const FORMAT: container::Format = container::Format { name: "journal", magic: *b"CROWNJNL", version: 1 };

/// A checksum of all that decides the results of a run.
pub struct Job {
    hasher: crc32fast::Hasher,
    /// Read only if there is a journal.
    files: Vec<PathBuf>,
}

impl Job {
    /// `input` is read and rewound. `files` are others that may be read, such as a network.
    pub fn new(mut input: impl Read + Seek, settings: &str, files: Vec<PathBuf>) -> io::Result<Self> {
        let mut hasher = crc32fast::Hasher::new();
        input.rewind()?;
        (checksum(&mut input)?, settings).hash(&mut hasher);
        input.rewind().map(|()| Self { hasher, files })
    }

    /// The program and the kinds of its `outputs` count too.
    pub(super) fn id(mut self, outputs: &str) -> u32 {
        for path in self.files.into_iter().chain(env::current_exe()).filter(|path| path.is_file()) {
            File::open(path).and_then(checksum).ok().hash(&mut self.hasher);
        }
        self.hasher.update(outputs.as_bytes());
        self.hasher.finalize()
    }
}

pub struct Journal {
    pub file: AppendFile,
    job: container::Shape,
    /// The bytes that hold whole games of this job.
    length: u64,
}

/// What a journal held.
#[derive(Default)]
pub struct Earlier {
    /// For each game.
    pub printed: VecDeque<Vec<u8>>,
    /// For each file.
    pub bodies: Vec<Vec<u8>>,
    pub is_same_job: bool,
}

impl Journal {
    /// Opens the journal beside `output`. That of another job stays until the first game is added.
    pub fn open(output: &Path, job: u32) -> Result<(Self, Earlier)> {
        let path = with_suffix(&resolve(output)?, ".journal");
        let open = || {
            let mut journal = Self { file: AppendFile::open(&path)?, job: u64::from(job).to_le_bytes(), length: 0 };
            let earlier = journal.read()?;
            // It repeats the outputs, which may be private.
            #[cfg(unix)]
            journal.file.file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o600)).ok();
            anyhow::Ok((journal, earlier))
        };
        open().with_context(|| path.display().to_string())
    }

    /// A game that a kill or a full disk has cut off is passed over.
    fn read(&mut self) -> Result<Earlier> {
        let (mut reader, mut earlier, mut bytes) =
            (BufReader::new(self.file.reader()?), Earlier::default(), Vec::new());
        ensure!(FORMAT.may_start(reader.fill_buf()?), "it holds something other than a journal");
        while let Ok(game) = FORMAT.read(&mut reader, u64::MAX, &mut bytes) {
            let mut texts = texts(game.payload);
            earlier.printed.extend(texts.next().map(Vec::from));
            earlier.bodies.resize(texts.clone().count(), Vec::new());
            earlier.bodies.iter_mut().zip(texts).for_each(|(body, text)| body.extend(text));
            earlier.is_same_job = game.shape == self.job;
            if earlier.is_same_job {
                self.length += (HEADER_BYTES + game.payload.len()) as u64;
            }
        }
        Ok(earlier)
    }

    pub fn add(&mut self, printed: &[u8], written: &[Vec<u8>]) -> Result<()> {
        let mut payload = Vec::new();
        for text in iter::once(printed).chain(written.iter().map(Vec::as_slice)) {
            payload.extend((text.len() as u64).to_le_bytes());
            payload.extend(text);
        }
        let game = FORMAT.seal(self.job, &payload);
        self.file.truncate(self.length).with_context(|| cannot_write(self.file.path()))?;
        self.file.append(&game).inspect_err(|_| drop(self.file.truncate(self.length)))?;
        self.length += game.len() as u64;
        Ok(())
    }
}

fn texts(mut payload: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    iter::from_fn(move || {
        let (length, rest) = payload.split_first_chunk()?;
        let (text, rest) = rest.split_at_checked(u64::from_le_bytes(*length) as usize)?;
        payload = rest;
        Some(text)
    })
}
