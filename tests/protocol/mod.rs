//! The text protocols, through the real binary.

mod client;
mod commands;
mod errors;
mod hub;
mod manual;
mod ordering;
mod random_input;
mod searches;
mod shell_examples;
