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

impl Network {
    pub fn built_in() -> Arc<Self> {
        static FILE: &Aligned<[u8]> = &Aligned([0; _], *include_bytes!("built-in.net"));
        static BUILT_IN: LazyLock<Arc<Network>> = LazyLock::new(|| {
            let sealed = FORMAT.open(&FILE.1).expect("the built-in network is whole");
            let weights = weights(&sealed).expect("the built-in network is of this version");
            Arc::new(Network { memory: Cow::Borrowed(bytemuck::cast_slice(weights)) })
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
