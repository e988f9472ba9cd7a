//! A match as it is saved: its games, and what makes them belong to it.

pub mod identity;
pub mod journal;
pub mod player_files;
pub mod record;
pub mod usage;
