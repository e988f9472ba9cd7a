//! Where the games come from, and whether an output would land on them.

use std::fs::{self, File, Metadata};
use std::io::{self, Cursor, Read, Seek};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::notation::Fen;

/// A piped input larger than this waits in a temporary file.
const SPOOL_BYTES: usize = 16 << 20;

pub trait Rewindable: Read + Seek {}

impl<T: Read + Seek> Rewindable for T {}

pub struct Input {
    /// For messages.
    pub name: String,
    source: Source,
    /// The input's path with no links in it, and what the system knows of it.
    path: Option<PathBuf>,
    metadata: Option<Metadata>,
}

enum Source {
    File(File),
    Stream(Box<dyn Read>),
}

impl Input {
    pub fn open(path: &Path) -> Result<Self> {
        if path == Path::new("-") {
            let source = Source::Stream(Box::new(io::stdin()));
            return Ok(Self {
                name: "standard input".to_owned(),
                source,
                path: None,
                metadata: metadata_of(io::stdin()),
            });
        }
        let name = path.display().to_string();
        ensure!(!path.is_dir(), "cannot read {name}: it is a folder");
        let file = File::open(path).with_context(|| format!("cannot read {name}"))?;
        let metadata = file.metadata().ok();
        let source = if path.is_file() { Source::File(file) } else { Source::Stream(Box::new(file)) };
        Ok(Self { name, source, path: path.canonicalize().ok(), metadata })
    }

    pub fn position(fen: Fen) -> Self {
        let clock = if fen.quiet_plies > 0 { format!(":H{}", fen.quiet_plies) } else { String::new() };
        let number = fen.move_number.map(|number| format!(":F{number}")).unwrap_or_default();
        let name = format!("{}{clock}{number}", fen.position);
        Self { source: Source::Stream(Box::new(Cursor::new(name.clone()))), name, path: None, metadata: None }
    }

    /// Whether `path` is this input under any name.
    pub fn is_at(&self, path: &Path) -> bool {
        (self.path.is_some() && self.path == path.canonicalize().ok()) || self.is(fs::metadata(path).ok())
    }

    /// Whether standard output is sent to this input.
    pub fn is_standard_output(&self) -> bool {
        self.is(metadata_of(io::stdout()))
    }

    pub fn into_stream(self) -> Box<dyn Read> {
        match self.source {
            Source::File(file) => Box::new(file),
            Source::Stream(stream) => stream,
        }
    }

    pub fn into_rewindable(self) -> Result<Box<dyn Rewindable>> {
        match self.source {
            Source::File(file) => Ok(Box::new(file)),
            Source::Stream(mut stream) => {
                let mut spool = tempfile::spooled_tempfile(SPOOL_BYTES);
                io::copy(&mut stream, &mut spool).with_context(|| format!("cannot read {}", self.name))?;
                spool.rewind()?;
                Ok(Box::new(spool))
            }
        }
    }

    fn is(&self, other: Option<Metadata>) -> bool {
        self.metadata.as_ref().zip(other).is_some_and(|(own, other)| own.is_file() && is_same_file(own, &other))
    }
}

#[cfg(unix)]
fn metadata_of(stream: impl std::os::fd::AsFd) -> Option<Metadata> {
    File::from(stream.as_fd().try_clone_to_owned().ok()?).metadata().ok()
}

#[cfg(unix)]
fn is_same_file(first: &Metadata, second: &Metadata) -> bool {
    use std::os::unix::fs::MetadataExt;
    (first.dev(), first.ino()) == (second.dev(), second.ino())
}

/// Elsewhere the standard library gives files no identity, so only paths are compared.
#[cfg(not(unix))]
fn metadata_of<T>(_: T) -> Option<Metadata> {
    None
}

#[cfg(not(unix))]
fn is_same_file(_: &Metadata, _: &Metadata) -> bool {
    false
}
