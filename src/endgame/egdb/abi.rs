//! The calls of `egdb64.dll`, Ed Gilbert's driver for Kingsrow's, Cake's and Chinook's databases.

use std::cell::RefCell;
use std::ffi::{CStr, c_char, c_int, c_void};
use std::path::Path;
use std::ptr::NonNull;

use anyhow::{Context, Result};

use crate::endgame::cache::Access;
use crate::endgame::look_ahead::Gap;
use crate::endgame::value::Value;
use crate::rules::{Color, Position};

/// The layout of positions in which bit 0 is square 1.
const NORMAL_LAYOUT: c_int = 0;

/// `EGDB_UNKNOWN`: the files do not have the position.
const UNKNOWN: c_int = 0;

type Identify = unsafe extern "C" fn(*const c_char, *mut c_int, *mut c_int) -> c_int;
type Open = unsafe extern "C" fn(c_int, c_int, c_int, *const c_char, unsafe extern "C" fn(*const c_char)) -> *mut Calls;

/// The start of the driver's handle.
#[repr(C)]
struct Calls {
    lookup: unsafe extern "C" fn(*mut Calls, *mut [u32; 4], c_int, c_int) -> c_int,
    reset_stats: *const c_void,
    get_stats: *const c_void,
    verify: unsafe extern "C" fn(*mut Calls) -> c_int,
    close: unsafe extern "C" fn(*mut Calls) -> c_int,
}

thread_local! {
    /// The driver's last message on this thread, which after a failure is the cause.
    static MESSAGE: RefCell<String> = const { RefCell::new(String::new()) };
}

unsafe extern "C" fn keep_message(text: *const c_char) {
    // SAFETY: the driver passes a C string.
    let text = unsafe { CStr::from_ptr(text) }.to_string_lossy();
    if !text.trim().is_empty() {
        MESSAGE.try_with(|message| message.replace(text.trim().to_owned())).ok();
    }
}

pub struct Library {
    identify: Identify,
    open: Open,
}

impl Library {
    #[cfg(target_family = "wasm")]
    pub fn load(_: &Path) -> Result<Self> {
        anyhow::bail!("WebAssembly cannot load libraries")
    }

    /// The library is never unloaded, so its functions and handles stay valid.
    #[cfg(not(target_family = "wasm"))]
    pub fn load(path: &Path) -> Result<Self> {
        // SAFETY: a library of this name is the driver, whose functions have these types.
        unsafe {
            let library = Box::leak(Box::new(libloading::Library::new(path.as_os_str())?));
            Ok(Self { identify: *library.get("egdb_identify")?, open: *library.get("egdb_open")? })
        }
    }

    /// The driver's number for the kind of databases in `folder`, and their most pieces.
    pub fn identify(&self, folder: &CStr) -> Option<(i32, u32)> {
        let (mut kind, mut pieces) = (0, 0);
        // SAFETY: the pointers are valid for the call.
        let status = unsafe { (self.identify)(folder.as_ptr(), &raw mut kind, &raw mut pieces) };
        (status == 0).then_some((kind, pieces.try_into().ok()?))
    }

    pub fn open(&self, folder: &CStr, pieces: u32, cache_megabytes: usize) -> Result<Handle> {
        let (pieces, megabytes) = (pieces.try_into()?, cache_megabytes.try_into()?);
        MESSAGE.take();
        // SAFETY: the string is valid for the call, and the callback for ever.
        let calls = unsafe { (self.open)(NORMAL_LAYOUT, pieces, megabytes, folder.as_ptr(), keep_message) };
        NonNull::new(calls).map(Handle).with_context(|| format!("the driver could not open them: {}", MESSAGE.take()))
    }
}

/// Open databases.
pub struct Handle(NonNull<Calls>);

// SAFETY: the driver is made for engines with many threads, and locks its own cache.
unsafe impl Send for Handle {}
// SAFETY: as for `Send`.
unsafe impl Sync for Handle {}

impl Handle {
    /// The driver's answer, which is silently wrong if either side could capture.
    pub fn lookup(&self, position: &Position, access: Access) -> Result<Value, Gap> {
        match self.answer(position, access) {
            1 => Ok(Value::Win),
            2 => Ok(Value::Loss),
            3 => Ok(Value::Draw),
            UNKNOWN if self.answer(&position.passed(), Access::Cache) != UNKNOWN => Err(Gap::SideToMove),
            _ => Err(Gap::Other),
        }
    }

    fn answer(&self, position: &Position, access: Access) -> c_int {
        let mut board = [position.pieces(Color::Black).0, position.pieces(Color::White).0, position.kings().0, 0];
        let (color, is_cached_only) = (position.turn() == Color::White, access == Access::Cache);
        // SAFETY: the handle is open, and the board has the size of the driver's largest layout.
        unsafe { (self.0.as_ref().lookup)(self.0.as_ptr(), &raw mut board, color.into(), is_cached_only.into()) }
    }

    /// Has the driver compare its files with the checksums that it knows.
    pub fn verify(&self) -> bool {
        // SAFETY: the handle is open.
        unsafe { (self.0.as_ref().verify)(self.0.as_ptr()) == 0 }
    }
}

impl Drop for Handle {
    fn drop(&mut self) {
        // SAFETY: the handle is open, and nothing can use it after this.
        unsafe { (self.0.as_ref().close)(self.0.as_ptr()) };
    }
}
