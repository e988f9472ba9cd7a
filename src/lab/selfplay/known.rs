//! The positions that earlier games have taught already.

use std::path::PathBuf;

use anyhow::Result;
use fastbloom::BloomFilter;

use super::games_file;
use crate::rules::Position;

/// The filter has a bit for so many bytes of games. It then takes about one new position in fifty for a known one.
const BYTES_PER_BIT: u64 = 2;

pub struct Known(BloomFilter);

impl Known {
    pub fn read(paths: &[PathBuf]) -> Result<Self> {
        let bits = 1 + games_file::total_bytes(paths) / BYTES_PER_BIT;
        let mut filter = BloomFilter::with_num_bits(bits.try_into()?).hashes(2);
        for path in paths {
            games_file::read_path(path, |_, samples| {
                // The keys come first, so that the waits for memory overlap.
                let keys = Vec::from_iter(samples.iter().map(|sample| key(&sample.position)));
                keys.into_iter().for_each(|key| _ = filter.insert_hash(key));
            })?;
        }
        Ok(Self(filter))
    }

    pub fn contains(&self, position: &Position) -> bool {
        self.0.contains_hash(key(position))
    }
}

fn key(position: &Position) -> u64 {
    position.with_black_to_move().key()
}
