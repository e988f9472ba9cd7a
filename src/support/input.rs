//! Where a subcommand's games come from.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Cursor, Read, Seek};
use std::iter;
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::progress::note;
use crate::notation::Fen;
use crate::notation::pdn::{Purpose, Reader, Record, Replay};
use crate::rules::{Game, Rules};

/// A piped input larger than this waits in a temporary file.
const SPOOL_BYTES: usize = 16 << 20;

pub trait Rewindable: Read + Seek + Send {}

impl<T: Read + Seek + Send> Rewindable for T {}

/// Displays as its name.
#[derive(derive_more::Display)]
pub enum Input {
    #[display("{}", _0.display())]
    File(PathBuf),
    #[display("standard input")]
    Stdin,
    Text(String),
}

impl Input {
    /// A file that exists, or standard input for `-`.
    pub fn at(path: &Path) -> Result<Self> {
        if path == Path::new("-") {
            return Ok(Self::Stdin);
        }
        let metadata = fs::metadata(path).with_context(|| format!("cannot read {}", path.display()))?;
        ensure!(!metadata.is_dir(), "cannot read {}: it is a folder", path.display());
        Ok(Self::File(path.to_owned()))
    }

    /// The file, or else the position.
    pub fn either(file: Option<&Path>, fen: Option<Fen>) -> Result<Self> {
        file.map_or_else(|| Ok(Self::Text(fen.context("there is no input")?.to_string())), Self::at)
    }

    pub fn open(&self) -> Result<Box<dyn Read + Send>> {
        Ok(match self {
            Self::File(path) => Box::new(File::open(path).with_context(|| self.failure())?),
            Self::Stdin => Box::new(io::stdin()),
            Self::Text(text) => Box::new(Cursor::new(text.clone())),
        })
    }

    pub fn read_all(&self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        // An endless source, such as a device, must end in a message.
        self.open()?.take(1 << 30).read_to_end(&mut bytes)?;
        ensure!(bytes.len() < 1 << 30, "it is larger than 1 GiB");
        Ok(bytes)
    }

    /// Whether it can be opened again, as a pipe cannot.
    pub fn is_file(&self) -> bool {
        matches!(self, Self::File(path) if path.is_file())
    }

    /// As `open`, for reading twice. It takes in all of a pipe.
    pub fn rewindable(&self) -> Result<Box<dyn Rewindable>> {
        if let Self::File(path) = self
            && self.is_file()
        {
            return Ok(Box::new(File::open(path).with_context(|| self.failure())?));
        }
        let mut spool = tempfile::spooled_tempfile(SPOOL_BYTES);
        io::copy(&mut self.open()?, &mut spool).and_then(|_| spool.rewind()).with_context(|| self.failure())?;
        Ok(Box::new(spool))
    }

    /// The games of `stream`, which is this input, that have these numbers; all of them if there are none.
    pub fn records(&self, stream: impl Read, numbers: &[NonZeroU64]) -> impl Iterator<Item = Result<Record>> {
        let mut wanted = BTreeSet::from_iter(numbers.iter().map(|number| number.get()));
        let (mut reader, mut count) = (Reader::new(stream), 0);
        let mut next = move || {
            while numbers.is_empty() || !wanted.is_empty() {
                let Some(record) = reader.next().transpose().with_context(|| self.failure())? else {
                    ensure!(count > 0, "{self} has no games: found no tags, moves or FEN");
                    let Some(missing) = wanted.first() else { break };
                    bail!("{self} has no game {missing}: the last is game {count}");
                };
                count = record.number;
                if numbers.is_empty() || wanted.remove(&count) {
                    return Ok(Some(record));
                }
            }
            Ok(None)
        };
        iter::from_fn(move || next().transpose())
    }

    /// What `take` makes of each game or line of a list, played under `rules` if it needs them. There is at least one.
    pub fn openings<T>(&self, rules: Rules, take: impl Fn(&Game, &Record) -> Result<T>) -> Result<Vec<T>> {
        let openings = Reader::with_purpose(self.open()?, Purpose::Openings).map(|record| {
            let record = record.with_context(|| self.failure())?;
            let replay = Some(record.replay()).filter(|replay| replay.fault.is_none());
            let replay = replay.unwrap_or_else(|| record.replay_under(rules));
            warn(&replay, "");
            take(&replay.into_game()?, &record).with_context(|| format!("game {}, line {}", record.number, record.line))
        });
        Some(openings.collect::<Result<Vec<T>>>()?).filter(|all| !all.is_empty()).context("it holds no opening")
    }

    pub fn failure(&self) -> String {
        format!("cannot read {self}")
    }
}

/// Shows what may not be meant as it was read.
pub fn warn(replay: &Replay, prefix: &str) {
    replay.warnings.iter().for_each(|warning| note(&format!("warning: {prefix}{warning}")));
}
