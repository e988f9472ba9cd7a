//! Endgame databases: what perfect play leads to, under the standard rules and without the 40-move rule.
//!
//! [`Databases`] tells who wins. It has up to five pieces built in, and reads more from a folder: either files made by
//! `crownhead endgame build`, or Kingsrow's or Cake's through their driver. [`distance`] tells how soon, for up to four.
//!
//! ```
//! use crownhead::endgame::{Databases, Distance, Value, distance};
//!
//! let position = "B:WK2:BK1,K14".parse()?;
//! assert_eq!(Databases::default().probe(&position), Some(Value::Win));
//! assert_eq!(distance(&position), Some(Distance::Win(7)));
//! # anyhow::Ok(())
//! ```

pub(crate) mod army;
mod built_in;
pub(crate) mod cache;
pub(crate) mod conversion;
pub(crate) mod conversion_table;
mod databases;
pub(crate) mod distances;
mod egdb;
mod error;
pub(crate) mod folder;
pub(crate) mod look_ahead;
pub(crate) mod material;
pub(crate) mod runs;
pub(crate) mod segment;
pub(crate) mod slice;
pub(crate) mod source;
pub(crate) mod symmetry;
mod value;
mod version_1;
pub(crate) mod window;

pub use built_in::BUILT_IN_PIECES;
pub use cache::DEFAULT_CACHE_MEGABYTES;
pub use databases::{Databases, set_cache_megabytes};
pub use distances::{DISTANCE_PIECES, distance};
pub use error::Error;
pub use folder::default_folder;
pub use value::{Distance, Value};
