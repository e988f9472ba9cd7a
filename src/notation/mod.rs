//! Positions, moves and games as text.
//!
//! [`Position`](crate::rules::Position) reads and writes PDN FEN through `FromStr` and `Display`, and [`pdn`]
//! has whole games.
//!
//! ```
//! use crownhead::notation::MoveText;
//! use crownhead::rules::{Game, Rules};
//!
//! let mut game = Game::new("B:W14,15,23:B10".parse()?, Rules::STANDARD);
//! let mv = "10x26".parse::<MoveText>()?.resolve(&game)?;
//! assert_eq!(game.position().route(mv).to_string(), "10x19x26");
//! game.play(mv)?;
//! assert_eq!(game.position().to_string(), "W:W14:B26");
//! # anyhow::Ok(())
//! ```

mod decoder;
mod fen;
mod lines;
mod move_text;
pub mod pdn;
mod printable;

pub(crate) use decoder::Decoder;
pub use fen::Fen;
pub(crate) use fen::position_command;
pub(crate) use lines::{Line, Lines};
pub(crate) use move_text::perft_text;
pub use move_text::{MoveText, line_text};
pub(crate) use printable::{Excerpt, Printable};
