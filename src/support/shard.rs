//! Splitting numbered work between machines.

use std::str::FromStr;

use anyhow::{Error, Result, bail};

/// Part I of N, written `I/N` with I from 1.
#[derive(Clone, Copy, PartialEq, Eq, Debug, derive_more::Display)]
#[display("{number}/{count}")]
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
        match text.trim().split_once('/').map(|(number, count)| (number.parse(), count.parse())) {
            Some((Ok(number), Ok(count))) if (1..=count).contains(&number) => Ok(Self { number, count }),
            _ => bail!("a shard is I/N with I from 1 to N, such as 2/4"),
        }
    }
}
