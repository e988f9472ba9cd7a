//! Splitting numbered work between machines.

use std::fmt;
use std::str::FromStr;

use anyhow::{Error, Result, bail};
use nom::Parser;
use nom::character::complete::{char, u64};
use nom::combinator::all_consuming;
use nom::sequence::separated_pair;

/// Part I of N, written `I/N` with I from 1.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Shard {
    number: u64,
    count: u64,
}

impl Shard {
    pub fn count(self) -> u64 {
        self.count
    }

    /// Whether the item with this index, from 0, belongs to this part.
    pub fn owns(self, index: u64) -> bool {
        index % self.count == self.number - 1
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match all_consuming(separated_pair(u64::<_, ()>, char('/'), u64)).parse(text.trim()) {
            Ok((_, (number, count))) if (1..=count).contains(&number) => Ok(Self { number, count }),
            _ => bail!("a shard is I/N with I from 1 to N, such as 2/4"),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.count)
    }
}
