//! Progress on standard error: a live bar on a terminal, and a plain line now and then in a log.

use std::io::{self, Write};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};

const LOG_INTERVAL: Duration = Duration::from_secs(10);

/// Shared by reference between threads. The bar goes away when it is dropped.
pub struct Progress {
    bar: ProgressBar,
    last_logged: Mutex<Instant>,
}

impl Progress {
    /// `total` and `done` are in any unit of work; `done` is what an earlier run finished.
    pub fn new(total: u64, done: u64) -> Self {
        let style = ProgressStyle::with_template("{bar:16} {percent:>3}% {eta} left  {wide_msg}");
        let bar = ProgressBar::new(total).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
        bar.set_position(done);
        bar.reset_eta();
        Self { bar, last_logged: Mutex::new(Instant::now()) }
    }

    /// Counts more work as done, and replaces the text beside the bar.
    pub fn advance(&self, work: u64, status: impl Into<String>) {
        self.bar.set_message(status.into());
        self.bar.inc(work);
        let mut last_logged = self.last_logged.lock().unwrap_or_else(PoisonError::into_inner);
        if self.bar.is_hidden() && last_logged.elapsed() >= LOG_INTERVAL {
            *last_logged = Instant::now();
            let percent = 100.0 * self.bar.position() as f64 / self.bar.length().unwrap_or(1).max(1) as f64;
            self.note(&format!("{percent:.0}%, {} left: {}", HumanDuration(self.bar.eta()), self.bar.message()));
        }
    }

    /// Prints a line to standard error that stays.
    pub fn note(&self, line: &str) {
        // Work goes on when nobody reads its progress.
        self.suspend(|| writeln!(io::stderr(), "{line}").ok());
    }

    /// Hides the bar while `print` writes to the terminal.
    pub fn suspend<R>(&self, print: impl FnOnce() -> R) -> R {
        self.bar.suspend(print)
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
