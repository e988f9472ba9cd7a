//! What a search remembers of positions: each thread in its node cache, and all of them in the transposition table.

mod cache;
mod claims;
mod table;

pub use cache::{NodeCache, Slot};
pub use claims::Claims;
pub use table::{Entry, Table};

use super::limits::Depth;
use super::path::Node;
use table::PackedEntry;

/// A shallower search is quicker to repeat than to fetch, and is kept only in the node cache.
const TABLE_DEPTH: Depth = 6;

/// The two, as one thread uses them. An entry's `key` is its node's, with whatever else its score rests on.
pub struct Tables<'a> {
    cache: &'a mut NodeCache,
    table: &'a Table,
    /// The least depth that goes into the table.
    table_depth: Depth,
}

impl<'a> Tables<'a> {
    pub fn new(cache: &'a mut NodeCache, table: &'a Table, threads: usize) -> Self {
        Self { cache, table, table_depth: if threads > 1 { claims::SHARED_DEPTH } else { TABLE_DEPTH } }
    }

    #[inline(always)]
    pub fn prefetch(&self, node: &Node, depth: Depth) {
        self.cache.prefetch(node.key);
        if depth >= self.table_depth {
            self.table.prefetch(node.key);
        }
    }

    #[inline(always)]
    pub fn slot(&mut self, node: &Node) -> &mut Slot {
        self.cache.slot(node.key)
    }

    #[inline(always)]
    pub fn recall(&mut self, node: &Node, key: u64, depth: Depth) -> Option<Entry> {
        let cached = self.slot(node).entry.unpack(key);
        if depth >= self.table_depth && cached.is_none_or(|entry| entry.depth < depth) {
            return self.table.probe(key).or(cached);
        }
        cached
    }

    #[inline(always)]
    pub fn remember(&mut self, node: &Node, key: u64, entry: Entry) {
        let cached = &mut self.slot(node).entry;
        if cached.unpack(key).is_none_or(|old| entry.supersedes(old.depth)) {
            *cached = PackedEntry::new(key, entry);
        }
        if entry.depth >= self.table_depth {
            self.table.store(key, entry);
        }
    }
}
