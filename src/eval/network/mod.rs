//! The NNUE: two quantised networks, for the value and for the policy, whose first layers are updated from one position
//! to the next.
//!
//! Piece-square features feed blocks of accumulators. Within a block, the two halves are clipped and multiplied in pairs.
//! The value's activations feed a small head, and the policy's feed one linear output for each possible step. Each bucket
//! of positions has all of these weights to itself, which holds more knowledge at nearly the same speed.

mod accumulators;
mod features;
mod file;
mod kernels;
mod simd;
mod sparse;
mod version_1;
mod weights;

pub use accumulators::Accumulators;
pub use features::*;
pub use kernels::Kernels;
pub use weights::*;
