//! The tests through the real binary and the public API. They are one program, which is quicker to compile than many.

mod checkerboard;
mod common;
mod engine;
mod protocol;

#[cfg(feature = "tools")]
mod analyse;
#[cfg(feature = "tools")]
mod book;
#[cfg(feature = "tools")]
mod endgame;
#[cfg(feature = "tools")]
mod evaluate;
#[cfg(feature = "tools")]
mod games;
#[cfg(feature = "tools")]
mod pdn;
#[cfg(feature = "tools")]
mod play;
#[cfg(feature = "tools")]
mod referee;
#[cfg(feature = "tools")]
mod solve;
#[cfg(feature = "tools")]
mod training;
#[cfg(feature = "tools")]
mod tree;
