//! Choosing a move: the full search, and the textbook algorithms that it grew from.

// A module uses only those above it. The loose files are the terms in which the rooms speak.
mod score;

mod analysis;
mod limits;
mod path;

mod contempt;
mod tuning;

mod settings;

mod tables;
mod time;

mod endings;

mod tree;

mod root;
pub mod textbook;

pub use analysis::{Analysis, Variation};
pub use contempt::Contempt;
pub use limits::{Clock, Control, Goal, Limits};
pub use root::Searcher;
pub use score::{Bound, Score, Window};
pub use settings::{Request, Settings};
pub use time::Budget;
pub use tuning::Tuning;
