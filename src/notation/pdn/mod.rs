//! Portable Draughts Notation: reading it as people have it, and writing PDN 3.0.
//!
//! A [`Reader`] yields one [`Record`] for each game, and [`Record::to_game`] checks its moves. A bad game does not
//! hide the ones after it. Every word of the text comes out as a move, a tag or a note, or is named in a message.
//!
//! ```
//! use crownhead::notation::pdn::{ErrorKind, Reader};
//!
//! let file = "[Black \"Ann\"] 1. 11-15 22-18 2. 15x22 1-0\n[Black \"Bob\"] 1. 11-15 22-18 2. 9-13 *";
//! let records = Reader::new(file.as_bytes()).collect::<Result<Vec<_>, _>>()?;
//! assert_eq!(records[0].tag("Black"), Some("Ann"));
//! assert_eq!(records[0].to_game()?.played().len(), 3);
//!
//! let error = records[1].to_game().unwrap_err();
//! assert_eq!(error.kind, ErrorKind::IllegalMove);
//! assert_eq!(error.to_string(), "game 2, line 2: illegal move 9-13: you must capture: 15x22");
//! # anyhow::Ok(())
//! ```
//!
//! [`Record::from_game`] goes the other way, and a record's `Display` writes it.
//!
//! ```
//! use crownhead::notation::pdn::{GameResult, Record, parse_game};
//! use crownhead::rules::Rules;
//!
//! let game = parse_game("11-15 23-19", Rules::STANDARD)?;
//! let record = Record::from_game(&game).with_tag("Result", GameResult::Draw).with_comments(["the usual start"]);
//! assert_eq!(
//!     record.to_string(),
//!     "[Result \"1/2-1/2\"]\n[GameType \"21\"]\n1. 11-15 {the usual start} 23-19 *\n\n"
//! );
//! # anyhow::Ok(())
//! ```

mod brackets;
mod branch;
mod context;
mod draft;
mod error;
mod list;
mod reader;
mod record;
mod replay;
mod result;
mod standard;
mod token;
mod typed;
mod variant;
mod verdict;
mod window;
mod words;
mod writer;

pub(crate) use branch::{Branch, Step};
pub(crate) use draft::Purpose;
pub use error::{Error, ErrorKind};
pub use reader::Reader;
pub use record::{Item, MoveNumber, Record, Tag, WrittenMove};
pub use replay::Replay;
pub use result::GameResult;
pub(crate) use typed::parse_entry;
pub use typed::{parse_game, play_moves};
pub(crate) use writer::Movetext;
