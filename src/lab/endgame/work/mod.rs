//! The work in progress of a build, a file for each segment.
//!
//! Databases leave out the positions around captures, and finding those again is as much work as solving. So what later
//! steps read is kept in *work tables*, which are compressed too but have every value.

mod chunk;
mod coding;
mod shelf;
mod table;

use std::path::{Path, PathBuf};

pub use shelf::Shelf;
pub use table::{WorkTable, encode};

use crate::endgame::material::Material;

/// The rows of a table that are read.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug, derive_more::Display)]
pub enum Rows {
    /// Only crownings lead to it, so the waiter has a king on the far row.
    #[display("crowned")]
    JustCrowned,
    #[display("all")]
    All,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug, derive_more::Display)]
pub enum Content {
    #[display("{_0}.table")]
    Table(Rows),
    /// As the database will have it.
    #[display("segment")]
    Runs,
}

/// A file of work in progress. It displays as its name.
#[derive(Clone, Copy, PartialEq, Eq, Debug, derive_more::Display)]
#[display("{material}.{}-{}.{content}", spans[0], spans[1])]
pub struct WorkFile {
    pub material: Material,
    /// The mover's and the waiter's.
    pub spans: [usize; 2],
    pub content: Content,
}

impl WorkFile {
    pub const SUFFIXES: [&str; 2] = [".table", ".segment"];

    pub fn path(self, scratch: &Path) -> PathBuf {
        scratch.join(self.to_string())
    }

    /// The file that serves for this one: that of all rows does, if it alone is there.
    pub fn or_whole(self, exists: impl Fn(Self) -> bool) -> Self {
        let whole = Self { content: Content::Table(Rows::All), ..self };
        if self.content == Content::Table(Rows::JustCrowned) && !exists(self) && exists(whole) { whole } else { self }
    }
}

/// A file of work in progress cannot be used.
#[derive(Debug, thiserror::Error)]
#[error("cannot use {}: {cause:#}", path.display())]
pub struct Spoilt {
    pub path: PathBuf,
    pub cause: anyhow::Error,
}
