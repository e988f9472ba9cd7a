//! An English draughts (American checkers) engine.
//!
//! | Module | What it has |
//! |---|---|
//! | [`rules`] | Positions, moves and games |
//! | [`notation`] | FEN, move text and PDN, read and written |
//! | [`endgame`] | Probing the endgame databases |
//! | [`engine`] | The search, with progress and a stop |

// A module uses only those above it.
mod container;
mod cpu;
mod system;

pub mod rules;

pub mod notation;

pub mod endgame;

mod eval;

mod book;

mod search;

#[cfg(feature = "tools")]
mod proof;

pub mod engine;

mod protocol;
#[cfg(feature = "tools")]
mod tools;

#[doc(hidden)]
pub mod cli;
// For the fuzz targets.
#[doc(hidden)]
pub use protocol::{Start, converse};
#[cfg(feature = "tools")]
#[doc(hidden)]
pub use tools::{Tool, read_self_play_games, resave_game};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
