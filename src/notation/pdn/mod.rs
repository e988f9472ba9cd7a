//! Portable Draughts Notation: reading it as people have it, and writing PDN 3.0.
//!
//! A [`Reader`] yields one [`Record`] a game, [`Record::replay`] checks its moves, and a record's
//! `Display` writes it. [`Record::from_game`] goes the other way.

mod draft;
mod error;
mod reader;
mod record;
mod replay;
mod standard;
mod title;
mod token;
#[allow(dead_code)]
mod typed;
mod variant;
mod window;
mod writer;

#[allow(unused_imports)]
pub use error::Error;
pub use reader::Reader;
pub use record::{GameResult, Item, MoveNumber, Record};
pub use replay::Replay;
#[allow(unused_imports)]
pub use typed::{parse_game, play_moves};
pub use writer::Movetext;

/// The text of a whole file.
pub fn decode(bytes: &[u8]) -> std::io::Result<String> {
    std::io::read_to_string(super::Decoder::new(bytes))
}
