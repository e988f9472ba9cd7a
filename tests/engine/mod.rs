//! The rules, the notation and the searches, through the library and the binary.

mod claims;
mod contempt;
#[cfg(feature = "tools")]
mod databases;
mod endings;
mod house_rules;
mod levels;
mod notation;
mod options;
mod rules;
mod sacrifices;
mod search;
mod support;
mod textbook;
