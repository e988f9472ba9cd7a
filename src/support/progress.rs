//! Progress on standard error: a live bar on a terminal, and a plain line now and then in a log.

use std::fmt;
use std::io::{self, Write};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};

use crate::notation::Printable;
use crate::system::lock;

const LOG_INTERVAL: Duration = Duration::from_secs(10);

/// Shows an error after which the command goes on.
pub fn report(error: &impl fmt::Display) {
    writeln!(io::stderr(), "error: {}", Printable(format!("{error:#}"))).ok();
}

/// Shows a remark while there is no bar.
pub fn note(line: &str) {
    writeln!(io::stderr(), "{}", Printable(line)).ok();
}

/// Shared by reference between threads. The bar goes away when it is dropped.
pub struct Progress {
    bar: ProgressBar,
    job: Job,
    last_logged: Mutex<Instant>,
}

impl Progress {
    /// `total` and `done` are in any unit of work; `done` is what an earlier run finished. A total of 0 is unknown.
    pub fn new(total: u64, done: u64) -> Self {
        let job = Job { total, done_earlier: done };
        let style = ProgressStyle::with_template(if total > 0 {
            "{bar:16} {percent:>3}% {prefix}  {wide_msg}"
        } else {
            "{wide_msg}"
        });
        let bar = ProgressBar::new(total).with_style(style.expect("the template is valid"));
        bar.set_position(done);
        Self { bar, job, last_logged: Mutex::new(Instant::now()) }
    }

    /// Counts more work as done, and replaces the text beside the bar.
    pub fn advance(&self, work: u64, status: impl Into<String>) {
        self.bar.set_message(status.into());
        self.bar.inc(work);
        let time_left = HumanDuration(self.job.time_left(self.bar.position(), self.bar.elapsed()));
        self.bar.set_prefix(format!("{time_left:#} left"));
        let mut last_logged = lock(&self.last_logged);
        if self.bar.is_hidden() && last_logged.elapsed() >= LOG_INTERVAL {
            *last_logged = Instant::now();
            let percent = 100.0 * self.bar.position() as f64 / self.job.total.max(1) as f64;
            let share = if self.job.total > 0 { format!("{percent:.0}%, {time_left} left: ") } else { String::new() };
            self.note(&(share + &self.bar.message()));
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

#[derive(Clone, Copy)]
struct Job {
    total: u64,
    done_earlier: u64,
}

impl Job {
    /// At the mean pace of this run. The bar's own estimate follows the last few seconds, and so
    /// swings wildly when one game takes that long.
    fn time_left(self, done: u64, elapsed: Duration) -> Duration {
        let (done_now, left) = (done.saturating_sub(self.done_earlier), self.total.saturating_sub(done));
        // With nothing done there is no pace, and the quotient is not a duration.
        Duration::try_from_secs_f64(elapsed.as_secs_f64() * left as f64 / done_now as f64).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_time_left_follows_the_mean_pace_of_this_run() {
        let resumed = Job { total: 1000, done_earlier: 400 };
        let minute = Duration::from_secs(60);
        assert_eq!(resumed.time_left(500, minute), 5 * minute);
        assert_eq!(resumed.time_left(400, minute), Duration::ZERO);
        assert_eq!(resumed.time_left(1001, minute), Duration::ZERO);
    }
}
