//! The values that options take, as text and as types.

use std::path::PathBuf;
use std::time::Duration;

use clap::ValueEnum;
use derive_more::Display;

/// How moves are chosen.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Display, ValueEnum)]
#[display(rename_all = "lowercase")]
#[value(rename_all = "lower")]
#[non_exhaustive]
pub enum Search {
    /// With everything that the engine has.
    Full,
    /// Alpha-beta as the textbooks give it.
    AlphaBeta,
    /// Plain minimax.
    Minimax,
}

/// How positions are judged.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Display, ValueEnum)]
#[display(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Eval {
    /// By the neural network.
    Network,
    /// 100 a piece, king or man.
    Material,
    /// 100 a man in his own half, 140 in the far half, 200 a king.
    Advance,
}

/// The values that an option takes.
#[derive(Clone, Copy)]
pub enum Kind {
    Check,
    /// A whole number, from the first to the second.
    Spin(usize, usize),
    Combo(fn() -> Vec<String>),
    /// A file or folder, or `<empty>` for none.
    Path,
}

impl Kind {
    pub(super) fn admits(self, text: &str) -> bool {
        if let Self::Spin(min, max) = self { text.parse().is_ok_and(|it| (min..=max).contains(&it)) } else { true }
    }

    pub(super) fn expected(self) -> String {
        match self {
            Self::Check => "true or false".to_owned(),
            Self::Spin(min, max) => format!("a whole number from {min} to {max}"),
            Self::Combo(words) => words().join(" or "),
            Self::Path => "a path".to_owned(),
        }
    }
}

pub fn words<T: ValueEnum + ToString>() -> Vec<String> {
    T::value_variants().iter().map(T::to_string).collect()
}

/// The type of an option.
pub trait Value: Sized {
    fn read(text: &str) -> Option<Self>;
    fn write(&self) -> String;
}

macro_rules! values {
    ($($type:ty: $read:expr, $write:expr;)+) => {
        $(impl Value for $type {
            fn read(text: &str) -> Option<Self> {
                ($read as fn(&str) -> Option<Self>)(text)
            }

            fn write(&self) -> String {
                ($write as fn(&Self) -> String)(self)
            }
        })+
    };
}

values! {
    bool: |text| text.to_ascii_lowercase().parse().ok(), Self::to_string;
    usize: |text| text.parse().ok(), Self::to_string;
    Duration: |text| text.parse().ok().map(Self::from_millis), |time| time.as_millis().to_string();
    Search: |text| Self::from_str(text, true).ok(), Self::to_string;
    Eval: |text| Self::from_str(text, true).ok(), Self::to_string;
    Option<PathBuf>: |text| Some(read_path(text)), |path| path.iter().map(|it| it.to_string_lossy()).collect();
}

fn read_path(text: &str) -> Option<PathBuf> {
    let unquoted = text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(text);
    (!unquoted.is_empty() && !unquoted.eq_ignore_ascii_case("<empty>")).then(|| unquoted.into())
}
