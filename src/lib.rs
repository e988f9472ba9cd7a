//! An English draughts (American checkers) engine.

mod container;
mod cpu;

pub mod notation;
pub mod rules;

mod endgame;
mod protocol;
#[cfg(feature = "tools")]
mod tools;

#[doc(hidden)]
pub mod cli;
