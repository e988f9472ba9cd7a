//! The values that options take, as text and as types.

use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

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

impl OptionKind {
    pub(super) fn default_text(self) -> String {
        match self {
            Self::Check { default } => default.to_string(),
            Self::Spin { default, .. } => default.to_string(),
            Self::Combo { choices } => choices[0].to_owned(),
            Self::Path => String::new(),
        }
    }

    /// What is expected instead, if `text` is not one of the values.
    pub(super) fn objection(self, text: &str) -> Option<String> {
        let one_of =
            |words: &[&str]| (!words.iter().any(|word| word.eq_ignore_ascii_case(text))).then(|| words.join(" or "));
        match self {
            Self::Check { .. } => one_of(&["true", "false"]),
            Self::Spin { min, max, .. } if text.parse().is_ok_and(|number| (min..=max).contains(&number)) => None,
            Self::Spin { min, max, .. } => Some(format!("a whole number from {min} to {max}")),
            Self::Combo { choices } => one_of(choices),
            Self::Path => None,
        }
    }
}

/// The type of an option.
pub trait Value {
    /// `text` is one to which the option's kind has no objection.
    fn read(text: &str) -> Self;
    fn write(&self) -> String;
}

impl Value for bool {
    fn read(text: &str) -> Self {
        text.eq_ignore_ascii_case("true")
    }

    fn write(&self) -> String {
        self.to_string()
    }
}

impl Value for usize {
    fn read(text: &str) -> Self {
        text.parse().unwrap_or_default()
    }

    fn write(&self) -> String {
        self.to_string()
    }
}

impl Value for Duration {
    fn read(text: &str) -> Self {
        Self::from_millis(usize::read(text) as u64)
    }

    fn write(&self) -> String {
        self.as_millis().to_string()
    }
}

impl Value for Option<PathBuf> {
    fn read(text: &str) -> Self {
        let unquoted = text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(text);
        (!unquoted.is_empty() && !unquoted.eq_ignore_ascii_case("<empty>")).then(|| unquoted.into())
    }

    fn write(&self) -> String {
        self.as_ref().map(|path| path.display().to_string()).unwrap_or_default()
    }
}

macro_rules! combo {
    (#[doc = $about:literal] $name:ident { $(#[doc = $doc:literal] $variant:ident = $word:literal,)+ }) => {
        #[doc = $about]
        #[derive(Clone, Copy, PartialEq, Eq, Debug)]
        #[non_exhaustive]
        pub enum $name {
            $(#[doc = $doc] $variant,)+
        }

        impl $name {
            pub(super) const WORDS: &[&str] = &[$($word,)+];

            /// The choice that the option has this word for, in any letter case.
            pub fn from_word(text: &str) -> Option<Self> {
                [$(Self::$variant,)+].into_iter().find(|choice| choice.write().eq_ignore_ascii_case(text))
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(Self::WORDS[*self as usize])
            }
        }

        impl Value for $name {
            fn read(text: &str) -> Self {
                Self::from_word(text).expect("the kind lists the same words")
            }

            fn write(&self) -> String {
                self.to_string()
            }
        }
    };
}

combo! {
    /// How moves are chosen.
    Search {
        /// With everything that the engine has.
        Full = "full",
        /// Alpha-beta as the textbooks give it.
        AlphaBeta = "alphabeta",
        /// Plain minimax.
        Minimax = "minimax",
    }
}

combo! {
    /// How positions are judged.
    Eval {
        /// By the neural network.
        Network = "network",
        /// 100 a piece, king or man.
        Material = "material",
        /// 100 a man in his own half, 140 in the far half, 200 a king.
        Advance = "advance",
    }
}
