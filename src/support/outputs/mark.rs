//! Which command wrote a file, and whether anyone has changed it since.
//!
//! Nothing in PDN or a proof could tell that without changing the format. So the mark is kept in an extended attribute,
//! a stream on Windows, or else in a hidden file beside it.

use std::env;
use std::fs::{self, File};
use std::hash::Hash;
use std::io::{self, ErrorKind, Read, Seek};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::{AtomicFile, cannot_write, checksum, resolve, with_suffix};

const ATTRIBUTE: &str = if cfg!(windows) { ":crownhead" } else { "user.crownhead" };

/// That of a subcommand, by its name. It is stored as `CHECKSUM;COMMAND;CHECKSUM OF THE ARGUMENTS`.
#[derive(Clone, Copy)]
pub struct Mark(pub &'static str);

impl Mark {
    /// Fails unless the file is just as this subcommand left it.
    pub fn ensure_on(self, path: &Path) -> Result<()> {
        let (name, Self(own)) = (path.display(), self);
        let stored = resolve(path).ok().and_then(|target| load(&target)).unwrap_or_default();
        let [content, command, arguments] = stored.split(';').collect::<Vec<_>>()[..] else {
            bail!("{name} exists, and is not known as an output of `crownhead {own}`");
        };
        ensure!(command == own, "{name} is an output of `crownhead {command}`");
        let found = File::open(path).and_then(checksum).with_context(|| format!("cannot read {name}"))?;
        ensure!(content == format!("{found:08x}"), "{name} has changed since `crownhead {own}` wrote it");
        let is_same_run = arguments == own_arguments();
        ensure!(is_same_run || !is_before_file(path), "{name} may be meant as an input, like the file named after it");
        Ok(())
    }

    /// Replaces `path` with all of `content`, and marks it.
    pub fn write(self, path: &Path, mut content: impl Read + Seek) -> Result<()> {
        let mut file = AtomicFile::create(path)?;
        let copied = content.rewind().and_then(|()| io::copy(&mut content, &mut file)).and_then(|_| content.rewind());
        let checksum = copied.and_then(|()| checksum(content)).with_context(|| cannot_write(path))?;
        file.commit()?;
        self.set(&resolve(path)?, checksum);
        Ok(())
    }

    /// A failure only makes the next run ask for `--force`.
    pub(super) fn set(self, target: &Path, checksum: u32) {
        let mark = format!("{checksum:08x};{};{}", self.0, own_arguments());
        #[cfg(unix)]
        let attached = xattr::set(target, ATTRIBUTE, mark.as_bytes());
        #[cfg(windows)]
        let attached = fs::write(with_suffix(target, ATTRIBUTE), &mark);
        if attached.is_err_and(|error| error.kind() != ErrorKind::StorageFull) {
            fs::write(beside(target), mark).ok();
        }
    }
}

fn load(target: &Path) -> Option<String> {
    #[cfg(unix)]
    let attached = xattr::get(target, ATTRIBUTE).ok().flatten();
    #[cfg(windows)]
    let attached = fs::read(with_suffix(target, ATTRIBUTE)).ok();
    String::from_utf8(attached.or_else(|| fs::read(beside(target)).ok())?).ok()
}

fn beside(target: &Path) -> PathBuf {
    let name = target.file_name().unwrap_or_default().to_string_lossy();
    with_suffix(&target.with_file_name(format!(".{name}")), ".crownhead")
}

fn own_arguments() -> String {
    let mut hasher = crc32fast::Hasher::new();
    env::args_os().skip(1).filter(|argument| argument != "--force").for_each(|argument| argument.hash(&mut hasher));
    format!("{:08x}", hasher.finalize())
}

/// The shell turns `--pdn *.pdn` into an output that is followed by inputs.
fn is_before_file(path: &Path) -> bool {
    env::args_os().zip(env::args_os().skip(1)).any(|(argument, next)| argument == path && Path::new(&next).is_file())
}
