//! The time, memory and disk space that a build takes. The factors are measured; those for room are rounded up.

use std::collections::HashMap;
use std::time::Duration;

use super::parts::{self, Pair};
use super::plan::{Plan, Product, Step};
use crate::endgame::material::{Force, MAN_SQUARES, Material, binomial};
use crate::endgame::symmetry::SYMMETRIES;
use crate::lab::endgame::tables::layout::{Grain, Layout};
use crate::lab::endgame::work::{Content, Rows, WorkFile};

pub const MEGABYTE: u64 = 1_000_000;

const TILE_TIME: Duration = Duration::from_micros(14);

/// A tile or a draft in memory, with its entry in a grid.
const TILE_BYTES: u64 = 1056;
/// A tile of kings alone, with its open positions. It stands for its images too.
const KINGS_TILE_BYTES: u64 = 1600;
/// For each block of kings alone, its images and their steps.
const IMAGES_BYTES: u64 = 32_000;
/// An army graph for each block, and the work tables' indexes for each thousand tiles.
const BLOCK_BYTES: u64 = 6000;
const INDEX_BYTES: u64 = 64;
const PROGRAM_BYTES: u64 = 40 * MEGABYTE;
const CONVERSIONS_BYTES: u64 = 47 * MEGABYTE;

/// What one batch of drafts may read beyond the shelf's limit.
const BATCH_BYTES: u64 = 450 * MEGABYTE;
/// A smaller shelf reads the same chunks again and again, and a larger one gains nothing.
const SHELF_BYTES: [u64; 2] = [250 * MEGABYTE, 2500 * MEGABYTE];
/// What a shelf takes of the heap, with the holes that its forgotten chunks leave.
const HEAP_PERCENT: u64 = 130;

/// A tile in a work table and in a database, from a mover that is two pieces behind to one that is two ahead.
const TILE_FILE_BYTES: [[f64; 2]; 5] = [[210.0, 4.0], [340.0, 20.0], [380.0, 36.0], [160.0, 8.0], [80.0, 3.0]];
const SMALLEST_FILE_BYTES: f64 = 4096.0;

fn layouts(material: Material) -> [Layout; 2] {
    Grain::USUAL.layouts(material)
}

fn tiles(material: Material, blocks: impl Fn(usize, Layout) -> usize) -> u64 {
    layouts(material).into_iter().enumerate().map(|(side, layout)| blocks(side, layout) as u64).product()
}

/// In tiles.
pub fn work(material: Material, pair: Pair) -> u64 {
    let turns = if material.mover == material.waiter && pair[0] == pair[1] { 1 } else { 2 };
    turns * tiles(material, |side, layout| layout.blocks_of_division(pair[side]).len())
}

pub fn total_work(steps: &[Step]) -> u64 {
    steps.iter().flat_map(|step| step.pairs.iter().map(|&(pair, _)| work(step.material, pair))).sum()
}

/// On one core.
pub fn time(work: u64) -> Duration {
    TILE_TIME.mul_f64(work as f64)
}

/// The bytes that solving a material takes.
#[derive(Clone, Copy)]
pub struct Memory {
    /// All but the work tables.
    fixed: u64,
    /// Those that it reads, if they were all in memory.
    tables: u64,
}

impl Memory {
    pub fn of(material: Material) -> Self {
        let pair = tiles(material, |_, layout| layout.blocks_of_division(0).len());
        let segment = tiles(material, |_, layout| layout.blocks_of_span(0).len());
        let blocks = layouts(material).iter().map(|layout| layout.block_count() as u64).sum::<u64>();
        let solving = match material.mover.men + material.waiter.men {
            0 => {
                let strip = |it| tiles(it, |side, layout| [layout.block_count(), layout.blocks_of_span(0).len()][side]);
                work(material, [0, 0]) / SYMMETRIES as u64 * KINGS_TILE_BYTES
                    + (strip(material).max(strip(material.passed())) + 2 * segment) * TILE_BYTES
                    + blocks * IMAGES_BYTES
                    + 2 * CONVERSIONS_BYTES.min(pair << 10)
            }
            _ => (2 * pair + (2 * pair).max(3 * segment)) * TILE_BYTES,
        };
        let graphs = blocks * BLOCK_BYTES;
        let own = material.both_turns().into_iter().filter(|&turn| layouts(turn)[1].division_count() > 1);
        let read = material
            .sequels()
            .into_iter()
            .chain(own)
            .map(|it| tiles(it, |_, layout| layout.block_count()))
            .sum::<u64>();
        Self { fixed: PROGRAM_BYTES + graphs + solving + read * INDEX_BYTES / 1000, tables: read * TILE_BYTES }
    }

