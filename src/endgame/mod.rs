//! Endgame databases: distances for up to four pieces built in, and values for more from files.
//!
//! Both hold for the standard rules, and ignore repetitions and the 40-move rule.

pub mod army;
pub mod built_in;
pub mod databases;
pub mod look_ahead;
pub mod material;
pub mod phrases;
pub mod slice;
mod value;

pub use built_in::{BUILT_IN_PIECES, distance};
pub use databases::Databases;
pub use value::{Distance, Value};
