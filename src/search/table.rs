//! The transposition table and the evaluation cache, side by side so that one read of memory brings
//! both. An entry is one atomic word, so threads share it without locks.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use anyhow::{Context, Result};

use super::limits::Depth;
use super::memory;
use super::score::{Bound, Score};
use crate::cpu::high_product;
use crate::endgame::Value;
use crate::eval::{Doubt, Priors};
use crate::system::MmapMut;

/// One cache line.
#[repr(C, align(64))]
struct Bucket {
    entries: [AtomicU64; 4],
    evals: [EvalSlot; 2],
}

/// A race can pair one position's evaluation with another's priors. Priors order, prune and reduce moves, so
/// that costs accuracy; but they never make a mate, nor an illegal move.
#[repr(C)]
struct EvalSlot {
    evaluation: AtomicU64,
    priors: AtomicU64,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Entry {
    /// With a forced end counted from this position, not from the root.
    pub score: Score,
    pub bound: Bound,
    pub depth: Depth,
    /// A place in the list of legal moves, so that even a collision cannot yield an illegal one.
    pub best_index: Option<u8>,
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

const EVAL_CHECK: Field = Field { shift: 0, bits: 40 };
const EVALUATION: Field = EVAL_CHECK.next(16);
const DOUBT: Field = EVALUATION.next(7);
const HAS_PRIORS: Field = DOUBT.next(1);

/// A database value is an entry under a key of its own, and is kept as long as a search of this depth.
const VALUE_KEY: u64 = 0x6a09_e667_f3bc_c908;
const VALUE_DEPTH: Depth = 4;

/// The size of a table where not even a megabyte is to be had.
const LEAST_BYTES: usize = 1 << 16;

pub struct Table {
    /// Mapped rather than allocated: it starts zeroed at no cost and can have huge pages.
    memory: MmapMut,
    searches: u64,
    has_huge_pages: bool,
    is_claimed: bool,
}

impl Table {
    pub fn new(megabytes: usize) -> Result<Self> {
        let memory = memory::map(megabytes.max(1));
        Ok(Self::over(memory.with_context(|| format!("cannot reserve {megabytes} MB for the table"))?))
    }

    /// The largest table that fits, by halving `megabytes`.
    pub fn at_most(megabytes: usize) -> Self {
        let mut sizes = std::iter::successors(Some(megabytes), |&size| (size > 1).then_some(size / 2));
        let memory = sizes.find_map(|size| memory::map(size).ok());
        Self::over(memory.unwrap_or_else(|| MmapMut::map_anon(LEAST_BYTES).expect("the process has no memory at all")))
    }

    fn over(memory: MmapMut) -> Self {
        Self { memory, searches: 0, has_huge_pages: false, is_claimed: false }
    }

    pub fn kilobytes(&self) -> usize {
        self.memory.len() >> 10
    }

    pub fn clear(&mut self) {
        if self.searches > 0 {
            self.memory.fill(0);
            self.searches = 0;
        }
    }

    /// Has the system hand out all of the table's memory now, and not during a search. The first call clears it.
    pub fn claim(&mut self) {
        if !std::mem::replace(&mut self.is_claimed, true) {
            self.ask_for_huge_pages();
            self.memory.fill(0);
            self.searches = 0;
        }
    }

    /// Huge pages make searches faster, but the first touch of each is too slow for one that is hurried.
    pub fn begin_search(&mut self, is_hurried: bool) {
        if !is_hurried {
            self.ask_for_huge_pages();
        }
        self.searches += 1;
    }

    fn ask_for_huge_pages(&mut self) {
        if !std::mem::replace(&mut self.has_huge_pages, true) {
            // Only a hint: the table works without them.
            #[cfg(target_os = "linux")]
            self.memory.advise(memmap2::Advice::HugePage).ok();
        }
    }

    /// Starts to fetch the memory that `probe` will need.
    #[inline(always)]
    pub fn prefetch(&self, key: u64) {
        crate::cpu::prefetch(self.bucket(key));
    }

    #[inline(always)]
    pub fn probe(&self, key: u64) -> Option<Entry> {
        let mut words = self.bucket(key).entries.iter().map(|slot| slot.load(Relaxed));
        let word = words.find(|&word| CHECK.get(word) == CHECK.get(key))?;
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

    #[inline(always)]
    pub fn store(&self, key: u64, entry: Entry) {
        let bucket = &self.bucket(key).entries;
        let (mut victim, mut least_worth) = (&bucket[0], i64::MAX);
        for slot in bucket {
            let word = slot.load(Relaxed);
            let worth = DEPTH.get(word) as i64 - 4 * self.age_of(word) as i64;
            if CHECK.get(word) == CHECK.get(key) {
                if entry.bound != Bound::Exact && worth > i64::from(entry.depth) + 3 {
                    return;
                }
                victim = slot;
                break;
            }
            let worth = if word == 0 { i64::MIN } else { worth };
            if worth < least_worth {
                (victim, least_worth) = (slot, worth);
            }
        }
        let word = CHECK.put(key)
            | SCORE.put(entry.score.centi() as u64)
            | BOUND.put(entry.bound as u64)
            | DEPTH.put((entry.depth as u64).min(DEPTH.max()))
            | BEST.put(entry.best_index.map_or(0, |index| u64::from(index) + 1))
            | AGE.put(self.searches);
        victim.store(word, Relaxed);
    }

    pub fn cached_value(&self, key: u64) -> Option<Value> {
        Value::ALL.get(self.probe(key ^ VALUE_KEY)?.score.centi() as usize).copied()
    }

    pub fn cache_value(&self, key: u64, value: Value) {
        let score = Score::from_centi(value as i32);
        self.store(key ^ VALUE_KEY, Entry { score, bound: Bound::Exact, depth: VALUE_DEPTH, best_index: None });
    }

    #[inline(always)]
    pub fn cached_eval(&self, key: u64) -> Option<(i32, Doubt, Option<Priors>)> {
        let slot = self.eval_slot(key);
        let word = slot.evaluation.load(Relaxed);
        (EVAL_CHECK.get(word) == EVAL_CHECK.get(key)).then(|| {
            let priors = (HAS_PRIORS.get(word) == 1).then_some(Priors(slot.priors.load(Relaxed)));
            ((EVALUATION.get(word) as i16).into(), Doubt(DOUBT.get(word) as u8), priors)
        })
    }

    #[inline(always)]
    pub fn cache_eval(&self, key: u64, evaluation: i32, doubt: Doubt) {
        let word = EVAL_CHECK.put(key) | EVALUATION.put(evaluation as u64) | DOUBT.put(doubt.0.into());
        self.eval_slot(key).evaluation.store(word, Relaxed);
    }

    /// Adds priors to the evaluation of the same position, if that is still there.
    #[inline(always)]
    pub fn cache_priors(&self, key: u64, priors: Priors) {
        let slot = self.eval_slot(key);
        let word = slot.evaluation.load(Relaxed);
        if EVAL_CHECK.get(word) == EVAL_CHECK.get(key) {
            slot.priors.store(priors.0, Relaxed);
            slot.evaluation.store(word | HAS_PRIORS.put(1), Relaxed);
        }
    }

    #[inline(always)]
    fn eval_slot(&self, key: u64) -> &EvalSlot {
        &self.bucket(key).evals[key as usize % 2]
    }

    /// Thousandths of the entries that the current search wrote, from a sample.
    pub fn fullness(&self) -> u32 {
        let sample = self.buckets().iter().flat_map(|bucket| &bucket.entries).take(1000).map(|slot| slot.load(Relaxed));
        sample.filter(|&word| word != 0 && self.age_of(word) == 0).count() as u32
    }

    #[inline(always)]
    fn age_of(&self, word: u64) -> u64 {
        self.searches.wrapping_sub(AGE.get(word)) & AGE.max()
    }

    #[inline(always)]
    fn bucket(&self, key: u64) -> &Bucket {
        let buckets = self.buckets();
        &buckets[high_product(key, buckets.len() as u64) as usize]
    }

    #[inline(always)]
    fn buckets(&self) -> &[Bucket] {
        // SAFETY: the mapping is page-aligned and writable, any bits are a valid `Bucket`, and
        // while `self` is shared the memory is reached only through these atomics.
        unsafe { std::slice::from_raw_parts(self.memory.as_ptr().cast(), self.memory.len() / size_of::<Bucket>()) }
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
}
