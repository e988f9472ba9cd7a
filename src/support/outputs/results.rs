//! Writing games in several formats at once, to standard output and to files, and never onto an input.

use std::fmt::Debug;
use std::fs::File;
use std::io::{self, BufWriter, Stdout, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use same_file::Handle;

use super::series::Series;
use super::{Force, Job, Mark, cannot_write, ensure_apart, handle, resolve};
use crate::support::input::Input;
use crate::support::signals;

/// The formats of one subcommand.
pub trait Format: Copy + Debug {
    const MARK: Mark;

    /// What follows the last game.
    fn ending(self) -> String {
        String::new()
    }
}

pub struct Outputs<F> {
    printed: F,
    /// `None` once its reader has gone.
    stdout: Option<BufWriter<Stdout>>,
    /// That of each file.
    formats: Vec<F>,
    files: Files,
}

enum Files {
    Whole(Vec<Spool>),
    Growing(Series),
}

impl<F: Format> Outputs<F> {
    /// `flags` give each format a file, or `-` to print it. Otherwise `json` is printed if asked for, or else `text`.
    ///
    /// The files of a `job` get each game at once, and the same job goes on where it was stopped. Other files appear at
    /// the end. If there are any, signals are caught.
    pub fn open(
        inputs: &[Input],
        (json, text): (Option<F>, F),
        flags: &[(F, &str, &Option<PathBuf>)],
        force: Force,
        job: Option<Job>,
    ) -> Result<Self> {
        ensure_stdout_is_not(inputs)?;
        let (inputs, stdout) = (|| inputs.iter().filter_map(input_handle), plain(Handle::stdout()));
        let (mut printed, mut named) = (json.map(|format| (format, "--json")), Vec::<(F, &str, &Path)>::new());
        for &(format, flag, path) in flags {
            let Some(path) = path else { continue };
            if path == Path::new("-") {
                if let Some((_, other)) = printed.replace((format, flag)) {
                    bail!("only one of {other} and {flag} can be printed");
                }
                continue;
            }
            let (name, target) = (path.display(), resolve(path).with_context(|| cannot_write(path))?);
            ensure_apart(path, inputs())?;
            ensure!(stdout.is_none() || stdout != handle(path), "standard output goes to {name} too; use {flag} -");
            for (_, other, taken) in &named {
                ensure!(resolve(taken)? != target, "{other} and {flag} both name {name}");
            }
            named.push((format, flag, path));
        }
        let (printed, formats) = (printed.map_or(text, |it| it.0), Vec::from_iter(named.iter().map(|it| it.0)));
        if !named.is_empty() {
            signals::catch()?;
        }
        let files = match job.filter(|_| !named.is_empty()) {
            Some(job) => {
                let files = named.iter().map(|&(format, _, path)| (path, format.ending())).collect();
                Files::Growing(Series::open(files, job.id(&format!("{printed:?} {formats:?}")), F::MARK, force)?)
            }
            None => Files::Whole(named.iter().map(|it| Spool::open(it.2, F::MARK, force)).collect::<Result<_>>()?),
        };
        Ok(Self { printed, stdout: Some(BufWriter::new(io::stdout())), formats, files })
    }

    /// How many of the next games an earlier run has finished. They need no work, but each is still due its `write`.
    pub fn kept(&self) -> usize {
        if let Files::Growing(series) = &self.files { series.kept.len() } else { 0 }
    }

    /// Writes one game, by calling `write` for each output unless the game is kept.
    pub fn write(&mut self, write: impl Fn(F, &mut dyn Write) -> io::Result<()>) -> Result<()> {
        let series = match &mut self.files {
            Files::Growing(series) => series,
            Files::Whole(spools) => {
                for (&format, spool) in self.formats.iter().zip(spools) {
                    write(format, &mut spool.writer).with_context(|| cannot_write(&spool.path))?;
                }
                return self.print(write);
            }
        };
        let text = |&format: &F| {
            let mut bytes = Vec::new();
            write(format, &mut bytes).map(|()| bytes)
        };
        let printed = match series.kept.pop_front() {
            Some(kept) => kept,
            None => {
                let printed = text(&self.printed)?;
                series.add(&printed, &self.formats.iter().map(text).collect::<io::Result<Vec<_>>>()?)?;
                printed
            }
        };
        self.print(|_, out| out.write_all(&printed))
    }

    /// Writes to standard output alone. A reader such as `head` may leave early, which must not cost the files.
    pub fn print(&mut self, write: impl FnOnce(F, &mut dyn Write) -> io::Result<()>) -> Result<()> {
        let Some(out) = &mut self.stdout else { return Ok(()) };
        match write(self.printed, out) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe && !self.formats.is_empty() => self.stdout = None,
            result => result?,
        }
        Ok(())
    }

    /// Shows what has been printed so far.
    pub fn flush(&mut self) -> Result<()> {
        self.print(|_, out| out.flush())
    }

    pub fn finish(mut self) -> Result<()> {
        self.print(|format, out| out.write_all(format.ending().as_bytes()).and_then(|()| out.flush()))?;
        match self.files {
            Files::Growing(series) => series.finish(),
            Files::Whole(spools) => spools.into_iter().zip(self.formats).try_for_each(|(spool, it)| spool.finish(it)),
        }
    }
}

/// The text of a file that appears at the end. It has no name until then, so that a kill leaves nothing.
struct Spool {
    path: PathBuf,
    writer: BufWriter<File>,
}

impl Spool {
    fn open(path: &Path, mark: Mark, force: Force) -> Result<Self> {
        force.claim(path, || mark.ensure_on(path))?;
        let file = tempfile::tempfile_in(resolve(path)?.with_file_name("")).with_context(|| cannot_write(path))?;
        Ok(Self { path: path.to_owned(), writer: BufWriter::new(file) })
    }

    fn finish<F: Format>(mut self, format: F) -> Result<()> {
        let ended = self.writer.write_all(format.ending().as_bytes()).and_then(|()| self.writer.flush());
        ended.with_context(|| cannot_write(&self.path))?;
        F::MARK.write(&self.path, self.writer.get_ref())
    }
}

pub fn ensure_stdout_is_not(inputs: &[Input]) -> Result<()> {
    let stdout = plain(Handle::stdout());
    let is_onto_input = inputs.iter().filter_map(input_handle).any(|input| Some(input) == stdout);
    ensure!(!is_onto_input, "standard output goes to the input file, which is never changed");
    Ok(())
}

fn input_handle(input: &Input) -> Option<Handle> {
    match input {
        Input::File(path) => handle(path),
        Input::Stdin => plain(Handle::stdin()),
        Input::Text(_) => None,
    }
}

/// A terminal may be both input and output.
fn plain(handle: io::Result<Handle>) -> Option<Handle> {
    handle.ok().filter(|handle| handle.as_file().metadata().is_ok_and(|metadata| metadata.is_file()))
}
