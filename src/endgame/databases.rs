//! Probing for wins, draws and losses, over the built-in table and the files of a folder.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use super::built_in::{BUILT_IN_PIECES, distance};
use super::cache::{self, Access};
use super::egdb::{self, Driver};
use super::error::Error;
use super::folder::Folder;
use super::look_ahead::{self, Gap, Store, is_stored};
use super::value::Value;
use crate::rules::Position;

/// How many pieces beyond the databases a probe may have. On a crowded board the tree of captures is huge.
const CAPTURES_FOLLOWED: u32 = 4;

/// Sets the size of the cache through which the whole process reads databases from disk.
pub fn set_cache_megabytes(megabytes: usize) {
    cache::resize(megabytes);
    egdb::resize_caches();
}

/// Everything that can be probed. The default has only the built-in table.
///
/// Threads may share it, and a clone is cheap. A probe gives the true value or none, never a guess.
#[derive(Clone, Default)]
pub struct Databases(Option<Files>);

#[derive(Clone)]
enum Files {
    Ours(Arc<Folder>),
    Theirs(Arc<Driver>),
}

impl Databases {
    /// Opens the databases in `folder`, beside the built-in ones.
    ///
    /// Missing or damaged files are no error here: the others are used, and [`take_faults`](Self::take_faults)
    /// names them.
    pub fn from_folder(folder: impl AsRef<Path>) -> Result<Self, Error> {
        let databases = Self::find(folder.as_ref())?;
        if let Some(driver) = databases.driver() {
            driver.load(driver.pieces);
            driver.take_fault().map_or(Ok(()), Err)?;
        }
        Ok(databases)
    }

    /// As `from_folder`, but another engine's databases wait for [`load`](Self::load).
    pub(crate) fn find(folder: &Path) -> Result<Self, Error> {
        Ok(Self(Some(match Folder::open(folder) {
            Err(Error::NoDatabases { .. }) if egdb::is_for_driver(folder) => Files::Theirs(Driver::shared(folder)?),
            ours => Files::Ours(ours?.into()),
        })))
    }

    /// Has the driver open another engine's databases of up to so many pieces, which can take long the first time.
    pub(crate) fn load(&self, pieces: u32) {
        self.driver().filter(|_| pieces > BUILT_IN_PIECES).inspect(|driver| driver.load(pieces));
    }

    /// What has been found wrong since the last call, on opening or by a probe. A file is named once.
    pub fn take_faults(&self) -> Vec<Error> {
        match &self.0 {
            Some(Files::Ours(folder)) => folder.take_faults(),
            Some(Files::Theirs(driver)) => Vec::from_iter(driver.take_fault()),
            None => Vec::new(),
        }
    }

    /// No position with more pieces than this is stored.
    pub fn max_pieces(&self) -> u32 {
        match &self.0 {
            Some(Files::Ours(folder)) => folder.pieces.max(BUILT_IN_PIECES),
            Some(Files::Theirs(driver)) => driver.pieces.max(BUILT_IN_PIECES),
            None => BUILT_IN_PIECES,
        }
    }

    /// The value for the side to move, if the databases decide it. This may wait for the disk.
    pub fn probe(&self, position: &Position) -> Option<Value> {
        self.prober(Access::Disk).resolve(position)
    }

    /// As [`probe`](Self::probe), but from what is already in memory.
    pub fn probe_cached(&self, position: &Position) -> Option<Value> {
        self.prober(Access::Cache).resolve(position)
    }

    /// The value if one look-up gives it. Beyond four pieces, that is where neither side could capture.
    pub(crate) fn probe_stored(&self, position: &Position) -> Option<Value> {
        self.prober(Access::Disk).stored(position).ok()
    }

    /// As `probe`, but without the built-in table, so that files can be held against it.
    pub(crate) fn probe_files(&self, position: &Position) -> Option<Value> {
        Prober { uses_built_in: false, ..self.prober(Access::Disk) }.resolve(position)
    }

    /// The driver, if these are another engine's databases.
    pub(crate) fn driver(&self) -> Option<&Driver> {
        if let Some(Files::Theirs(driver)) = &self.0 { Some(driver) } else { None }
    }

    fn prober(&self, access: Access) -> Prober<'_> {
        Prober { databases: self, access, uses_built_in: true }
    }
}

impl fmt::Debug for Databases {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Databases").field("max_pieces", &self.max_pieces()).finish_non_exhaustive()
    }
}

struct Prober<'a> {
    databases: &'a Databases,
    access: Access,
    uses_built_in: bool,
}

impl Prober<'_> {
    fn resolve(&self, position: &Position) -> Option<Value> {
        if position.occupied().count() > self.databases.max_pieces() + CAPTURES_FOLLOWED && position.has_capture() {
            return None;
        }
        look_ahead::resolve(self, position)
    }
}

impl Store for Prober<'_> {
    fn stored(&self, position: &Position) -> Result<Value, Gap> {
        if let Some(built_in) = distance(position).filter(|_| self.uses_built_in) {
            return Ok(built_in.value());
        }
        match self.databases.0.as_ref().filter(|_| is_stored(position)).ok_or(Gap::Other)? {
            Files::Ours(folder) => folder.value(position, self.access).ok_or(Gap::Other),
            Files::Theirs(driver) => driver.value(position, self.access),
        }
    }

    fn has_material_of(&self, position: &Position) -> bool {
        self.databases.0.as_ref().is_some_and(|files| match files {
            Files::Ours(folder) => folder.has_material_of(position),
            Files::Theirs(driver) => driver.has_material_of(position),
        })
    }
}
