//! Signals end a session as `quit` does.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use anyhow::Result;

/// How long any wait lasts before it looks for a signal.
pub const TICK: Duration = Duration::from_millis(50);

static IS_INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// Catches Ctrl-C, SIGTERM, SIGHUP and SIGQUIT.
pub fn catch() -> Result<()> {
    #[cfg(unix)]
    for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP, libc::SIGQUIT] {
        signal_hook::flag::register(signal, Arc::clone(&IS_INTERRUPTED))?;
    }
    #[cfg(not(unix))]
    ctrlc::set_handler(|| IS_INTERRUPTED.store(true, Relaxed))?;
    Ok(())
}

pub fn is_interrupted() -> bool {
    IS_INTERRUPTED.load(Relaxed)
}
