//! The one table of options, which every protocol lists and sets.

use std::fmt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Error, Result, anyhow};

use super::config::{ALL_DATABASES, Config, DEFAULT_HASH_MEGABYTES, DEFAULT_OVERHEAD_MILLISECONDS, Eval};
use super::level::{FULL_STRENGTH, Handicap};
use crate::endgame::Databases;
use crate::eval::network::Network;
use crate::notation::Excerpt;
use crate::rules::MAX_MOVES;
use crate::search::Searcher;
use crate::search::textbook::Algorithm;

/// The values that an option takes.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum OptionKind {
    /// `true` or `false`.
    Check {
        /// The value at the start.
        default: bool,
    },
    /// A whole number.
    Spin {
        /// The value at the start.
        default: i64,
        /// The least value.
        min: i64,
        /// The greatest value.
        max: i64,
    },
    /// One of several words.
    Combo {
        /// The default comes first.
        choices: &'static [&'static str],
    },
    /// A file or folder. It starts empty, and `<empty>` makes it so again.
    Path,
}

/// An option of the engine.
pub struct OptionSpec {
    /// As UCI lists it.
    pub name: &'static str,
    /// One line for people.
    pub about: &'static str,
    /// Its values and its default.
    pub kind: OptionKind,
    pub(super) apply: fn(&mut Config, &Value) -> Applied,
}

/// An error if the option was refused; else the fault, if any, in spite of which it was set.
type Applied = Result<Option<Error>>;

/// Every option, in the order in which protocols list them.
pub const OPTIONS: &[OptionSpec] = &[
    OptionSpec {
        name: "Hash",
        about: "megabytes for the table of searched positions",
        kind: OptionKind::Spin { default: DEFAULT_HASH_MEGABYTES as i64, min: 1, max: 1 << 20 },
        apply: |config, value| set(&mut config.searcher, Searcher::new(value.number())?),
    },
    OptionSpec {
        name: "Threads",
        about: "threads that search",
        kind: OptionKind::Spin { default: 1, min: 1, max: 256 },
        apply: |config, value| set(&mut config.threads, value.number()),
    },
    OptionSpec {
        name: "MultiPV",
        about: "how many of the best moves get a score and a line",
        kind: OptionKind::Spin { default: 1, min: 1, max: MAX_MOVES as i64 },
        apply: |config, value| set(&mut config.lines, value.number()),
    },
    OptionSpec {
        name: "Ponder",
        about: "name the expected reply with each move",
        kind: OptionKind::Check { default: false },
        // Protocols read it; the search is the same either way.
        apply: |_, _| Ok(None),
    },
    OptionSpec {
        name: "Move Overhead",
        about: "milliseconds kept on the clock for delays outside the engine",
        kind: OptionKind::Spin { default: DEFAULT_OVERHEAD_MILLISECONDS as i64, min: 0, max: 60_000 },
        apply: |config, value| set(&mut config.move_overhead, Duration::from_millis(value.number() as u64)),
    },
    OptionSpec {
        name: "Search",
        about: "the full search, or a textbook algorithm",
        kind: OptionKind::Combo { choices: &["full", "alphabeta", "minimax"] },
        apply: |config, value| {
            set(&mut config.textbook, [None, Some(Algorithm::AlphaBeta), Some(Algorithm::Minimax)][value.number()])
        },
    },
    OptionSpec {
        name: "Eval",
        about: "the network, or a count of the pieces",
        kind: OptionKind::Combo { choices: &["network", "material", "advance"] },
        apply: |config, value| {
            set(&mut config.relearn().eval, [Eval::Network, Eval::Material, Eval::Advance][value.number()])
        },
    },
    OptionSpec {
        name: "EvalFile",
        about: "a network to use instead of the built-in one",
        kind: OptionKind::Path,
        apply: |config, value| {
            let network = Network::chosen(value.path())?;
            set(&mut config.relearn().network, network)
        },
    },
    OptionSpec {
        name: "ForcedCapture",
        about: "if false, a capture may be declined",
        kind: OptionKind::Check { default: true },
        apply: |config, value| set(&mut config.rules.forced_capture, value.is_on()),
    },
    OptionSpec {
        name: "Regicide",
        about: "a move that captures a king wins",
        kind: OptionKind::Check { default: false },
        apply: |config, value| set(&mut config.rules.regicide, value.is_on()),
    },
    OptionSpec {
        name: "CountWins",
        about: "where the game would be drawn, the side with more pieces wins",
        kind: OptionKind::Check { default: false },
        apply: |config, value| set(&mut config.rules.count_wins, value.is_on()),
    },
    OptionSpec {
        name: "Level",
        about: "playing strength, from a beginner's to the full",
        kind: OptionKind::Spin { default: FULL_STRENGTH as i64, min: 1, max: FULL_STRENGTH as i64 },
        apply: |config, value| set(&mut config.handicap, Handicap::of_level(value.number())),
    },
    OptionSpec {
        name: "Seed",
        about: "decides the choices of the lower levels",
        kind: OptionKind::Spin { default: 0, min: 0, max: i32::MAX as i64 },
        apply: |config, value| set(&mut config.seed, value.number() as u64),
    },
    OptionSpec {
        name: "EndgamePieces",
        about: "the largest endgame database to use; 0 is none",
        kind: OptionKind::Spin { default: ALL_DATABASES as i64, min: 0, max: ALL_DATABASES as i64 },
        apply: |config, value| {
            config.relearn();
            set(&mut config.database_pieces, value.number() as u32)
        },
    },
    OptionSpec {
        name: "EndgamePath",
        about: "a folder made by `crownhead endgame build`",
        kind: OptionKind::Path,
        apply: |config, value| {
            let (databases, faults) = value.path().map(Databases::open).unwrap_or_default();
            config.relearn().databases = databases;
            let faults: Vec<String> = faults.iter().map(|fault| format!("{fault:#}")).collect();
            Ok((!faults.is_empty()).then(|| anyhow!(faults.join("; "))))
        },
    },
    OptionSpec {
        name: "AverageMoveTime",
        about: "if true, a time for one move is an average: less for easy moves and more for hard ones",
        kind: OptionKind::Check { default: false },
        apply: |config, value| set(&mut config.is_move_time_average, value.is_on()),
    },
];

