//! The commands that read finished databases.

pub mod bench;
pub mod folder;
pub mod probe;
pub mod stats;
pub mod verify;
