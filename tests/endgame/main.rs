//! `crownhead endgame`, and the databases through the library.
#![cfg(feature = "tools")]

mod building;
#[path = "../common/mod.rs"]
mod common;
mod driver;
mod files;
mod probing;
mod support;
