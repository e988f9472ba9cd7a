//! `crownhead solve`, through the real binary.

#![cfg(feature = "tools")]

#[path = "../common/mod.rs"]
mod common;
#[cfg(unix)]
mod outputs;
mod problems;
mod proofs;
mod support;
mod values;
