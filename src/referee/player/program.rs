//! What a player's argument names: a command line or a library file.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::str::FromStr;

use anyhow::{Context, Error, Result};

#[derive(Clone, Debug)]
pub struct Program {
    /// As it was written.
    pub text: String,
    /// The library or the executable.
    pub file: PathBuf,
    pub arguments: Vec<String>,
}

impl Program {
    pub fn is_library(&self) -> bool {
        let extension = self.file.extension().unwrap_or_default();
        self.arguments.is_empty() && ["so", "dll", "dylib"].iter().any(|known| extension.eq_ignore_ascii_case(known))
    }

    /// The command that starts a process which speaks for this player.
    pub fn command(&self) -> Result<Command> {
        let mut command = Command::new(if self.is_library() { own_executable()? } else { self.file.clone() });
        if self.is_library() {
            command.args(["host", "--"]).arg(&self.file);
        }
        command.args(&self.arguments);
        Ok(command)
    }
}

impl FromStr for Program {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let words = if Path::new(text).is_file() {
            vec![text.to_owned()]
        } else {
            // On Windows a backslash is part of a path, and escapes nothing.
            let escaped = if cfg!(windows) { text.replace('\\', r"\\") } else { text.to_owned() };
            shlex::split(&escaped).context("a quote in the command line is not closed")?
        };
        let (name, arguments) = words.split_first().context("the command line is empty")?;
        Ok(Self { text: text.to_owned(), file: locate(name), arguments: arguments.to_vec() })
    }
}

/// Looks for a bare name on the search path, and then in the current folder.
fn locate(name: &str) -> PathBuf {
    which::which(name).or_else(|_| which::which(Path::new(".").join(name))).unwrap_or_else(|_| name.into())
}

fn own_executable() -> Result<PathBuf> {
    // This name still works after a rebuild has replaced the file.
    let running = Path::new("/proc/self/exe");
    match env::current_exe().context("cannot find this program, which hosts libraries")? {
        file if !file.exists() && running.exists() => Ok(running.to_owned()),
        file => Ok(file),
    }
}
