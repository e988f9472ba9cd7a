//! The engine's front ends: thin translations onto [`Engine`](crate::engine::Engine).
//!
//! The text dialects share one arrangement. A thread reads lines and posts them to the `inbox`,
//! which acts at once on the few that cannot wait; the calling thread carries out the rest in order.

#[cfg(not(target_family = "wasm"))]
pub mod checkerboard;
mod conversation;
mod dialect;
pub(crate) mod hub;
mod inbox;
mod setup;
mod stdout;
pub(crate) mod uci;
#[cfg(target_family = "wasm")]
mod wasm;

pub use conversation::{Start, converse, serve};
