//! Proving the value of a position, and checking such proofs. `docs/makers/engine.md` has the method.
//!
//! Only the rules and the databases are evidence. A win is deduced from wins that were proved
//! before it, and `holds` is proved for a closed set of positions at once. So no fact depends on
//! the path to its position, and repetition cannot corrupt one.

mod certificate;
pub mod check;
mod claim;
pub mod cost_network;
mod duals;
mod graph;
mod guess;
mod guide;
mod line;
mod node;
mod practice;
mod round;
mod settle;
mod shortcut;
mod snapshot;
mod solution;
mod solver;
mod strategy;
mod view;
mod weigh;

pub use claim::{Claim, Facts, Goal};
pub use duals::Duals;
pub use line::has_recurred;
pub use practice::{Lesson, lessons};
pub use settle::{Effort, Verdict, settle};
pub use snapshot::FORMAT as SNAPSHOT_FORMAT;
pub use solution::{Settings, Solution, Status, solve, solve_from};
pub use solver::{Checkpoints, Choices};
