//! Positions and their values as the builder holds them, 64 to a word.

pub mod armies;
pub mod army_graph;
pub mod grid;
pub mod images;
pub mod layout;
pub mod lineup;
pub mod steps;
pub mod table;
pub mod tile;
