//! A network's file.

use std::borrow::Cow;
use std::io::Read;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use anyhow::{Context, Result, ensure};

use super::features::BUCKETS;
use super::version_1;
use super::weights::*;
use crate::notation::Printable;
use crate::system::container::{Format, HEADER_BYTES, Sealed, Shape, open_plain};

const FORMAT: Format = Format { name: "network", magic: *b"CROWNNET", version: 2 };
const MAX_PAYLOAD: usize = BUCKETS * bucket_bytes(MAX_BLOCKS);
const _: () = assert!(cfg!(target_endian = "little"), "network files are read as little-endian memory");

/// A file whose payload starts a cache line.
#[repr(C, align(64))]
struct Aligned<Bytes: ?Sized>([u8; size_of::<CacheLine>() - HEADER_BYTES], Bytes);

static BUILT_IN_FILE: &Aligned<[u8]> = &Aligned([0; _], *include_bytes!("built-in.net"));

impl Network {
    pub fn built_in() -> Arc<Self> {
        // A test checks the file, so that the engine need not read all of it to get ready.
        static BUILT_IN: LazyLock<Arc<Network>> = LazyLock::new(|| {
            Arc::new(Network { memory: Cow::Borrowed(bytemuck::cast_slice(&BUILT_IN_FILE.1[HEADER_BYTES..])) })
        });
        Arc::clone(&BUILT_IN)
    }

    /// The network in the file at `path`, or without one the built-in network.
    pub fn chosen(path: Option<&Path>) -> Result<Arc<Self>> {
        path.map_or_else(|| Ok(Self::built_in()), |path| Self::load(path).map(Arc::new))
    }

    pub fn load(path: &Path) -> Result<Self> {
        let read = || {
            // A wrong file could be huge.
            let mut bytes = Vec::new();
            open_plain(path)?.take(2 * MAX_PAYLOAD as u64).read_to_end(&mut bytes)?;
            let sealed = FORMAT.open(&bytes)?;
            if sealed.version == 1 {
                return version_1::read(&sealed);
            }
            Ok(Self { memory: bytemuck::pod_collect_to_vec(weights(&sealed)?).into() })
        };
        read().with_context(|| format!("cannot load the network {}", Printable(path.display())))
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        FORMAT.seal(shape(self.blocks()), bytemuck::cast_slice(&self.memory))
    }
}

fn weights<'a>(&Sealed { shape: found, payload, .. }: &Sealed<'a>) -> Result<&'a [u8]> {
    let blocks = found[0].into();
    let is_known =
        BLOCK_COUNTS.contains(&blocks) && found == shape(blocks) && payload.len() == BUCKETS * bucket_bytes(blocks);
    ensure!(is_known, "its shape {found:?} is unknown");
    Ok(payload)
}

fn shape(blocks: usize) -> Shape {
    [blocks, BLOCK_WIDTH, FIRST_HIDDEN, SECOND_HIDDEN, BUCKETS, 0, 0, 0].map(|size| size as u8)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_built_in_file_is_whole_and_of_this_version() {
        assert!(weights(&FORMAT.open(&BUILT_IN_FILE.1).unwrap()).is_ok());
        assert!(Network::built_in().to_bytes() == BUILT_IN_FILE.1);
    }
}
