//! Portable Draughts Notation: reading it as people have it, and writing PDN 3.0.
//!
//! A [`Reader`] yields one [`Record`] a game, [`Record::replay`] checks its moves, and a record's
//! `Display` writes it. [`Record::from_game`] goes the other way.

mod draft;
mod reader;
mod record;
mod replay;
mod title;
mod token;
mod variant;
mod window;
mod writer;

pub use reader::Reader;
pub use record::{GameResult, Item, MoveNumber, Record, WrittenMove};
pub use replay::Replay;
pub use writer::Movetext;

/// The most text that one game may have.
const MAX_GAME_BYTES: usize = 1 << 20;
/// How deep variations may nest.
const MAX_NESTING: usize = 100;

/// The text of a whole file.
pub fn decode(bytes: &[u8]) -> std::io::Result<String> {
    std::io::read_to_string(super::Decoder::new(bytes))
}
