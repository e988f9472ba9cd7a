//! `crownhead solve`, through the real binary.

mod memory;
#[cfg(unix)]
mod outputs;
mod problems;
mod proofs;
mod support;
mod values;
