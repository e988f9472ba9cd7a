//! The databases that players already own, read through the driver that came with them.

mod abi;
mod cake;

use std::ffi::CString;
use std::path::{self, Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError, RwLock, Weak};
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};

use super::cache::Access;
use super::error::Error;
use super::value::Value;
use crate::rules::{Bitboard, Position};
use abi::{Handle, Library};

const LIBRARY: &str = "egdb64.dll";

/// The driver copies a path into a buffer without checking its length.
const MAX_PATH_BYTES: usize = 196;

/// The driver's number for Cake's databases.
const CAKE: i32 = 2;

/// Each driver has a cache of its own, so all who name one folder get the same driver.
static DRIVERS: Mutex<Vec<Weak<Driver>>> = Mutex::new(Vec::new());

pub struct Driver {
    library: Library,
    folder: CString,
    pub pieces: u32,
    pieces_a_side: u32,
    /// With the megabytes of its cache. `None` only if it could not be opened again at any size.
    handle: RwLock<Option<(Handle, usize)>>,
}

/// Whether `folder` has files named as Kingsrow's, Cake's and Chinook's indexes are.
pub fn is_for_driver(folder: &Path) -> bool {
    fs::read_dir(folder).into_iter().flatten().flatten().any(|entry| {
        let name = entry.file_name().to_string_lossy().to_lowercase();
        name.trim_start_matches('i').starts_with("db") && (name.contains(".idx") || name.contains(".base"))
    })
}

/// A driver's cache is fixed when it opens, so each is opened again.
pub fn resize_caches(megabytes: usize) {
    for driver in DRIVERS.lock().unwrap_or_else(PoisonError::into_inner).iter().filter_map(Weak::upgrade) {
        let mut handle = driver.handle.write().unwrap_or_else(PoisonError::into_inner);
        if let Some(old) = handle.take_if(|(_, old)| *old != megabytes).map(|(_, old)| old) {
            let open = |size| Some((driver.library.open(&driver.folder, driver.pieces, size).ok()?, size));
            *handle = open(megabytes).or_else(|| open(old));
        }
    }
}

impl Driver {
    pub fn shared(folder: &Path, cache_megabytes: usize) -> Result<Arc<Self>, Error> {
        let open = || -> Result<Arc<Self>> {
            let folder = path::absolute(folder)?;
            let name = folder.to_str().filter(|name| name.is_ascii()).context("the driver needs a path in ASCII")?;
            ensure!(name.len() <= MAX_PATH_BYTES, "the driver needs a path of at most {MAX_PATH_BYTES} characters");
            let name = CString::new(name)?;
            let mut drivers = DRIVERS.lock().unwrap_or_else(PoisonError::into_inner);
            drivers.retain(|driver| driver.strong_count() > 0);
            if let Some(driver) = drivers.iter().filter_map(Weak::upgrade).find(|driver| driver.folder == name) {
                return Ok(driver);
            }
            let driver = Arc::new(Self::open(&folder, name, cache_megabytes)?);
            drivers.push(Arc::downgrade(&driver));
            Ok(driver)
        };
        open().map_err(|error| Error::Driver { path: folder.to_owned(), reason: format!("{error:#}") })
    }

    fn open(path: &Path, folder: CString, cache_megabytes: usize) -> Result<Self> {
        let file = find_library(path).with_context(|| {
            format!("they need {LIBRARY}, from CheckerBoard's folder; copy it there or beside this program")
        })?;
        let library = Library::load(&file).with_context(|| format!("cannot load {}", file.display()))?;
        let (kind, pieces) = library.identify(&folder).context("the driver does not recognise their index files")?;
        let pieces_a_side = match kind {
            CAKE | 3 => 4,
            4 | 9 => 5,
            13 => 6,
            6 | 7 | 8 | 10 | 12 => bail!("they are for Italian rules"),
            5 | 11 | 14 => bail!("they hold distances; name the folder with the wins, losses and draws"),
            _ => bail!("the driver calls them type {kind}, which Crownhead does not know"),
        };
        if kind == CAKE {
            cake::check_lengths(path)?;
        }
        let handle = RwLock::new(Some((library.open(&folder, pieces, cache_megabytes)?, cache_megabytes)));
        Ok(Self { library, folder, pieces, pieces_a_side, handle })
    }

    pub fn has_material_of(&self, position: &Position) -> bool {
        let is_held = |side: Bitboard| (1..=self.pieces_a_side).contains(&side.count());
        position.occupied().count() <= self.pieces && is_held(position.own()) && is_held(position.opponent())
    }

    /// The value of a position in which neither side could capture.
    pub fn value(&self, position: &Position, access: Access) -> Option<Value> {
        let handle = self.handle.read().ok().filter(|_| self.has_material_of(position))?;
        handle.as_ref()?.0.lookup(position, access)
    }

    /// Whether the files have the checksums that the driver knows.
    #[cfg(feature = "tools")]
    pub fn verify(&self) -> bool {
        self.handle.read().is_ok_and(|handle| handle.as_ref().is_some_and(|(handle, _)| handle.verify()))
    }
}

/// CheckerBoard keeps the driver in its own folder: that of the program that hosts our library, and often
/// the parent of the databases'.
fn find_library(folder: &Path) -> Option<PathBuf> {
    let program = env::current_exe().unwrap_or_default();
    let places = folder.ancestors().take(2).chain(program.ancestors().skip(1).take(2));
    places.map(|place| place.join(LIBRARY)).find(|path| path.is_file())
}
