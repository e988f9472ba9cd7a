//! The engine as a library for the CheckerBoard GUI.

pub mod abi;