    /// The shelf's limit, if so much is `allowed` in all.
    pub fn shelf(self, allowed: u64) -> u64 {
        (allowed.saturating_sub(self.fixed + BATCH_BYTES) / HEAP_PERCENT * 100).clamp(SHELF_BYTES[0], SHELF_BYTES[1])
    }

    /// More than is `allowed` only if it cannot do with that.
    pub fn total(self, allowed: u64) -> u64 {
        self.fixed + self.tables.min(self.shelf(allowed) / 100 * HEAP_PERCENT + BATCH_BYTES)
    }
}

/// The most that the folder grows during a plan. `length` tells that of a file that is there already.
pub fn disk_bytes(plan: &Plan, length: impl Fn(WorkFile) -> u64) -> u64 {
    let mut tables = HashMap::<Material, f64>::new();
    for &file in plan.needed.values().filter(|file| file.content != Content::Runs) {
        *tables.entry(file.material).or_default() += length(file) as f64;
    }
    let (mut held, mut peak) = (0.0, 0.0_f64);
    for step in &plan.steps {
        let mut passing = 0.0;
        for &file in step.pairs.iter().flat_map(|(_, files)| files) {
            let bytes = file_bytes(file);
            match file.content {
                Content::Table(rows) if !step.kept.contains(&(file.material, rows)) => {
                    passing += bytes * reach(step.material, file.material)
                }
                Content::Table(_) => {
                    *tables.entry(file.material).or_default() += bytes;
                    held += bytes;
                }
                Content::Runs => held += bytes,
            }
        }
        held += if step.conversions().is_some() { CONVERSIONS_BYTES as f64 } else { 0.0 };
        // While a database is joined, its segments are there twice.
        let copy = step.missing.iter().map(|product| match *product {
            Product::Database(turn) => tiles(turn, |_, layout| layout.block_count()) as f64 * tile_bytes(turn)[1],
            Product::Conversions(_) => 0.0,
        });
        peak = peak.max(held + passing + copy.fold(0.0, f64::max));
        held -= step.freed.iter().filter_map(|material| tables.remove(material)).sum::<f64>();
    }
    peak as u64
}

fn tile_bytes(material: Material) -> [f64; 2] {
    TILE_FILE_BYTES[(2 + material.mover.pieces()).saturating_sub(material.waiter.pieces()).min(4) as usize]
}

fn file_bytes(WorkFile { material, spans, content }: WorkFile) -> f64 {
    let ([table, database], Force { kings, men }) = (tile_bytes(material), material.waiter);
    let crowned = 1.0 - binomial(MAN_SQUARES - men, kings) as f64 / binomial(32 - men, kings) as f64;
    let bytes = match content {
        Content::Table(Rows::All) => table,
        Content::Table(Rows::JustCrowned) => table * (0.1 + crowned),
        Content::Runs => database,
    };
    SMALLEST_FILE_BYTES + bytes * tiles(material, |side, layout| layout.blocks_of_span(spans[side]).len()) as f64
}

/// The largest share of the table of `turn` that is there at once: what is within reach of the part that is being solved.
fn reach(material: Material, turn: Material) -> f64 {
    let [first, _] = layouts(material);
    // Only the second side's table is read by the first side's men, which advance from one row of parts to the next.
    let reaches = (0..first.division_count()).map(|division| first.reach(division).len());
    let longest = reaches.filter(|_| turn == material.passed()).max().unwrap_or(0);
    ((longest + parts::SIDE) as f64 / first.division_count() as f64).min(1.0)
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn a_build_that_fitted_when_it_began_fits_when_it_resumes() {
        let mut missing = HashSet::<_>::from_iter(Material::up_to(8).flat_map(Product::of));
        let length = |file| file_bytes(file) as u64;
        let whole = Plan::new(Grain::USUAL, |product| missing.contains(&product), &HashSet::new());
        let (room, mut work, mut databases) = (disk_bytes(&whole, length), HashSet::new(), 0);
        for (place, step) in whole.steps.iter().enumerate() {
            let files = step.pairs.iter().flat_map(|(_, files)| files);
            work.extend(files.clone().map(WorkFile::to_string));
            databases += files.copied().filter(|file| file.content == Content::Runs).map(length).sum::<u64>();
            missing.retain(|product| !step.missing.contains(product));
            if place + 15 >= whole.steps.len() {
                let rest = Plan::new(Grain::USUAL, |product| missing.contains(&product), &work);
                let used = databases + rest.needed.values().copied().map(length).sum::<u64>();
                assert!(used + disk_bytes(&rest, length) <= room + MEGABYTE, "after {}", step.material);
            }
        }
    }
}
