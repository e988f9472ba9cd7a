//! `crownhead solve`, through the real binary.

#[cfg(unix)]
mod outputs;
mod problems;
mod proofs;
mod support;
mod values;
