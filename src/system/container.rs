//! The header that every binary file of ours starts with.
//!
//! All numbers are little-endian.
//!
//! | Bytes | Field |
//! |---|---|
//! | 0-7 | magic |
//! | 8-11 | format version |
//! | 12-19 | shape, which each format defines |
//! | 20-27 | length of the payload |
//! | 28-31 | CRC-32 of bytes 0-27 and the payload |

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Result, bail, ensure};

pub const HEADER_BYTES: usize = 32;
const CHECKED_HEADER_BYTES: usize = 28;

/// What a payload describes, such as a network's width.
pub type Shape = [u8; 8];

/// A kind of file.
pub struct Format {
    /// For messages: "network".
    pub name: &'static str,
    pub magic: [u8; 8],
    /// The version that is written, and the newest that is read.
    pub version: u32,
}

/// A header with its payload.
pub struct Sealed<'a> {
    pub version: u32,
    pub shape: Shape,
    pub checksum: u32,
    pub payload: &'a [u8],
}

impl Format {
    /// Puts a header before `payload`.
    pub fn seal(&self, shape: Shape, payload: &[u8]) -> Vec<u8> {
        let length = payload.len() as u64;
        let mut bytes = [&self.magic[..], &self.version.to_le_bytes(), &shape, &length.to_le_bytes()].concat();
        bytes.extend(checksum(&bytes, payload).to_le_bytes());
        bytes.extend(payload);
        bytes
    }

    /// Checks that `bytes` are exactly one whole, unaltered item of this format.
    pub fn open<'a>(&self, bytes: &'a [u8]) -> Result<Sealed<'a>> {
        let (name, whole, found) = (self.name, self.sealed_length(bytes)?, bytes.len() as u64);
        ensure!(found >= whole, "the {name} is cut off: it has {found} of {whole} bytes");
        ensure!(found == whole, "the {name} is altered: it has {found} bytes instead of {whole}");
        let (header, payload) = bytes.split_at(HEADER_BYTES);
        let (checked, stored) = header.split_at(CHECKED_HEADER_BYTES);
        // A fuzzer's changes are meant for the code behind this check.
        let is_intact = cfg!(fuzzing) || checksum(checked, payload).to_le_bytes() == stored;
        ensure!(is_intact, "the {name} is altered: its checksum is wrong");
        let (version, checksum) = (u32::from_le_bytes(field(header, 8)), u32::from_le_bytes(field(stored, 0)));
        Ok(Sealed { version, shape: field(header, 12), checksum, payload })
    }

    /// Reads the next item of `input` into `bytes`, and checks it. It may have at most `limit` bytes.
    pub fn read<'a>(&self, mut input: impl Read, limit: u64, bytes: &'a mut Vec<u8>) -> Result<Sealed<'a>> {
        bytes.clear();
        input.by_ref().take(HEADER_BYTES as u64).read_to_end(bytes)?;
        let whole = self.sealed_length(bytes)?;
        ensure!(whole <= limit, "the {} is altered: it claims to have {whole} bytes", self.name);
        bytes.try_reserve_exact(usize::try_from(whole)?)?;
        input.take(whole - HEADER_BYTES as u64).read_to_end(bytes)?;
        self.open(bytes)
    }

    /// Whether `bytes` start as this format does, but for the zeros that a power cut can leave.
    pub fn may_start(&self, bytes: &[u8]) -> bool {
        bytes.iter().zip(self.magic).all(|(&found, magic)| found == magic || found == 0)
    }

    /// The length, header included, of the item whose header `bytes` start with.
    pub fn sealed_length(&self, bytes: &[u8]) -> Result<u64> {
        let name = self.name;
        ensure!(bytes.iter().zip(self.magic).all(|(&found, magic)| found == magic), "it is not a Crownhead {name}");
        ensure!(bytes.len() >= HEADER_BYTES, "the {name} is cut off: it has only {} bytes", bytes.len());
        match u32::from_le_bytes(field(bytes, 8)) {
            0 => bail!("the {name} is altered: its format version is 0"),
            newer if newer > self.version => {
                bail!(
                    "the {name} has format version {newer}, newer than version {} that this build reads",
                    self.version
                )
            }
            _ => Ok(u64::from_le_bytes(field(bytes, 20)).saturating_add(HEADER_BYTES as u64)),
        }
    }
}

/// Refuses a pipe, which would keep its reader waiting for ever.
pub fn open_plain(path: &Path) -> Result<File> {
    ensure!(path.metadata()?.is_file(), "it is not a plain file");
    Ok(File::open(path)?)
}

fn field<const N: usize>(header: &[u8], offset: usize) -> [u8; N] {
    std::array::from_fn(|index| header[offset + index])
}

fn checksum(header: &[u8], payload: &[u8]) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(header);
    hasher.update(payload);
    hasher.finalize()
}

#[cfg(test)]
mod tests {
    use super::*;

    const SAMPLE: Format = Format { name: "sample", magic: *b"SAMPLE\r\n", version: 1 };

    #[test]
    fn every_changed_or_missing_byte_is_noticed() {
        let bytes = SAMPLE.seal([7; 8], b"payload");
        let opened = SAMPLE.open(&bytes).unwrap();
        assert_eq!((opened.shape, opened.payload), ([7; 8], &b"payload"[..]));
        for index in 0..bytes.len() {
            let mut altered = bytes.clone();
            altered[index] ^= 1;
            assert!(SAMPLE.open(&altered).is_err(), "byte {index}");
            assert!(SAMPLE.open(&bytes[..index]).is_err_and(|error| error.to_string().contains("cut off")));
        }
    }

    #[test]
    fn a_newer_version_is_named() {
        let bytes = Format { version: 2, ..SAMPLE }.seal([0; 8], b"");
        assert!(SAMPLE.open(&bytes).is_err_and(|error| error.to_string().contains("format version 2")));
    }
}