fn set<T>(field: &mut T, value: T) -> Applied {
    *field = value;
    Ok(None)
}

/// Finds an option whatever its letter case and the spacing of its words.
pub(super) fn index_of(name: &str) -> Result<usize> {
    let letters = |name: &str| name.replace([' ', '\t', '-', '_'], "").to_ascii_lowercase();
    let wanted = letters(name);
    let index = OPTIONS.iter().position(|option| letters(option.name) == wanted);
    index.with_context(|| format!("unknown option {}", Excerpt(name)))
}

/// A value that suits its option's kind.
pub(super) enum Value {
    Check(bool),
    Spin(usize),
    Combo(usize, &'static str),
    Path(Option<PathBuf>),
}

impl Value {
    fn is_on(&self) -> bool {
        matches!(self, Self::Check(true))
    }

    /// A spin's value, or a choice's place in its list.
    fn number(&self) -> usize {
        match self {
            Self::Spin(number) | Self::Combo(number, _) => *number,
            Self::Check(_) | Self::Path(_) => 0,
        }
    }

    fn path(&self) -> Option<&Path> {
        if let Self::Path(path) = self { path.as_deref() } else { None }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Check(is_on) => is_on.fmt(f),
            Self::Spin(number) => number.fmt(f),
            Self::Combo(_, choice) => choice.fmt(f),
            Self::Path(path) => path.as_deref().unwrap_or(Path::new("")).display().fmt(f),
        }
    }
}

impl OptionSpec {
    pub(super) fn default_value(&self) -> Value {
        match self.kind {
            OptionKind::Check { default } => Value::Check(default),
            OptionKind::Spin { default, .. } => Value::Spin(default as usize),
            OptionKind::Combo { choices } => Value::Combo(0, choices[0]),
            OptionKind::Path => Value::Path(None),
        }
    }

    pub(super) fn parse(&self, text: &str) -> Result<Value> {
        let text = text.trim();
        let refusal = |expected: &str| format!("{} takes {expected}, not {}", self.name, Excerpt(text));
        match self.kind {
            OptionKind::Check { .. } => {
                text.to_ascii_lowercase().parse().ok().map(Value::Check).with_context(|| refusal("true or false"))
            }
            OptionKind::Spin { min, max, .. } => {
                let number = text.parse::<i64>().ok().filter(|number| (min..=max).contains(number));
                let expected = || refusal(&format!("a whole number from {min} to {max}"));
                number.map(|number| Value::Spin(number as usize)).with_context(expected)
            }
            OptionKind::Combo { choices } => {
                let index = choices.iter().position(|choice| choice.eq_ignore_ascii_case(text));
                index.map(|index| Value::Combo(index, choices[index])).with_context(|| refusal(&choices.join(" or ")))
            }
            OptionKind::Path => {
                let unquoted = text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(text);
                let is_empty = unquoted.is_empty() || unquoted.eq_ignore_ascii_case("<empty>");
                Ok(Value::Path((!is_empty).then(|| unquoted.into())))
            }
        }
    }
}
