//! The one table of options, which every protocol lists and sets.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Context;

use super::level::FULL_STRENGTH;
use super::option_kind::Kind::{self, Check, Combo, Path, Spin};
use super::option_kind::{Eval, Search, Value, words};
use crate::endgame::DEFAULT_CACHE_MEGABYTES;
use crate::notation::Excerpt;
use crate::rules::MAX_MOVES;
use crate::system::HAS_THREADS;

macro_rules! options {
    ($($id:ident $name:literal, $field:ident: $type:ty = $default:expr, $kind:expr, $about:literal;)+) => {
        /// The value of every option. `protocol.md` has their ranges.
        #[derive(Clone, PartialEq, Eq, Debug)]
        #[non_exhaustive]
        pub struct Options {
            $(#[doc = concat!("`", $name, "`: ", $about, ".")] pub $field: $type,)+
        }

        impl Default for Options {
            fn default() -> Self {
                Self { $($field: $default,)+ }
            }
        }

        #[derive(Clone, Copy, PartialEq, Eq)]
        pub enum OptionId {
            $($id,)+
        }

        /// Every option, in the order in which protocols list them.
        pub const TABLE: &[Row] = &[$(Row {
            id: OptionId::$id,
            name: $name,
            about: $about,
            kind: $kind,
            text: |options| options.$field.write(),
            read: |options, text| Value::read(text).map(|value| options.$field = value),
            differs: |one, other| one.$field != other.$field,
        },)+];
    };
}

options! {
    Hash "Hash", hash: usize = 64, Spin(1, 1 << 20), "megabytes for the table of searched positions";
    Threads "Threads", threads: usize = 1, Spin(1, if HAS_THREADS { 256 } else { 1 }),
        "threads that search";
    MultiPv "MultiPV", multi_pv: usize = 1, Spin(1, MAX_MOVES),
        "how many of the best moves get a score and a line";
    Ponder "Ponder", ponder: bool = false, Check, "name the expected reply with each move";
    MoveOverhead "Move Overhead", move_overhead: Duration = Duration::from_millis(40), Spin(0, 60_000),
        "milliseconds kept on the clock for delays outside the engine";
    Search "Search", search: Search = Search::Full, Combo(words::<Search>), "the full search, or a textbook algorithm";
    Eval "Eval", eval: Eval = Eval::Network, Combo(words::<Eval>), "the network, or a count of the pieces";
    EvalFile "EvalFile", eval_file: Option<PathBuf> = None, Path, "a network to use instead of the built-in one";
    ForcedCapture "ForcedCapture", forced_capture: bool = true, Check, "if false, a capture may be declined";
    Regicide "Regicide", regicide: bool = false, Check, "a move that captures a king wins";
    CountWins "CountWins", count_wins: bool = false, Check,
        "where the game would be drawn, the side with more pieces wins";
    Level "Level", level: usize = FULL_STRENGTH, Spin(1, FULL_STRENGTH),
        "playing strength, from a beginner's to the full";
    Seed "Seed", seed: usize = 0, Spin(0, i32::MAX as usize), "decides the choices of the lower levels and of Variety";
    EndgamePieces "EndgamePieces", endgame_pieces: usize = 12, Spin(0, 12),
        "the largest endgame database to use; 0 is none";
    EndgamePath "EndgamePath", endgame_path: Option<PathBuf> = None, Path,
        "a folder of databases to use instead of the default one: ours, Kingsrow's or Cake's";
    AverageMoveTime "AverageMoveTime", average_move_time: bool = false, Check,
        "if true, a time for one move is an average: less for easy moves and more for hard ones";
    ShowWdl "UCI_ShowWDL", show_wdl: bool = false, Check, "add the chances of a win, a draw and a loss to each score";
    EndgameCache "EndgameCache", endgame_cache: usize = DEFAULT_CACHE_MEGABYTES, Spin(0, 1 << 20),
        "megabytes for databases read from disk, shared by the whole process";
    OwnBook "OwnBook", own_book: bool = false, Check, "play from the opening book";
    BookFile "BookFile", book_file: Option<PathBuf> = None, Path, "a book to use instead of the built-in one";
    BookMargin "BookMargin", book_margin: usize = 0, Spin(0, 100),
        "choose among book moves within this many hundredths of a man of the best";
    Variety "Variety", variety: usize = 0, Spin(0, 100),
        "the same for a game's first eight plies, in the book and out of it";
    Contempt "Contempt", contempt: usize = 30, Spin(0, 100),
        "hundredths of a man that a full board is worth in a timed game; 0 plays as against an equal";
}

/// Why options were not set as asked.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum OptionError {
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

pub struct Row {
    pub id: OptionId,
    pub name: &'static str,
    pub about: &'static str,
    pub kind: Kind,
    pub text: fn(&Options) -> String,
    pub(super) read: fn(&mut Options, &str) -> Option<()>,
    pub(super) differs: fn(&Options, &Options) -> bool,
}

impl Row {
    pub(super) fn refusal(&self, text: &str) -> OptionError {
        OptionError::BadValue { option: self.name, expected: self.kind.expected(), value: text.to_owned() }
    }
}

impl OptionId {
    /// Finds an option whatever its letter case and the spacing of its words.
    pub fn named(name: &str) -> anyhow::Result<Self> {
        let letters = |name: &str| name.replace([' ', '\t', '-', '_'], "").to_ascii_lowercase();
        let wanted = letters(name);
        let row = TABLE.iter().find(|row| letters(row.name) == wanted);
        row.map(|row| row.id).with_context(|| format!("unknown option {}", Excerpt(name)))
    }

    pub fn row(self) -> &'static Row {
        &TABLE[self as usize]
    }
}
