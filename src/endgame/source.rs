//! Where the bytes of a database are, and the stretches of them that are read and checked as one.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, LazyLock, Mutex};

use anyhow::{Context, Result, anyhow, ensure};
use foldhash::fast::FixedState;
use quick_cache::UnitWeighter;
use quick_cache::sync::{Cache, DefaultLifecycle};

use crate::system::container::open_plain;
use crate::system::lock;

/// No part of a file comes near this size.
const MAX_BYTES: u32 = 4 << 20;

/// A folder has more files than a process may hold open, but one search needs few of them.
const OPEN_FILES: usize = 96;

static HANDLES: LazyLock<Cache<usize, Arc<Mutex<File>>, UnitWeighter, FixedState>> = LazyLock::new(|| {
    Cache::with(OPEN_FILES, OPEN_FILES as u64, UnitWeighter, FixedState::default(), DefaultLifecycle::default())
});

#[derive(Clone, Copy)]
pub struct Extent {
    pub offset: u64,
    pub length: u32,
    pub checksum: u32,
}

impl Extent {
    pub fn end(self) -> u64 {
        self.offset + u64::from(self.length)
    }
}

pub enum Source {
    File { path: PathBuf, handle: usize },
    BuiltIn(&'static [u8]),
}

impl Source {
    /// Opens the file at `path` by `read_directory`, which also gives the length that the file must have.
    pub fn open<T>(path: &Path, read_directory: impl FnOnce(&File, Self) -> Result<(T, u64)>) -> Result<T> {
        static COUNT: AtomicUsize = AtomicUsize::new(0);
        let (file, handle) = (open_plain(path)?, COUNT.fetch_add(1, Relaxed));
        let (opened, end) = read_directory(&file, Self::File { path: path.to_owned(), handle })?;
        let size = file.metadata()?.len();
        ensure!(size >= end, "it is cut off: it has {size} of {end} bytes");
        ensure!(size == end, "it is altered: it has {size} bytes instead of {end}");
        Ok(opened)
    }

    pub fn read(&self, extent @ Extent { offset, length, checksum }: Extent) -> Result<Vec<u8>> {
        ensure!(length <= MAX_BYTES, "the block at byte {offset} is too long");
        let (path, handle) = match self {
            Self::File { path, handle } => (path, handle),
            Self::BuiltIn(bytes) => {
                return Ok(bytes.get(offset as usize..extent.end() as usize).context("it is cut off")?.to_vec());
            }
        };
        let file = HANDLES.get_or_insert_with(handle, || open_plain(path).map(|file| Arc::new(Mutex::new(file))))?;
        let (mut file, mut bytes) = (lock(&file), vec![0; length as usize]);
        file.seek(SeekFrom::Start(offset))?;
        file.read_exact(&mut bytes)
            .map_err(|error| anyhow!("it is cut off or unreadable at byte {offset}: {error}"))?;
        let is_intact = cfg!(fuzzing) || crc32fast::hash(&bytes) == checksum;
        ensure!(is_intact, "it is altered: the block at byte {offset} has a wrong checksum");
        Ok(bytes)
    }
}

impl Drop for Source {
    fn drop(&mut self) {
        if let Self::File { handle, .. } = self {
            HANDLES.remove(handle);
        }
    }
}
