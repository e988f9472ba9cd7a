//! `crownhead endgame`, and the databases through the library.

mod building;
mod driver;
mod files;
mod probing;
mod support;
