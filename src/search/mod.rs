//! Choosing a move: the full search, and the textbook algorithms that it grew from.

mod analysis;
mod budget;
mod cache;
mod contempt;
mod deepening;
mod difficulty;
mod disk;
mod endings;
mod evaluation;
mod extensions;
mod fastest_win;
mod limits;
mod memory;
mod node;
mod ordering;
mod path;
mod progress;
mod pruning;
mod quiescence;
mod report;
mod root;
mod root_filter;
mod sacrifices;
mod score;
mod searcher;
mod settings;
mod table;
pub mod textbook;
mod threads;
mod three_kings;
mod transposition;
mod traps;
mod tuning;
mod worker;

pub use analysis::{Analysis, Variation};
pub use contempt::Contempt;
pub use limits::{Clock, Control, Goal, Limits};
pub use report::{Line, Report};
#[cfg(feature = "tools")]
pub use score::Window;
pub use score::{Bound, Score};
pub use searcher::Searcher;
pub use settings::Settings;
#[cfg(feature = "tools")]
pub use tuning::Tuning;
