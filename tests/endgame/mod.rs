//! `crownhead endgame`, and the databases through the library.

mod building;
mod conversions;
mod driver;
mod files;
mod probing;
mod support;
