//! The databases that players already own, read through the driver that came with them.

mod abi;
mod cake;

use std::ffi::CString;
use std::path::{self, Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError, RwLock, RwLockWriteGuard, Weak};
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};

use super::cache::{self, Access};
use super::error::Error;
use super::look_ahead::Gap;
use super::value::Value;
use crate::rules::{Bitboard, Position};
use crate::system::lock;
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
    loaded: RwLock<Loaded>,
}

/// What the driver was last asked to open. That fills its whole cache, so it waits until the options are settled.
#[derive(Default)]
struct Loaded {
    pieces: u32,
    megabytes: usize,
    handle: Option<Handle>,
    fault: Option<Error>,
}

/// Whether `folder` has files named as Kingsrow's, Cake's and Chinook's indexes are.
pub fn is_for_driver(folder: &Path) -> bool {
    fs::read_dir(folder).into_iter().flatten().flatten().any(|entry| {
        let name = entry.file_name().to_string_lossy().to_lowercase();
        name.trim_start_matches('i').starts_with("db") && (name.contains(".idx") || name.contains(".base"))
    })
}

/// A driver's cache is fixed when it opens, so each is opened again.
pub fn resize_caches() {
    for driver in lock(&DRIVERS).iter().filter_map(Weak::upgrade) {
        driver.forget_failure();
        let mut loaded = driver.lock();
        let Loaded { pieces, megabytes: old, .. } = *loaded;
        if loaded.handle.is_some() && old != cache::megabytes() && !driver.open(&mut loaded, pieces, cache::megabytes())
        {
            driver.open(&mut loaded, pieces, old);
        }
    }
}

impl Driver {
    /// It gives no values before [`load`](Self::load).
    pub fn shared(folder: &Path) -> Result<Arc<Self>, Error> {
        let open = || -> Result<Arc<Self>> {
            let folder = path::absolute(folder)?;
            let name = folder.to_str().filter(|name| name.is_ascii()).context("the driver needs a path in ASCII")?;
            ensure!(name.len() <= MAX_PATH_BYTES, "the driver needs a path of at most {MAX_PATH_BYTES} characters");
            let name = CString::new(name)?;
            let mut drivers = lock(&DRIVERS);
            drivers.retain(|driver| driver.strong_count() > 0);
            if let Some(driver) = drivers.iter().filter_map(Weak::upgrade).find(|driver| driver.folder == name) {
                driver.forget_failure();
                return Ok(driver);
            }
            let driver = Arc::new(Self::identify(&folder, name)?);
            drivers.push(Arc::downgrade(&driver));
            Ok(driver)
        };
        open().map_err(|error| Error::Driver { path: folder.to_owned(), reason: format!("{error:#}") })
    }

    fn identify(path: &Path, folder: CString) -> Result<Self> {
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
        Ok(Self { library, folder, pieces, pieces_a_side, loaded: RwLock::default() })
    }

    /// Opens the files of up to so many pieces, unless that has been done or has failed.
    pub fn load(&self, pieces: u32) {
        let (pieces, mut loaded) = (pieces.min(self.pieces), self.lock());
        if loaded.pieces < pieces {
            self.open(&mut loaded, pieces, cache::megabytes());
        }
    }

    /// Why the files could not be opened.
    pub fn take_fault(&self) -> Option<Error> {
        self.lock().fault.take()
    }

    fn open(&self, loaded: &mut Loaded, pieces: u32, megabytes: usize) -> bool {
        // The old cache is freed first.
        (loaded.handle, loaded.pieces, loaded.megabytes) = (None, pieces, megabytes);
        match self.library.open(&self.folder, pieces, megabytes) {
            Ok(handle) => loaded.handle = Some(handle),
            Err(error) => {
                let path = self.folder.to_string_lossy().into_owned().into();
                loaded.fault = Some(Error::Driver { path, reason: format!("{error:#}") });
            }
        }
        loaded.handle.is_some()
    }

    fn forget_failure(&self) {
        let mut loaded = self.lock();
        if loaded.handle.is_none() {
            loaded.pieces = 0;
        }
    }

    fn lock(&self) -> RwLockWriteGuard<'_, Loaded> {
        self.loaded.write().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn has_material_of(&self, position: &Position) -> bool {
        self.with_handle(position, |_| ()).is_some()
    }

    /// The value of a position in which neither side could capture.
    pub fn value(&self, position: &Position, access: Access) -> Result<Value, Gap> {
        self.with_handle(position, |handle| handle.lookup(position, access)).unwrap_or(Err(Gap::Other))
    }

    /// Calls `ask` if the open files have the material of `position`.
    fn with_handle<T>(&self, position: &Position, ask: impl FnOnce(&Handle) -> T) -> Option<T> {
        let loaded = self.loaded.read().ok()?;
        let is_held = |side: Bitboard| (1..=self.pieces_a_side).contains(&side.count());
        let is_open = position.occupied().count() <= loaded.pieces;
        loaded.handle.as_ref().filter(|_| is_open && is_held(position.own()) && is_held(position.opponent())).map(ask)
    }

    /// Whether the files have the checksums that the driver knows.
    pub fn verify(&self) -> bool {
        self.lock().handle.as_ref().is_some_and(Handle::verify)
    }
}

/// CheckerBoard keeps the driver in its own folder: that of the program that hosts our library, and often
/// the parent of the databases'.
fn find_library(folder: &Path) -> Option<PathBuf> {
    let program = env::current_exe().unwrap_or_default();
    let places = folder.ancestors().take(2).chain(program.ancestors().skip(1).take(2));
    places.map(|place| place.join(LIBRARY)).find(|path| path.is_file())
}
