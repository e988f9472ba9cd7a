//! How the engine plays: at a level, or by a chosen search, evaluation and depth.

use std::num::NonZeroU8;
use std::str::FromStr;

use anyhow::{Context, Error, Result};
use clap::ValueEnum;

use crate::engine::{Eval, Options, Search};
use crate::notation::Excerpt;
use crate::notation::pdn::Record;

/// A value of the engine's `Level` option.
#[derive(Clone, Copy, PartialEq, Eq, Debug, derive_more::Display)]
pub struct Level(u8);

impl Level {
    pub const FULL: Self = Self(10);
    pub const DEFAULT: Self = Self(3);
    const LOWEST_WITH_BOOK: Self = Self(9);
}

impl FromStr for Level {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let level = text.parse().ok().filter(|level| (1..=Self::FULL.0).contains(level));
        level.map(Self).with_context(|| format!("a level is a number from 1 to {}, not {}", Self::FULL, Excerpt(text)))
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Strength {
    pub level: Level,
    pub depth: Option<NonZeroU8>,
    search: Search,
    eval: Eval,
}

impl Strength {
    pub fn new(level: Level) -> Self {
        Self { level, depth: None, search: Search::Full, eval: Eval::Network }
    }

    /// Sets the engine's options; the depth is a limit of each search.
    pub fn apply(self, options: &mut Options) {
        (options.level, options.search, options.eval) = (self.level.0.into(), self.search, self.eval);
    }

    pub fn of_options(options: &Options, depth: Option<NonZeroU8>) -> Self {
        Self { level: Level(options.level as u8), depth, search: options.search, eval: options.eval }
    }

    /// Whether it is a top level, with nothing else chosen.
    pub fn suits_book(self) -> bool {
        self.level.0 >= Level::LOWEST_WITH_BOOK.0 && self == Self::new(self.level)
    }

    /// The textbook algorithm, if it is one. These take no notice of the level.
    pub fn algorithm(self) -> Option<Search> {
        Some(self.search).filter(|&search| search != Search::Full)
    }

    fn counting(self) -> Option<Eval> {
        Some(self.eval).filter(|&eval| eval != Eval::Network)
    }

    /// A sentence on whatever is chosen beyond the level and the algorithm.
    pub fn details(self) -> Option<String> {
        let depth = self.depth.map(|depth| format!("depth {depth}"));
        let details = Vec::from_iter(depth.into_iter().chain(self.counting().map(|eval| format!("{eval} evaluation"))));
        (!details.is_empty()).then(|| format!("Engine: {}.", details.join(", ")))
    }

    /// Adds a tag for the level, and for all else that is chosen.
    pub fn stamp(self, record: Record) -> Record {
        let record = record.with_tag("Level", self.level);
        let record = self.algorithm().iter().fold(record, |record, search| record.with_tag("Search", search));
        let record = self.counting().iter().fold(record, |record, eval| record.with_tag("Eval", eval));
        self.depth.iter().fold(record, |record, depth| record.with_tag("Depth", depth))
    }

    pub fn of_record(record: &Record) -> Result<Self> {
        let unknown = |name| format!("bad {name} tag: {}", Excerpt(record.tag(name).unwrap_or_default()));
        Ok(Self {
            level: record.tag("Level").map_or(Ok(Level::DEFAULT), str::parse).context("bad Level tag")?,
            depth: record.tag("Depth").map(parse_depth).transpose().context("bad Depth tag")?,
            search: record
                .tag("Search")
                .map_or(Some(Search::Full), |word| Search::from_str(word, true).ok())
                .context(unknown("Search"))?,
            eval: record
                .tag("Eval")
                .map_or(Some(Eval::Network), |word| Eval::from_str(word, true).ok())
                .context(unknown("Eval"))?,
        })
    }
}

pub fn parse_depth(text: &str) -> Result<NonZeroU8> {
    const DEEPEST: u8 = 100;
    let depth = text.parse().ok().filter(|depth: &NonZeroU8| depth.get() <= DEEPEST);
    depth.with_context(|| format!("a depth is a number from 1 to {DEEPEST}, not {}", Excerpt(text)))
}
