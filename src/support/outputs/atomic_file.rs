//! Writing a file so that it is either whole or as it was.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tempfile::TempPath;

use super::append_file::{InUse, open_as_only_writer};
use super::{cannot_write, resolve, sync_name, with_suffix};

/// The end of the name of a file that is still being written. If a kill leaves one, the next write takes it over.
pub const PARTIAL_SUFFIX: &str = ".partial";

/// A file that appears under its name at `commit`. Dropping it leaves nothing.
pub struct AtomicFile {
    path: PathBuf,
    /// Where `path` leads.
    target: PathBuf,
    partial: TempPath,
    writer: BufWriter<File>,
}

impl AtomicFile {
    pub fn create(path: &Path) -> Result<Self> {
        let create = || {
            let target = resolve(path)?;
            let partial = with_suffix(&target, &format!(".crownhead{PARTIAL_SUFFIX}"));
            ensure!(!partial.is_symlink(), "{} is in the way", partial.display());
            let writer = BufWriter::new(open_as_only_writer(&partial)?.context(InUse)?);
            let file = Self { path: path.to_owned(), target, partial: TempPath::try_from_path(partial)?, writer };
            file.writer.get_ref().set_len(0)?;
            file.copy_access();
            Ok(file)
        };
        create().with_context(|| cannot_write(path))
    }

    /// As `write_all`, but an error names the file.
    pub fn append(&mut self, bytes: &[u8]) -> Result<()> {
        self.write_all(bytes).with_context(|| cannot_write(&self.path))
    }

    pub fn commit(mut self) -> Result<()> {
        let mut finish = || {
            self.writer.flush()?;
            self.writer.get_ref().sync_all()?;
            fs::rename(&self.partial, &self.target)
        };
        finish().with_context(|| cannot_write(&self.path))?;
        self.partial.disable_cleanup(true);
        sync_name(&self.target);
        Ok(())
    }

    /// From the file that is to be replaced, as far as the system allows.
    fn copy_access(&self) {
        let (Ok(old), new) = (fs::metadata(&self.target), self.writer.get_ref()) else { return };
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            fchown(new, Some(old.uid()), Some(old.gid())).or_else(|_| fchown(new, None, Some(old.gid()))).ok();
        }
        new.set_permissions(old.permissions()).ok();
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

/// Replaces `path` with `bytes`.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let mut file = AtomicFile::create(path)?;
    file.append(bytes)?;
    file.commit()
}

/// As [`write`], but false if the name is taken. Claiming it first keeps two runs from sharing it.
pub fn create_new(path: &Path, bytes: &[u8]) -> Result<bool> {
    if path.exists() {
        return Ok(false);
    }
    let target = resolve(path).with_context(|| cannot_write(path))?;
    match File::create_new(&target) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => return Ok(false),
        claim => drop(claim.with_context(|| cannot_write(path))?),
    }
    write(path, bytes).inspect_err(|_| drop(fs::remove_file(target)))?;
    Ok(true)
}
