//! The folder of a build in progress: finished databases, and the work that later ones need.

use std::collections::HashSet;
use std::fs::{self, File, TryLockError};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::plan::Product;
use super::target::Target;
use crate::endgame::Error;
use crate::endgame::conversion_table::{self, ConversionTable};
use crate::endgame::folder::{UNFINISHED_BUILD, choice_path};
use crate::endgame::material::Material;
use crate::endgame::slice::{self, Slice};
use crate::lab::endgame::work::WorkFile;
use crate::support::outputs::{self, AppendFile, AtomicFile, InUse, PARTIAL_SUFFIX};
use crate::support::progress::note;

/// Of the files by which Snakemake knows that a part is done.
pub const DONE_SUFFIX: &str = ".done";

impl Product {
    pub fn path(self, folder: &Path) -> PathBuf {
        match self {
            Self::Database(material) => slice::path(folder, material),
            Self::Conversions(material) => conversion_table::path(folder, material),
        }
    }

    /// Whether the folder has it. Unless `is_thorough`, only its length and its directory are checked.
    pub fn is_in(self, folder: &Path, is_thorough: bool) -> bool {
        let result = match self {
            Self::Database(it) => Slice::open(folder, it).map(|file| is_thorough.then(|| file.check())),
            Self::Conversions(it) => ConversionTable::open(folder, it).map(|file| is_thorough.then(|| file.check())),
        };
        let result = result.and_then(Option::transpose);
        if let Err(error @ Error::Damaged { .. }) = &result {
            note(&format!("{error}; it will be built again"));
        }
        result.is_ok()
    }
}

enum Lock {
    /// A whole build's.
    Sole(AppendFile),
    /// Parts may be built side by side.
    Shared { _file: File },
}

pub struct BuildFolder {
    path: PathBuf,
    /// Inside `path`, and gone when the build is finished.
    pub scratch: PathBuf,
    /// `None` only while dropping.
    lock: Option<Lock>,
}

impl Drop for BuildFolder {
    fn drop(&mut self) {
        // Whatever cannot be removed is harmless, and a scratch folder that still has work must stay.
        if let Some(Lock::Sole(lock)) = self.lock.take() {
            lock.remove();
            fs::remove_dir(&self.scratch).ok();
        }
    }
}

impl BuildFolder {
    pub fn open(path: &Path, is_shared: bool) -> Result<Self> {
        let scratch = path.join(UNFINISHED_BUILD);
        let lock = || {
            fs::create_dir_all(&scratch)?;
            if !is_shared {
                return AppendFile::open(&scratch.join("lock")).map(Lock::Sole);
            }
            let file = File::options().read(true).append(true).create(true).open(scratch.join("lock"))?;
            // Some network file systems have no locks, and that is no reason to refuse them.
            anyhow::ensure!(!matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)), InUse);
            Ok(Lock::Shared { _file: file })
        };
        let lock = match lock() {
            Err(error) if error.is::<InUse>() => bail!("another build is running in {}", path.display()),
            lock => lock.with_context(|| format!("cannot write in the folder {}", path.display()))?,
        };
        Ok(Self { path: path.to_owned(), scratch, lock: Some(lock) })
    }

    /// The names of all files in the scratch folder.
    pub fn work(&self) -> Result<HashSet<String>> {
        let entries = fs::read_dir(&self.scratch).with_context(|| format!("cannot read {}", self.scratch.display()))?;
        Ok(entries.flatten().map(|entry| entry.file_name().to_string_lossy().into_owned()).collect())
    }

    /// The builds that were begun here and are not finished. Their work is kept too.
    pub fn targets(&self) -> Result<Vec<Target>> {
        let work = self.work()?;
        Ok(Target::all().filter(|&target| work.contains(&target_name(target))).collect())
    }

    pub fn begin(&self, target: Target) -> Result<()> {
        if let Target::Material(material) = target {
            touch(&choice_path(&self.path, material))?;
        }
        touch(&self.scratch.join(target_name(target)))
    }

    /// Forgets `target`, and every other that it includes.
    pub fn finish(&self, target: Target) -> Result<()> {
        let included = self.targets()?.into_iter().filter(|other| other.materials().all(|it| target.has(it)));
        let mut marks = Vec::from_iter(included.map(|other| self.scratch.join(target_name(other))));
        let is_needless = |&material: &Material| target != Target::Material(material);
        marks.extend(target.materials().filter(is_needless).map(|material| choice_path(&self.path, material)));
        marks.iter().try_for_each(|path| remove(path))
    }

    /// The file appears in the folder only when it is whole; what a kill leaves stays in the scratch folder.
    pub fn save(&self, product: Product, write: impl FnOnce(&mut AtomicFile) -> Result<()>) -> Result<()> {
        let path = product.path(&self.path);
        // A bad file is mended where it is, so that its mode stays, and a link to another disk.
        let is_new = path.symlink_metadata().is_err();
        let staged =
            if is_new { outputs::with_suffix(&product.path(&self.scratch), PARTIAL_SUFFIX) } else { path.clone() };
        let mut file = AtomicFile::create(&staged)?;
        write(&mut file)?;
        file.commit()?;
        fs::rename(&staged, &path).with_context(|| format!("cannot write {}", path.display()))
    }

    /// Removes these files of the scratch folder, if they are a build's and no other job can be using them.
    pub fn discard<'a>(&self, names: impl Iterator<Item = &'a String>) -> Result<()> {
        let others = if let Some(Lock::Sole(_)) = self.lock { &[PARTIAL_SUFFIX, DONE_SUFFIX][..] } else { &[] };
        let is_ours = |name: &&String| WorkFile::SUFFIXES.iter().chain(others).any(|suffix| name.ends_with(suffix));
        names.filter(is_ours).try_for_each(|name| remove(&self.scratch.join(name)))
    }
}

fn target_name(target: Target) -> String {
    format!("{target}.target").replace(' ', "-")
}

fn touch(path: &Path) -> Result<()> {
    File::options()
        .append(true)
        .create(true)
        .open(path)
        .map(drop)
        .with_context(|| format!("cannot write {}", path.display()))
}

pub fn remove(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        result => result.with_context(|| format!("cannot remove {}", path.display())),
    }
}
