//! When a search must stop, and what it has time for until then.

mod budget;
mod disk;
mod meter;

pub use budget::Budget;
pub use disk::DiskGate;
pub use meter::{Meter, Tally};
