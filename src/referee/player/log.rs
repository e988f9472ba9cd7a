//! The file of `--log`: every line to and from the players.

use std::fmt;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use anyhow::{Context, Error, Result, ensure};

use crate::notation::Printable;
use crate::support::outputs::{AppendFile, Force};
use crate::system::lock;

/// A handle for any thread. The default one writes nowhere.
#[derive(Clone, Default)]
pub struct Log(Option<Arc<Mutex<State>>>);

struct State {
    file: AppendFile,
    lines: u64,
    /// Games go on without their log.
    error: Option<Error>,
}

/// The number of a line of the log, from 1.
#[derive(Clone, Copy)]
pub struct LineNumber(u64);

impl Log {
    /// An earlier log is continued, so that the places given in saved games stay true.
    pub fn open(path: &Path, force: Force) -> Result<Self> {
        let open = || {
            let mut file = AppendFile::open(path)?;
            let counted = force.overrule(count_lines(BufReader::new(file.reader()?)))?;
            if counted.is_none() {
                file.truncate(0)?;
            }
            let (lines, is_whole) = counted.unwrap_or((0, true));
            if !is_whole {
                file.append_unsynced(b"\n")?;
            }
            anyhow::Ok(Mutex::new(State { file, lines, error: None }))
        };
        let state = open().with_context(|| format!("cannot log to {}", path.display()))?;
        Ok(Self(Some(Arc::new(state))))
    }

    /// Adds one line, after the time.
    pub fn write(&self, text: fmt::Arguments) -> Option<LineNumber> {
        let mut state = lock(self.0.as_ref()?);
        if state.error.is_none() {
            let line = format!("{} {}\n", humantime::format_rfc3339_micros(SystemTime::now()), Printable(text));
            state.error = state.file.append_unsynced(line.as_bytes()).err();
            state.lines += 1;
        }
        state.error.is_none().then_some(LineNumber(state.lines))
    }

    /// How a message points to a line.
    pub fn place(&self, line: LineNumber) -> Option<String> {
        Some(format!("line {} of {}", line.0, Printable(lock(self.0.as_ref()?).file.path().display())))
    }

    /// Fails if any line could not be written.
    pub fn check(&self) -> Result<()> {
        self.0.as_ref().and_then(|state| lock(state).error.take()).map_or(Ok(()), Err)
    }
}

/// The lines of an earlier log, and whether the last of them has its end.
fn count_lines(mut reader: impl BufRead) -> Result<(u64, bool)> {
    let mut start = reader.fill_buf()?.iter().zip(b"0000-00-00T00:");
    // A power cut can leave zeros.
    let is_log = start.all(|(&byte, &form)| byte == form || byte == 0 || (form == b'0' && byte.is_ascii_digit()));
    ensure!(is_log, "it holds something other than a log");
    let (mut ends, mut is_whole) = (0, true);
    while let bytes @ [.., last] = reader.fill_buf()? {
        let length = bytes.len();
        (ends, is_whole) = (ends + bytes.iter().filter(|&&byte| byte == b'\n').count() as u64, *last == b'\n');
        reader.consume(length);
    }
    Ok((ends + u64::from(!is_whole), is_whole))
}
