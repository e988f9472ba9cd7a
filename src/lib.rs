//! An English draughts (American checkers) engine.
//!
//! [`rules`] has positions, moves and games, [`notation`] reads and writes them, and
//! [`engine::Engine`] chooses moves.

// A module uses only those above it.
mod container;
mod cpu;

pub mod rules;

pub mod notation;

mod endgame;
mod eval;

mod search;

pub mod engine;

mod protocol;
#[cfg(feature = "tools")]
mod tools;

#[doc(hidden)]
pub mod cli;
