//! A file that one process adds records to, while any other may read it.

use std::fs::{self, File};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::{cannot_write, resolve, sync_name};

/// A kill or a power cut can spoil only the record that is being added: it may be short, or hold zeros.
pub struct AppendFile {
    path: PathBuf,
    /// Where `path` leads.
    pub(super) target: PathBuf,
    pub(super) file: File,
    /// One that `open` made goes again unless it gets a record.
    is_unused: bool,
}

/// The error of opening a file that has a writer already.
#[derive(Debug, thiserror::Error)]
#[error("another run is writing to it")]
pub struct InUse;

impl AppendFile {
    /// Opens the file or makes it, and changes nothing that is in it. The caller names the file in an error.
    pub fn open(path: &Path) -> Result<Self> {
        let target = resolve(path)?;
        let is_unused = !target.exists();
        let file = open_as_only_writer(&target)?.context(InUse)?;
        sync_name(&target);
        Ok(Self { path: path.to_owned(), target, file, is_unused })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The file, to be read from its start.
    pub fn reader(&self) -> io::Result<&File> {
        (&self.file).rewind().map(|()| &self.file)
    }

    /// Cuts off whatever follows the first `length` bytes.
    pub fn truncate(&mut self, length: u64) -> io::Result<()> {
        if self.file.metadata()?.len() > length { self.file.set_len(length) } else { Ok(()) }
    }

    /// Returns once `record` is on the disk.
    pub fn append(&mut self, record: &[u8]) -> Result<()> {
        self.append_unsynced(record)?;
        self.sync()
    }

    pub fn sync(&self) -> Result<()> {
        self.file.sync_data().with_context(|| cannot_write(&self.path))
    }

    /// Far quicker, and safe from a kill but not from a power cut.
    pub fn append_unsynced(&mut self, record: &[u8]) -> Result<()> {
        let written = self.file.seek(SeekFrom::End(0)).and_then(|_| self.file.write_all(record));
        self.is_unused &= written.is_err();
        written.with_context(|| cannot_write(&self.path))
    }

    /// A link to the file stays.
    pub fn remove(mut self) {
        self.is_unused = true;
    }
}

impl Drop for AppendFile {
    fn drop(&mut self) {
        if self.is_unused {
            fs::remove_file(&self.target).ok();
        }
    }
}

/// `None` if another process is the writer.
pub fn open_as_only_writer(path: &Path) -> io::Result<Option<File>> {
    let mut options = File::options();
    // Not opened for appending, since Windows would then refuse to truncate it.
    options.read(true).write(true).create(true).truncate(false);
    #[cfg(windows)]
    {
        // A lock would shut out readers too, so the file is shared for all but writing.
        const SHARE_READ_AND_DELETE: u32 = 1 | 4;
        const SHARING_VIOLATION: i32 = 32;
        match std::os::windows::fs::OpenOptionsExt::share_mode(&mut options, SHARE_READ_AND_DELETE).open(path) {
            Err(error) if error.raw_os_error() == Some(SHARING_VIOLATION) => Ok(None),
            opened => opened.map(Some),
        }
    }
    #[cfg(not(windows))]
    {
        let file = options.open(path)?;
        // Some network file systems have no locks, and that is no reason to refuse them.
        let is_free = !matches!(file.try_lock(), Err(fs::TryLockError::WouldBlock));
        // The last writer may have renamed or removed it just before it let go.
        let is_there = super::handle(path) == Some(same_file::Handle::from_file(file.try_clone()?)?);
        Ok((is_free && is_there).then_some(file))
    }
}
