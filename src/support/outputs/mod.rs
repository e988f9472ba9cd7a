//! Every file that a command writes.
//!
//! A command replaces only its own earlier output, unless it is given [`Force`]. A file that can show whose it is, such
//! as a network or the games of a match, is asked; any other gets a [`Mark`]. A file keeps its mode, and a link is
//! followed.

mod append_file;
mod atomic_file;
mod journal;
mod mark;
mod results;
mod series;

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use same_file::Handle;

pub use self::append_file::{AppendFile, InUse};
pub use self::atomic_file::{AtomicFile, PARTIAL_SUFFIX, create_new, write};
pub use self::journal::Job;
pub use self::mark::Mark;
pub use self::results::{Format, Outputs, ensure_stdout_is_not};

/// More than any system follows.
const MAX_LINKS: usize = 64;

#[derive(clap::Args, Clone, Copy)]
#[group(skip)]
pub struct Force {
    /// Replace an output file even if it is not this command's own earlier output
    #[arg(long)]
    force: bool,
}

impl Force {
    /// `own` comes of reading a file as this command's earlier output. `None` means that it is to be replaced anyway.
    pub fn overrule<T>(self, own: Result<T>) -> Result<Option<T>> {
        match own {
            Err(_) if self.force => Ok(None),
            own => own.map(Some).map_err(|cause| anyhow!("{cause:#}; --force replaces it")),
        }
    }

    /// Fails unless `path` may be replaced. `ensure_own` is asked only about a file that holds something.
    pub fn claim(self, path: &Path, ensure_own: impl FnOnce() -> Result<()>) -> Result<()> {
        let Some(file) = fs::metadata(path).ok().filter(|file| file.is_file() && file.len() > 0) else { return Ok(()) };
        let is_protected = file.permissions().readonly();
        self.overrule(if is_protected { Err(anyhow!("{} is read-only", path.display())) } else { ensure_own() })?;
        Ok(())
    }

    /// Claims an `output` that long work on some `inputs` will write, and finds out now if it cannot be written.
    pub fn reserve(self, output: &Path, inputs: &[PathBuf], ensure_own: impl FnOnce() -> Result<()>) -> Result<()> {
        ensure_not_input(output, inputs)?;
        self.claim(output, ensure_own)?;
        AtomicFile::create(output).map(drop)
    }
}

/// Not even [`Force`] replaces an input.
pub fn ensure_not_input(output: &Path, inputs: &[PathBuf]) -> Result<()> {
    ensure_apart(output, inputs.iter().filter_map(|input| handle(input)))
}

fn ensure_apart(output: &Path, mut inputs: impl Iterator<Item = Handle>) -> Result<()> {
    let is_input = handle(output).is_some_and(|output| inputs.any(|input| input == output));
    ensure!(!is_input, "{} is the input file, which is never overwritten; choose another name", output.display());
    Ok(())
}

/// Opening a named pipe would wait for its other end.
fn handle(path: &Path) -> Option<Handle> {
    path.is_file().then(|| Handle::from_path(path).ok())?
}

/// The one name of the plain file that `path` leads to, which need not exist yet.
fn resolve(path: &Path) -> Result<PathBuf> {
    let is_plain = path.is_file() || !(path.exists() || path.to_string_lossy().ends_with(std::path::is_separator));
    ensure!(is_plain && path != Path::new("-"), "it is not a plain file");
    let mut path = std::path::absolute(path)?;
    for _ in 0..MAX_LINKS {
        let name = path.file_name().unwrap_or_default().to_owned();
        path.pop();
        match fs::read_link(path.join(&name)) {
            Ok(target) => path.push(target),
            // Some drives on Windows have no canonical names.
            Err(_) => return Ok(path.canonicalize().unwrap_or(path).join(name)),
        }
    }
    Err(anyhow!("it is a loop of links"))
}

pub fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut path = path.to_owned();
    path.as_mut_os_string().push(suffix);
    path
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

/// Makes a new file's name outlast a power cut, on the systems that let a folder be opened for that.
fn sync_name(path: &Path) {
    if let Some(folder) = path.parent().and_then(|folder| File::open(folder).ok()) {
        folder.sync_all().ok();
    }
}

pub fn checksum(mut reader: impl Read) -> io::Result<u32> {
    let (mut hasher, mut buffer) = (crc32fast::Hasher::new(), vec![0; 1 << 16]);
    while let length @ 1.. = reader.read(&mut buffer)? {
        hasher.update(&buffer[..length]);
    }
    Ok(hasher.finalize())
}
