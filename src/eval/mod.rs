//! Static evaluation: what a position is worth to the side to move, a man being about 100.

pub mod chances;
mod counting;
mod doubt;
mod evaluator;
pub mod network;
mod priors;

pub use doubt::Doubt;
pub use evaluator::{Evaluation, Evaluator, MAX_EVAL};
pub use priors::Priors;
