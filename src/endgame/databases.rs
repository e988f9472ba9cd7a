//! Probing for wins, draws and losses, over what is built in and the files of a folder.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::built_in::{BUILT_IN, BUILT_IN_PIECES};
use super::cache::{self, Access};
use super::distances::distance;
use super::egdb::{self, Driver};
use super::error::Error;
use super::folder::{Folder, default_folder};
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

/// Everything that can be probed. The default has only what is built in.
///
/// Threads may share it, and a clone is cheap. A probe gives the true value or none, never a guess.
#[derive(Clone, Default)]
pub struct Databases {
    files: Option<Files>,
    /// No position with more pieces is looked up.
    limit: Option<u32>,
}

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
        Self::find(folder.as_ref())?.loaded()
    }

    /// Has the driver, if there is one, open all of its files.
    pub(crate) fn loaded(self) -> Result<Self, Error> {
        if let Some(driver) = self.driver() {
            driver.load(driver.pieces);
            driver.take_fault().map_or(Ok(()), Err)?;
        }
        Ok(self)
    }

    /// As `from_folder`, but another engine's databases wait for [`load`](Self::load).
    pub(crate) fn find(folder: &Path) -> Result<Self, Error> {
        let files = match Folder::open(folder) {
            Err(Error::NoDatabases { .. }) if egdb::is_for_driver(folder) => Files::Theirs(Driver::shared(folder)?),
            ours => Files::Ours(ours?.into()),
        };
        Ok(Self { files: Some(files), limit: None })
    }

    /// These databases, without those of more than so many `pieces`.
    pub(crate) fn limited_to(self, pieces: Option<u32>) -> Self {
        Self { limit: pieces, ..self }
    }

    /// The databases of the [default folder](default_folder) with its path, if it has any. Otherwise as `find`.
    pub(crate) fn find_default() -> Option<(PathBuf, Result<Self, Error>)> {
        let folder = default_folder().filter(|folder| folder.exists())?;
        let found = Self::find(&folder);
        (!matches!(found, Err(Error::NoDatabases { .. }))).then_some((folder, found))
    }

    /// What a user is told of databases that were found in `folder` without being named.
    pub(crate) fn announcement(&self, folder: &Path) -> String {
        format!("using the endgame databases of up to {} pieces in {}", self.max_pieces(), folder.display())
    }

    /// Has the driver open another engine's databases of up to so many pieces, which can take long the first time.
    pub(crate) fn load(&self, pieces: u32) {
        self.driver().filter(|_| pieces > BUILT_IN_PIECES).inspect(|driver| driver.load(pieces));
    }

    /// What has been found wrong since the last call, on opening or by a probe. A file is named once.
    pub fn take_faults(&self) -> Vec<Error> {
        match &self.files {
            Some(Files::Ours(folder)) => folder.take_faults(),
            Some(Files::Theirs(driver)) => Vec::from_iter(driver.take_fault()),
            None => Vec::new(),
        }
    }

    /// No position with more pieces than this is stored.
    pub fn max_pieces(&self) -> u32 {
        let most = match &self.files {
            Some(Files::Ours(folder)) => folder.pieces,
            Some(Files::Theirs(driver)) => driver.pieces,
            None => 0,
        };
        most.max(BUILT_IN_PIECES).min(self.limit.unwrap_or(u32::MAX))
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
    pub(crate) fn probe_stored(&self, position: &Position, access: Access) -> Option<Value> {
        self.prober(access).stored(position).ok()
    }

    /// Whether the quiet positions with these pieces are stored.
    pub(crate) fn has_material_of(&self, position: &Position) -> bool {
        self.prober(Access::Cache).has_material_of(position)
    }

    /// As `probe`, but without what is built in, so that files can be held against that.
    pub(crate) fn probe_files(&self, position: &Position) -> Option<Value> {
        Prober { uses_built_in: false, ..self.prober(Access::Disk) }.resolve(position)
    }

    /// The plies to conversion of a lost position, if a file has them. This may wait for the disk.
    pub(crate) fn stored_conversion(&self, position: &Position) -> Option<u8> {
        if let Some(Files::Ours(folder)) = &self.files { folder.plies_to_conversion(position) } else { None }
    }

    /// The driver, if these are another engine's databases.
    pub(crate) fn driver(&self) -> Option<&Driver> {
        if let Some(Files::Theirs(driver)) = &self.files { Some(driver) } else { None }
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
    fn is_beyond_limit(&self, position: &Position) -> bool {
        self.databases.limit.is_some_and(|limit| position.occupied().count() > limit)
    }

    fn is_built_in(&self, position: &Position) -> bool {
        self.uses_built_in && position.occupied().count() <= BUILT_IN_PIECES
    }

    fn resolve(&self, position: &Position) -> Option<Value> {
        if position.occupied().count() > self.databases.max_pieces() + CAPTURES_FOLLOWED && position.has_capture() {
            return None;
        }
        look_ahead::resolve(self, position)
    }
}

impl Store for Prober<'_> {
    fn stored(&self, position: &Position) -> Result<Value, Gap> {
        if self.is_beyond_limit(position) {
            return Err(Gap::Other);
        }
        if let Some(built_in) = distance(position).filter(|_| self.uses_built_in) {
            return Ok(built_in.value());
        }
        match &self.databases.files {
            _ if !is_stored(position) => Err(Gap::Other),
            _ if self.is_built_in(position) => BUILT_IN.value(position, self.access).ok_or(Gap::Other),
            Some(Files::Ours(folder)) => folder.value(position, self.access).ok_or(Gap::Other),
            Some(Files::Theirs(driver)) => driver.value(position, self.access),
            None => Err(Gap::Other),
        }
    }

    fn has_material_of(&self, position: &Position) -> bool {
        if self.is_beyond_limit(position) {
            return false;
        }
        self.is_built_in(position)
            || self.databases.files.as_ref().is_some_and(|files| match files {
                Files::Ours(folder) => folder.has_material_of(position),
                Files::Theirs(driver) => driver.has_material_of(position),
            })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::{Bitboard, Color};

    /// A probe would not reach them, since they are of five pieces.
    #[test]
    fn files_of_the_first_release_have_the_built_in_values() {
        let (old, mut random) = (Databases::from_folder("tests/data/endgames-1").unwrap(), fastrand::Rng::with_seed(1));
        let mut seen = [0; 3];
        for _ in 0..5000 {
            let mut squares = Vec::from_iter((0..32).map(|bit| 1_u32 << bit));
            random.shuffle(&mut squares);
            let [black, white] = [&squares[..2], &squares[2..5]].map(|squares| Bitboard(squares.iter().sum()));
            let position = Position::new(Color::Black, black, white, black | white).unwrap();
            if is_stored(&position) {
                assert_eq!(old.probe_files(&position), Databases::default().probe(&position), "{position}");
                seen[old.probe_files(&position).unwrap() as usize] += 1;
            }
        }
        assert!(seen.iter().all(|&count| count > 0), "{seen:?}");
        assert!(old.take_faults().iter().all(|fault| matches!(fault, Error::Missing { .. })));
    }
}
