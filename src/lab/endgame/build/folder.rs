//! The folder of a build in progress: finished databases, and the tables that later ones need.

use std::fs::{self};
use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result, bail};

use crate::endgame::folder::UNFINISHED_BUILD;
use crate::endgame::material::{MAX_DATABASE_PIECES, Material};
use crate::endgame::slice;
use crate::lab::endgame::compress::Compressor;
use crate::support::outputs::{AppendFile, AtomicFile, InUse, PARTIAL_SUFFIX};

/// A folder that this process alone is building in.
pub struct BuildFolder {
    folder: PathBuf,
    /// Inside `folder`, and gone when the build is finished.
    scratch: PathBuf,
    /// `None` only while dropping.
    lock: Option<AppendFile>,
}

impl Drop for BuildFolder {
    fn drop(&mut self) {
        // Whatever cannot be removed is harmless, and a scratch folder that still has tables must stay.
        self.lock.take().into_iter().for_each(AppendFile::remove);
        fs::remove_dir(&self.scratch).ok();
    }
}

impl BuildFolder {
    pub fn open(folder: &Path) -> Result<Self> {
        let scratch = folder.join(UNFINISHED_BUILD);
        let lock = match fs::create_dir_all(&scratch)
            .map_err(Error::from)
            .and_then(|()| AppendFile::open(&scratch.join("lock")))
        {
            Err(error) if error.is::<InUse>() => bail!("another build is running in {}", folder.display()),
            lock => lock.with_context(|| format!("cannot write in the folder {}", folder.display()))?,
        };
        for entry in fs::read_dir(&scratch).with_context(|| format!("cannot read {}", scratch.display()))? {
            let path = entry?.path();
            if path.to_string_lossy().ends_with(PARTIAL_SUFFIX) {
                remove(&path)?;
            }
        }
        Ok(Self { folder: folder.to_owned(), scratch, lock: Some(lock) })
    }

    /// The file appears in the folder only when it is whole; what a kill leaves stays in the scratch folder.
    pub fn save_database(&self, material: Material, compressor: &Compressor) -> Result<()> {
        let path = slice::path(&self.folder, material);
        // A bad file is mended where it is, so that its mode stays, and a link to another disk.
        let staged = if path.symlink_metadata().is_ok() { path.clone() } else { slice::path(&self.scratch, material) };
        let mut file = AtomicFile::create(&staged)?;
        compressor.write(&mut file).with_context(|| format!("cannot write {}", staged.display()))?;
        file.commit()?;
        fs::rename(&staged, &path).with_context(|| format!("cannot write {}", path.display()))
    }

    pub fn discard_table(&self, material: Material) -> Result<()> {
        remove(&self.table_path(material))
    }

    /// Discards the tables that a build of `pieces` has left, unless a larger build is still to use them.
    pub fn finish(self, pieces: u32) -> Result<()> {
        let is_larger = |material: Material| material.pieces() > pieces && self.table_path(material).exists();
        if Material::up_to(MAX_DATABASE_PIECES).any(is_larger) {
            return Ok(());
        }
        Material::up_to(pieces).try_for_each(|material| self.discard_table(material))
    }

    pub fn table_path(&self, material: Material) -> PathBuf {
        self.scratch.join(format!("{material}.table"))
    }
}

fn remove(path: &Path) -> Result<()> {
    if path.exists() {
        fs::remove_file(path).with_context(|| format!("cannot remove {}", path.display()))?;
    }
    Ok(())
}
