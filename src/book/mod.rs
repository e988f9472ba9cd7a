//! What is known about openings.

pub mod openings;
