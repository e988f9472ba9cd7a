//! `crownhead match`, through the real binary.

#![cfg(feature = "tools")]

#[path = "../common/mod.rs"]
mod common;

mod faults;
mod files;
mod hub;
mod libraries;
mod log;
mod openings;
mod players;
#[cfg(unix)]
mod processes;
mod results;
mod saving;
mod support;
mod tournaments;
