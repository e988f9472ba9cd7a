//! Writing results in several formats at once, to standard output and to files, and never onto an input.

use std::io::{self, BufWriter, Stdout, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use same_file::Handle;

use super::atomic_file::AtomicFile;
use super::input::Input;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

pub struct Outputs<Format> {
    /// `None` once its reader has gone.
    stdout: Option<(Format, BufWriter<Stdout>)>,
    files: Vec<(Format, PathBuf, AtomicFile)>,
}

impl<Format: Copy> Outputs<Format> {
    /// `flags` give each format a file, or `-` to print it. Otherwise `json` is printed if asked for, or else `text`.
    ///
    /// If there are files, Ctrl-C is caught, so that they can be finished.
    pub fn open<const N: usize>(
        inputs: &[Input],
        json: Option<Format>,
        text: Format,
        flags: [(Format, &str, &Option<PathBuf>); N],
    ) -> Result<Self> {
        let is_input = |output: Option<Handle>| output.is_some() && inputs.iter().any(|input| handle(input) == output);
        ensure!(!is_input(plain(Handle::stdout())), "standard output goes to the input file, which is never changed");
        let (mut printed, mut files) = (json.map(|format| (format, "--json")), Vec::new());
        for (index, &(format, flag, path)) in flags.iter().enumerate() {
            let Some(path) = path else { continue };
            if path == Path::new("-") {
                if let Some((_, other)) = printed.replace((format, flag)) {
                    bail!("only one of {other} and {flag} can be printed");
                }
                continue;
            }
            let name = path.display();
            ensure!(!is_input(file(path)), "{name} is the input file, which is never overwritten; choose another name");
            files.push((format, path.clone(), AtomicFile::create(path)?));
            for (_, other, taken) in &flags[..index] {
                ensure!(taken.as_deref().and_then(resolved) != resolved(path), "{other} and {flag} both name {name}");
            }
        }
        if !files.is_empty() {
            catch_interrupt()?;
        }
        Ok(Self { stdout: Some((printed.map_or(text, |(format, _)| format), BufWriter::new(io::stdout()))), files })
    }

    /// Calls `write` for each output.
    pub fn write(&mut self, write: impl Fn(Format, &mut dyn Write) -> io::Result<()>) -> Result<()> {
        for (format, path, file) in &mut self.files {
            write(*format, file).with_context(|| format!("cannot write {}", path.display()))?;
        }
        self.print(write)
    }

    /// Shows what has been printed so far.
    pub fn flush(&mut self) -> Result<()> {
        self.print(|_, out| out.flush())
    }

    /// Gives the files their names.
    pub fn commit(mut self) -> Result<()> {
        self.flush()?;
        self.files.into_iter().try_for_each(|(_, _, file)| file.commit())
    }

    /// A reader such as `head` may leave early, which must not cost the files.
    fn print(&mut self, write: impl FnOnce(Format, &mut dyn Write) -> io::Result<()>) -> Result<()> {
        let Some((format, out)) = &mut self.stdout else { return Ok(()) };
        match write(*format, out) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe && !self.files.is_empty() => self.stdout = None,
            result => result?,
        }
        Ok(())
    }
}

/// Makes Ctrl-C set `is_interrupted`. A second one ends the program at once.
pub fn catch_interrupt() -> Result<()> {
    // `timeout` and closing terminals send one interrupt twice.
    const ECHO: Duration = Duration::from_secs(1);
    let mut first = None;
    let handler = move || {
        INTERRUPTED.store(true, Relaxed);
        if first.get_or_insert_with(Instant::now).elapsed() > ECHO {
            std::process::exit(1);
        }
    };
    match ctrlc::set_handler(handler) {
        Err(ctrlc::Error::MultipleHandlers) => Ok(()),
        result => result.context("cannot catch Ctrl-C"),
    }
}

pub fn is_interrupted() -> bool {
    INTERRUPTED.load(Relaxed)
}

fn handle(input: &Input) -> Option<Handle> {
    match input {
        Input::File(path) => file(path),
        Input::Stdin => plain(Handle::stdin()),
        Input::Text(_) => None,
    }
}

/// Opening a named pipe would wait for its other end.
fn file(path: &Path) -> Option<Handle> {
    path.is_file().then(|| Handle::from_path(path).ok())?
}

/// A terminal may be both input and output.
fn plain(handle: io::Result<Handle>) -> Option<Handle> {
    handle.ok().filter(|handle| handle.as_file().metadata().is_ok_and(|metadata| metadata.is_file()))
}

/// One name for a file that may not exist yet.
fn resolved(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(path).ok()?;
    Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
}
