//! Making the tables that are built into the program.

pub mod distances;
pub mod three_kings;
