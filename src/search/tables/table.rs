//! The transposition table. An entry is one atomic word, so threads share it without locks.

use std::io;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use anyhow::{Context, Result};

use crate::endgame::Value;
use crate::search::limits::Depth;
use crate::search::score::{Bound, Score};
use crate::system::cpu::high_product;
use crate::system::slab::{Atomics, Slab};

/// Half a cache line.
#[repr(C, align(32))]
struct Bucket {
    entries: [AtomicU64; 4],
}

// SAFETY: it has nothing else.
unsafe impl Atomics for Bucket {}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Entry {
    /// With a proven result counted from this position, not from the root.
    pub score: Score,
    pub bound: Bound,
    pub depth: Depth,
    /// A place in the list of legal moves, so that even a collision cannot yield an illegal one.
    pub best_index: Option<u8>,
}

impl Entry {
    /// Whether this is worth more than an entry of the same position with `depth`.
    #[inline(always)]
    pub fn supersedes(&self, depth: Depth) -> bool {
        self.bound == Bound::Exact || self.depth + 3 >= depth
    }
}

/// Where a value lies in an entry's word.
#[derive(Clone, Copy)]
struct Field {
    shift: u32,
    bits: u32,
}

impl Field {
    const fn next(self, bits: u32) -> Self {
        Self { shift: self.shift + self.bits, bits }
    }

    const fn max(self) -> u64 {
        (1 << self.bits) - 1
    }

    const fn get(self, word: u64) -> u64 {
        word >> self.shift & self.max()
    }

    const fn put(self, value: u64) -> u64 {
        (value & self.max()) << self.shift
    }
}

const CHECK: Field = Field { shift: 0, bits: 26 };
const SCORE: Field = CHECK.next(16);
const BOUND: Field = SCORE.next(2);
const DEPTH: Field = BOUND.next(7);
const BEST: Field = DEPTH.next(7);
/// It wraps round, so it decides only what is replaced.
const AGE: Field = BEST.next(6);

/// An [`Entry`] and some bits of its key, in one word.
#[derive(Clone, Copy)]
pub struct PackedEntry(u64);

impl PackedEntry {
    pub const NONE: Self = Self(0);

    #[inline(always)]
    pub fn new(key: u64, entry: Entry) -> Self {
        Self(
            CHECK.put(key)
                | SCORE.put(entry.score.centi() as u64)
                | BOUND.put(entry.bound as u64)
                | DEPTH.put((entry.depth as u64).min(DEPTH.max()))
                | BEST.put(entry.best_index.map_or(0, |index| u64::from(index) + 1)),
        )
    }

    /// The entry, if it was made with `key`.
    #[inline(always)]
    pub fn unpack(self, key: u64) -> Option<Entry> {
        let word = Some(self.0).filter(|&word| CHECK.get(word) == CHECK.get(key))?;
        Some(Entry {
            score: Score::from_centi((SCORE.get(word) as i16).into()),
            bound: match BOUND.get(word) {
                0 => return None,
                1 => Bound::Lower,
                2 => Bound::Upper,
                _ => Bound::Exact,
            },
            depth: DEPTH.get(word) as Depth,
            best_index: (BEST.get(word) as u8).checked_sub(1),
        })
    }
}

/// A database value is an entry under a key of its own, and is kept as long as a search of this depth.
const VALUE_KEY: u64 = 0x6a09_e667_f3bc_c908;
const VALUE_DEPTH: Depth = 4;

/// The size of a table where not even a megabyte is to be had.
const LEAST_KILOBYTES: usize = 64;

/// The keys of a table's first entries. If that was all, as after a short search, only their buckets need clearing.
struct FirstKeys {
    keys: Box<[AtomicU64]>,
    count: AtomicUsize,
}

impl FirstKeys {
    fn new() -> Self {
        Self { keys: (0..2048).map(|_| AtomicU64::new(0)).collect(), count: AtomicUsize::new(0) }
    }

    #[inline(always)]
    fn add(&self, key: u64) {
        // Once it has overflowed, threads only read the count.
        if self.count.load(Relaxed) <= self.keys.len() {
            self.keys.get(self.count.fetch_add(1, Relaxed)).inspect(|place| place.store(key, Relaxed));
        }
    }

    /// `None` if there were more.
    fn take(&self) -> Option<&[AtomicU64]> {
        self.keys.get(..self.count.swap(0, Relaxed))
    }
}

pub struct Table {
    buckets: Slab<Bucket>,
    first_keys: FirstKeys,
    searches: u64,
    is_claimed: bool,
    has_huge_pages: bool,
}

impl Table {
    pub fn new(megabytes: usize) -> Result<Self> {
        Self::of_kilobytes(megabytes.max(1) << 10)
            .with_context(|| format!("cannot reserve {megabytes} MB for the table"))
    }

