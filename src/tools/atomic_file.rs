//! Writing a file so that it is either whole or as it was.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tempfile::NamedTempFile;

/// The end of the name of a file that is still being written. Only a kill leaves one behind.
pub const PARTIAL_SUFFIX: &str = ".partial";

/// A file that appears under its name at `commit`. Dropping it leaves nothing.
pub struct AtomicFile {
    path: PathBuf,
    writer: BufWriter<NamedTempFile>,
}

impl AtomicFile {
    pub fn create(path: &Path) -> Result<Self> {
        ensure!(path.is_file() || !path.exists(), "cannot write {}: it is not a plain file", path.display());
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        // Opened by hand, because a temporary file would otherwise be private to its owner.
        let temporary = tempfile::Builder::new()
            .suffix(PARTIAL_SUFFIX)
            .make_in(folder, |temporary| File::create_new(temporary))
            .with_context(|| format!("cannot write {}", path.display()))?;
        Ok(Self { path: path.to_owned(), writer: BufWriter::new(temporary) })
    }

    pub fn commit(self) -> Result<()> {
        let finish = || -> io::Result<File> {
            let temporary = self.writer.into_inner()?;
            temporary.as_file().sync_all()?;
            Ok(temporary.persist(&self.path)?)
        };
        finish().with_context(|| format!("cannot write {}", self.path.display()))?;
        sync_name(&self.path);
        Ok(())
    }
}

/// Makes a new file's name outlast a power cut, on the systems that let a folder be opened for that.
pub fn sync_name(path: &Path) {
    if let Some(folder) = path.canonicalize().ok().and_then(|path| File::open(path.parent()?).ok()) {
        folder.sync_all().ok();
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
    file.write_all(bytes).with_context(|| format!("cannot write {}", path.display()))?;
    file.commit()
}
