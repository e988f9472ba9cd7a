//! The NNUE: a quantised network whose first layer is updated from one position to the next.
//!
//! Piece-square features feed blocks of accumulators. Within a block, the two halves are clipped
//! and multiplied in pairs. These activations feed a small value head, chosen by the number of
//! pieces, and one linear output for each possible step. The heads share their blocks, or each has
//! its own, which holds more knowledge at nearly the same speed.

mod accumulators;
mod features;
mod kernels;
mod layout;
mod simd;
mod sparse;
mod weights;

pub use accumulators::Accumulators;
pub use features::*;
pub use kernels::Kernels;
pub use layout::Layout;
pub use weights::*;
