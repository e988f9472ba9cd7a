//! The one cache of the process, for what has been read from database files.

use std::sync::{Arc, LazyLock};

use foldhash::fast::FixedState;
use quick_cache::sync::{Cache, DefaultLifecycle};
use quick_cache::{OptionsBuilder, Weighter};

use super::runs::Block;
use super::segment::Segment;
use super::version_1;
use super::window::Window;

/// The size of the cache until it is set. Memory is taken only as blocks are read.
pub const DEFAULT_CACHE_MEGABYTES: usize = 512;

/// What the allocator and the cache's own tables take for each part, with room to spare.
const OVERHEAD_BYTES: usize = 320;

/// Few enough that each holds the head of a segment, even in a cache of one megabyte.
const SHARDS: usize = 8;

/// How far a probe may go for a value.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Access {
    /// It never waits for the disk.
    Cache,
    Disk,
}

/// Names a part by the file's content and not by its path, so that all who open a folder share its parts.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Key {
    pub fingerprint: u64,
    pub name: Name,
}

/// A part of a file. Segments are numbered within the file, and windows and blocks within their segment.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Name {
    Head { segment: u32 },
    Window { segment: u32, window: u32 },
    Block { segment: u32, block: u32 },
    Phrases { offset: u32 },
}

#[derive(Clone)]
pub enum Part {
    Head(Arc<Segment>),
    Window(Arc<Window>),
    Block(Arc<Block>),
    Phrases(Arc<version_1::Block>),
}

#[derive(Clone)]
pub struct Bytes;

impl Weighter<Key, Part> for Bytes {
    fn weight(&self, _: &Key, part: &Part) -> u64 {
        let bytes = match part {
            Part::Head(segment) => segment.memory_bytes(),
            Part::Window(_) => size_of::<Window>(),
            Part::Block(block) => block.memory_bytes(),
            Part::Phrases(_) => size_of::<version_1::Block>(),
        };
        (bytes + OVERHEAD_BYTES) as u64
    }
}

pub static CACHE: LazyLock<Cache<Key, Part, Bytes, FixedState>> = LazyLock::new(|| {
    let capacity = DEFAULT_CACHE_MEGABYTES << 20;
    let options = OptionsBuilder::new()
        .shards(SHARDS)
        .weight_capacity(capacity as u64)
        .estimated_items_capacity(capacity / size_of::<Window>())
        .build()
        .expect("the capacities are given");
    Cache::with_options(options, Bytes, FixedState::default(), DefaultLifecycle::default())
});

pub fn megabytes() -> usize {
    (CACHE.capacity() >> 20) as usize
}

/// A smaller size takes effect at once.
pub fn resize(megabytes: usize) {
    CACHE.set_capacity((megabytes.clamp(1, 1 << 24) as u64) << 20);
}
