//! The one table of options, which every protocol lists and sets.

use std::path::PathBuf;
use std::time::Duration;

use super::level::FULL_STRENGTH;
use super::option_kind::OptionKind::{self, Check, Combo, Path, Spin};
use super::option_kind::{Eval, Search, Value};
use crate::endgame::DEFAULT_CACHE_MEGABYTES;
use crate::notation::Excerpt;
use crate::rules::MAX_MOVES;
use crate::system::HAS_THREADS;

/// An option of the engine.
pub struct OptionSpec {
    /// As UCI lists it.
    pub name: &'static str,
    /// One line for people.
    pub about: &'static str,
    /// Its values and its default.
    pub kind: OptionKind,
    pub(super) read: fn(&mut Options, &str),
    pub(super) write: fn(&Options) -> String,
}

macro_rules! options {
    ($($name:literal, $field:ident: $type:ty = $kind:expr, $about:literal;)+) => {
        /// The value of every option. [`OPTIONS`] has their ranges.
        #[derive(Clone, PartialEq, Eq, Debug)]
        #[non_exhaustive]
        pub struct Options {
            $(#[doc = concat!("`", $name, "`: ", $about, ".")] pub $field: $type,)+
        }

        impl Default for Options {
            fn default() -> Self {
                Self { $($field: Value::read(&$kind.default_text()),)+ }
            }
        }

        /// Every option, in the order in which protocols list them.
        pub const OPTIONS: &[OptionSpec] = &[$(OptionSpec {
            name: $name,
            about: $about,
            kind: $kind,
            read: |options, text| options.$field = Value::read(text),
            write: |options| options.$field.write(),
        },)+];
    };
}

options! {
    "Hash", hash: usize = Spin { default: 64, min: 1, max: 1 << 20 }, "megabytes for the table of searched positions";
    "Threads", threads: usize = Spin { default: 1, min: 1, max: if HAS_THREADS { 256 } else { 1 } },
        "threads that search";
    "MultiPV", multi_pv: usize = Spin { default: 1, min: 1, max: MAX_MOVES as i64 },
        "how many of the best moves get a score and a line";
    "Ponder", ponder: bool = Check { default: false }, "name the expected reply with each move";
    "Move Overhead", move_overhead: Duration = Spin { default: 40, min: 0, max: 60_000 },
        "milliseconds kept on the clock for delays outside the engine";
    "Search", search: Search = Combo { choices: Search::WORDS }, "the full search, or a textbook algorithm";
    "Eval", eval: Eval = Combo { choices: Eval::WORDS }, "the network, or a count of the pieces";
    "EvalFile", eval_file: Option<PathBuf> = Path, "a network to use instead of the built-in one";
    "ForcedCapture", forced_capture: bool = Check { default: true }, "if false, a capture may be declined";
    "Regicide", regicide: bool = Check { default: false }, "a move that captures a king wins";
    "CountWins", count_wins: bool = Check { default: false },
        "where the game would be drawn, the side with more pieces wins";
    "Level", level: usize = Spin { default: FULL_STRENGTH as i64, min: 1, max: FULL_STRENGTH as i64 },
        "playing strength, from a beginner's to the full";
    "Seed", seed: usize = Spin { default: 0, min: 0, max: i32::MAX as i64 }, "decides the choices of the lower levels and of Variety";
    "EndgamePieces", endgame_pieces: usize = Spin { default: 12, min: 0, max: 12 },
        "the largest endgame database to use; 0 is none";
    "EndgamePath", endgame_path: Option<PathBuf> = Path, "a folder of databases: ours, Kingsrow's or Cake's";
    "AverageMoveTime", average_move_time: bool = Check { default: false },
        "if true, a time for one move is an average: less for easy moves and more for hard ones";
    "UCI_ShowWDL", show_wdl: bool = Check { default: false }, "add the chances of a win, a draw and a loss to each score";
    "EndgameCache", endgame_cache: usize = Spin { default: DEFAULT_CACHE_MEGABYTES as i64, min: 0, max: 1 << 20 },
        "megabytes for databases read from disk, shared by the whole process";
    "OwnBook", own_book: bool = Check { default: false }, "play from the opening book";
    "BookFile", book_file: Option<PathBuf> = Path, "a book to use instead of the built-in one";
    "BookMargin", book_margin: usize = Spin { default: 0, min: 0, max: 100 },
        "choose among book moves within this many hundredths of a man of the best";
    "Variety", variety: usize = Spin { default: 0, min: 0, max: 100 },
        "the same for a game's first eight plies, in the book and out of it";
    "Contempt", contempt: usize = Spin { default: 30, min: 0, max: 100 },
        "hundredths of a man that a full board is worth in a timed game; 0 plays as against an equal";
}

/// Why options were not set as asked.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum OptionError {
    /// No option has this name.
    #[error("unknown option {}", Excerpt(.0))]
    Unknown(String),
    /// The option does not take the value.
    #[error("{option} takes {expected}, not {}", Excerpt(value))]
    BadValue {
        /// Its name.
        option: &'static str,
        /// What it takes.
        expected: String,
        /// What it was given.
        value: String,
    },
    /// There is no memory for `Hash`.
    #[error(transparent)]
    Memory(anyhow::Error),
    /// `EvalFile` cannot be used.
    #[error(transparent)]
    Network(anyhow::Error),
    /// `BookFile` cannot be used. The options are set nevertheless, and the engine searches every move.
    #[error(transparent)]
    Book(anyhow::Error),
    /// What is wrong in `EndgamePath`. The options are set nevertheless, and the sound files are in use.
    #[error("{}", .0.join("; "))]
    Databases(Vec<String>),
}

impl OptionSpec {
    /// Finds an option whatever its letter case and the spacing of its words.
    pub(crate) fn named(name: &str) -> Result<&'static Self, OptionError> {
        let letters = |name: &str| name.replace([' ', '\t', '-', '_'], "").to_ascii_lowercase();
        let wanted = letters(name);
        OPTIONS
            .iter()
            .find(|option| letters(option.name) == wanted)
            .ok_or_else(|| OptionError::Unknown(name.to_owned()))
    }

    pub(super) fn check(&self, text: &str) -> Result<(), OptionError> {
        let refusal = |expected| Err(OptionError::BadValue { option: self.name, expected, value: text.to_owned() });
        self.kind.objection(text).map_or(Ok(()), refusal)
    }
}
