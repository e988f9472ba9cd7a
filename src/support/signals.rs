//! Ctrl-C and the other signals that ask a command to end.

use std::ffi::c_int;
use std::iter;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use signal_hook::consts::signal::*;
use signal_hook::low_level;

use crate::system::memory;

/// How long a wait may last before it looks for an interrupt.
pub const TICK: Duration = Duration::from_millis(50);
/// `timeout` and closing terminals send one signal twice.
const ECHO_MILLIS: u64 = 1000;

#[cfg(unix)]
const SIGNALS: &[c_int] = &[SIGINT, SIGTERM, SIGHUP, SIGQUIT];
#[cfg(windows)]
const SIGNALS: &[c_int] = &[SIGINT, SIGBREAK];

static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Makes a signal [`interrupt`] the command, and a second one end the program at once.
///
/// A signal that is being ignored, as under `nohup`, stays ignored, and child processes inherit that.
pub fn catch() -> Result<()> {
    static FIRST_MILLIS: AtomicU64 = AtomicU64::new(u64::MAX);
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    let start = *START;
    let handler = move || {
        interrupt();
        let now = start.elapsed().as_millis() as u64;
        if now.saturating_sub(FIRST_MILLIS.fetch_min(now, Relaxed)) > ECHO_MILLIS {
            low_level::exit(1);
        }
    };
    for &signal in SIGNALS.iter().filter(|&&signal| !is_ignored(signal)) {
        // SAFETY: the handler only uses atomics, reads the clock and calls `_exit`, as a signal handler may.
        unsafe { low_level::register(signal, handler) }.context("cannot catch signals")?;
    }
    Ok(())
}

/// Asks all threads to drop the work in progress.
pub fn interrupt() {
    IS_INTERRUPTED.store(true, Relaxed);
}

pub fn is_interrupted() -> bool {
    IS_INTERRUPTED.load(Relaxed)
}

/// Reads on a thread, at most so many items `ahead`, because neither a signal nor a hang-up ends a blocked read.
pub fn read_apart<T: Send + 'static>(
    items: impl Iterator<Item = T> + Send + 'static,
    ahead: usize,
) -> Result<Receiver<T>> {
    let (sender, receiver) = mpsc::sync_channel(ahead);
    memory::spawn(move || items.into_iter().try_for_each(|item| sender.send(item)).ok()).map(|_| receiver)
}

/// The next item; `None` at their end, or at an interrupt.
pub fn wait<T>(items: &Receiver<T>) -> Option<T> {
    let tries = iter::from_fn(|| (!is_interrupted()).then(|| items.recv_timeout(TICK)));
    tries.into_iter().find(|tried| !matches!(tried, Err(RecvTimeoutError::Timeout)))?.ok()
}

#[cfg(unix)]
fn is_ignored(signal: c_int) -> bool {
    // SAFETY: zeros are a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}

/// Windows itself keeps Ctrl-C from a process that was started to ignore it.
#[cfg(windows)]
fn is_ignored(_: c_int) -> bool {
    false
}
