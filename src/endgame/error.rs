//! What can be wrong with a folder of databases.

use std::io;
use std::path::{Path, PathBuf};

/// Why databases, or some of them, cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The folder cannot be listed.
    #[error("cannot read the folder {}: {cause}", path.display())]
    Unreadable {
        /// The folder.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// The folder has no databases of any known kind.
    #[error("{} has no endgame databases; `crownhead endgame build` makes them", path.display())]
    NoDatabases {
        /// The folder.
        path: PathBuf,
    },
    /// A file is absent, though the folder has others of its set.
    #[error("{} is missing", path.display())]
    Missing {
        /// The file.
        path: PathBuf,
    },
    /// A file, or a part of it, is cut off, altered, unreadable or of a newer format.
    #[error("cannot use {}: {reason}", path.display())]
    Damaged {
        /// The file.
        path: PathBuf,
        /// What is wrong with it, for people.
        reason: String,
    },
    /// The folder has another engine's databases, and their driver is absent or cannot use them.
    #[error("cannot use the databases in {}: {reason}", path.display())]
    Driver {
        /// The folder.
        path: PathBuf,
        /// What went wrong, for people.
        reason: String,
    },
}

impl Error {
    pub(super) fn unopened(path: &Path, cause: &anyhow::Error) -> Self {
        if path.exists() { Self::damaged(path, cause) } else { Self::Missing { path: path.to_owned() } }
    }

    pub(super) fn damaged(path: &Path, cause: &anyhow::Error) -> Self {
        Self::Damaged { path: path.to_owned(), reason: format!("{cause:#}") }
    }
}