    /// The largest table that fits, by halving `megabytes`.
    pub fn at_most(megabytes: usize) -> Self {
        let sizes = (0..=megabytes.max(1).ilog2()).map(|halvings| megabytes.max(1) >> halvings << 10);
        let table = sizes.chain([LEAST_KILOBYTES]).find_map(|size| Self::of_kilobytes(size).ok());
        table.expect("the process has no memory at all")
    }

    fn of_kilobytes(kilobytes: usize) -> io::Result<Self> {
        let buckets = Slab::with_small_pages(kilobytes.saturating_mul(1024 / size_of::<Bucket>()))?;
        Ok(Self { buckets, first_keys: FirstKeys::new(), searches: 0, is_claimed: false, has_huge_pages: false })
    }

    pub fn kilobytes(&self) -> usize {
        size_of_val(&self.buckets[..]) >> 10
    }

    pub fn clear(&mut self) {
        self.searches = 0;
        let Some(keys) = self.first_keys.take() else { return self.buckets.clear() };
        let slots = keys.iter().flat_map(|key| &self.bucket(key.load(Relaxed)).entries);
        slots.for_each(|slot| slot.store(0, Relaxed));
    }

    /// Has the system hand out all of the table's memory now, and not during a search. The first call clears it.
    pub fn claim(&mut self) {
        if !std::mem::replace(&mut self.is_claimed, true) {
            self.begin_search(false);
            self.clear();
            self.buckets.clear();
        }
    }

    /// The first touch of a huge page is too slow for a search that is hurried.
    pub fn begin_search(&mut self, is_hurried: bool) {
        if !is_hurried && !std::mem::replace(&mut self.has_huge_pages, true) {
            self.buckets.ask_for_huge_pages();
        }
        self.searches += 1;
    }

    /// Starts to fetch the memory that `probe` will need.
    #[inline(always)]
    pub fn prefetch(&self, key: u64) {
        crate::system::cpu::prefetch(self.bucket(key));
    }

    #[inline(always)]
    pub fn probe(&self, key: u64) -> Option<Entry> {
        self.bucket(key).entries.iter().find_map(|slot| PackedEntry(slot.load(Relaxed)).unpack(key))
    }

    #[inline(always)]
    pub fn store(&self, key: u64, entry: Entry) {
        let bucket = &self.bucket(key).entries;
        let (mut victim, mut least_worth) = (&bucket[0], Depth::MAX);
        for slot in bucket {
            let word = slot.load(Relaxed);
            let worth = DEPTH.get(word) as Depth - 4 * self.age_of(word) as Depth;
            if CHECK.get(word) == CHECK.get(key) {
                if !entry.supersedes(worth) {
                    return;
                }
                victim = slot;
                break;
            }
            let worth = if word == 0 { Depth::MIN } else { worth };
            if worth < least_worth {
                (victim, least_worth) = (slot, worth);
            }
        }
        self.first_keys.add(key);
        victim.store(PackedEntry::new(key, entry).0 | AGE.put(self.searches), Relaxed);
    }

    pub fn cached_value(&self, key: u64) -> Option<Value> {
        Value::ALL.get(self.probe(key ^ VALUE_KEY)?.score.centi() as usize).copied()
    }

    pub fn cache_value(&self, key: u64, value: Value) {
        let score = Score::from_centi(value as i32);
        self.store(key ^ VALUE_KEY, Entry { score, bound: Bound::Exact, depth: VALUE_DEPTH, best_index: None });
    }

    /// Thousandths of the entries that the current search wrote, from a sample.
    pub fn fullness(&self) -> u32 {
        let sample = self.buckets.iter().flat_map(|bucket| &bucket.entries).take(1000).map(|slot| slot.load(Relaxed));
        sample.filter(|&word| word != 0 && self.age_of(word) == 0).count() as u32
    }

    #[inline(always)]
    fn age_of(&self, word: u64) -> u64 {
        self.searches.wrapping_sub(AGE.get(word)) & AGE.max()
    }

    #[inline(always)]
    fn bucket(&self, key: u64) -> &Bucket {
        &self.buckets[high_product(key, self.buckets.len() as u64) as usize]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_comes_back_whole_under_its_own_key() {
        let table = Table::new(1).unwrap();
        let entry = Entry { score: Score::loss_in(9), bound: Bound::Upper, depth: 90, best_index: Some(47) };
        table.store(0x1234_5678_9abc_def0, entry);
        assert_eq!(table.probe(0x1234_5678_9abc_def0), Some(entry));
        assert_eq!(table.probe(0x1234_5678_9abc_def1), None);
    }

    #[test]
    fn clearing_leaves_nothing_of_few_entries_or_of_many() {
        let mut table = Table::new(1).unwrap();
        let entry = Entry { score: Score::loss_in(9), bound: Bound::Upper, depth: 9, best_index: None };
        for count in [1, 2047, 2048, 2049, 10_000, 5] {
            (1..=count).for_each(|index: u64| table.store(index.wrapping_mul(VALUE_KEY), entry));
            table.clear();
            assert!(table.buckets.iter().flat_map(|bucket| &bucket.entries).all(|slot| slot.load(Relaxed) == 0));
        }
    }
}
