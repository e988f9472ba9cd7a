//! A stretch of a file that is read and checked as one.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};

use anyhow::{Result, anyhow, ensure};

/// No part of a file comes near this size.
const MAX_BYTES: u32 = 4 << 20;

#[derive(Clone, Copy)]
pub struct Extent {
    pub offset: u64,
    pub length: u32,
    pub checksum: u32,
}

impl Extent {
    pub fn end(self) -> u64 {
        self.offset + u64::from(self.length)
    }

    pub fn read(self, mut file: &File) -> Result<Vec<u8>> {
        let Self { offset, length, checksum } = self;
        ensure!(length <= MAX_BYTES, "the block at byte {offset} is too long");
        let mut bytes = vec![0; length as usize];
        file.seek(SeekFrom::Start(offset))?;
        file.read_exact(&mut bytes)
            .map_err(|error| anyhow!("it is cut off or unreadable at byte {offset}: {error}"))?;
        let is_intact = cfg!(fuzzing) || crc32fast::hash(&bytes) == checksum;
        ensure!(is_intact, "it is altered: the block at byte {offset} has a wrong checksum");
        Ok(bytes)
    }
}
