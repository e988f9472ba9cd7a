//! The library's one session, from its first use until the library is unloaded.

use std::ffi::c_int;
use std::sync::Mutex;

use super::session::Session;
use super::settings;
use crate::system::lock;

/// Held only briefly: the GUI sends commands from its window's thread while a search runs.
static SESSION: Mutex<Option<Session>> = Mutex::new(None);

/// Runs `work` on the session.
pub fn with<T>(work: impl FnOnce(&mut Session) -> T) -> T {
    // A panic has been reported to the GUI already, and must not disable the library for good.
    work(lock(&SESSION).get_or_insert_with(|| {
        atexit(free_session);
        let mut session = Session::new();
        settings::start(&mut session);
        session
    }))
}

unsafe extern "C" {
    safe fn atexit(callback: extern "C" fn()) -> c_int;
}

/// The C runtime calls this when the library is unloaded, as it is whenever the user picks engines.
extern "C" fn free_session() {
    if let Ok(mut session) = SESSION.try_lock() {
        *session = None;
    }
}
