//! The result, for people and for scripts.

pub mod combine;
pub mod json;
pub mod ratings;
pub mod tally;
pub mod text;
