//! `crownhead match`, through the real binary.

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
