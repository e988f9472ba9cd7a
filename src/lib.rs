//! An English draughts (American checkers) engine.
//!
//! | Module | What it has |
//! |---|---|
//! | [`rules`] | Positions, moves and games |
//! | [`notation`] | FEN, move text and PDN, read and written |
//! | [`endgame`] | Probing the endgame databases |
//! | [`engine`] | The search, with progress and a stop |

#![warn(clippy::disallowed_methods)]
// Without the tools, what only they use is left over.
#![cfg_attr(not(feature = "tools"), allow(dead_code, unused_imports))]

// A module uses only those above it.
mod system;

pub mod rules;

pub mod notation;

pub mod endgame;

mod eval;

mod book;

mod search;

mod proof;

pub mod engine;

mod protocol;

#[cfg(feature = "tools")]
mod support;

#[cfg(feature = "tools")]
mod referee;

#[cfg(feature = "tools")]
mod commands;

#[cfg(feature = "tools")]
mod lab;

#[doc(hidden)]
pub mod cli;

// For the fuzz targets.
#[doc(hidden)]
pub use protocol::{Start, converse};
#[cfg(feature = "tools")]
#[doc(hidden)]
pub use {commands::play::resave as resave_game, lab::selfplay::games_file::read as read_self_play_games};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
