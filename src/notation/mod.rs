//! Positions, moves and games as text.
//!
//! [`Position`](crate::rules::Position) reads and writes PDN FEN through `FromStr` and `Display`.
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

#[allow(dead_code)]
mod decoder;
#[cfg_attr(not(feature = "tools"), allow(dead_code))]
mod fen;
#[allow(dead_code)]
mod lines;
mod move_text;
#[cfg(feature = "tools")]
pub(crate) mod pdn;
mod printable;

#[allow(unused_imports)]
pub(crate) use decoder::Decoder;
pub use fen::Fen;
pub(crate) use fen::parse_fen;
#[allow(unused_imports)]
pub(crate) use lines::{Line, Lines};
pub(crate) use move_text::perft_text;
pub use move_text::{MoveText, line_text};
#[allow(unused_imports)]
pub(crate) use printable::{Excerpt, Printable};
