//! What a build still has to do, and what that takes.

use std::collections::BTreeMap;

use super::work_table::Rows;
use crate::endgame::material::{Force, MAN_SQUARES, Material, binomial};
use crate::lab::endgame::solver::retrograde::TILE_BYTES;
use crate::lab::endgame::tables::layout::{Grain, Layout};
use crate::lab::endgame::tables::tile::{LANES, Tile};

/// What an army graph takes for each piece of each army, roughly.
const GRAPH_BYTES_A_PIECE: f64 = 12.0;

/// The copies of a segment that solving and compressing it take, roughly.
const SEGMENT_COPIES: f64 = 8.0;

/// Files take less than this share of their tables, apart from their headers.
const COMPRESSED_SHARE: f64 = 0.08;
const SMALLEST_FILE_BYTES: f64 = 4096.0;

/// Solving one material with either side to move.
pub struct Step {
    pub material: Material,
    /// The databases that it writes.
    pub missing: Vec<Material>,
    /// The tables that it reads, with the rows that their files have.
    pub sequels: Vec<(Material, Rows)>,
    /// The tables that it makes and a later step reads.
    pub kept: Vec<(Material, Rows)>,
    /// The tables that it is the last to read.
    pub spent: Vec<Material>,
}

/// The steps that make every database of up to `pieces`, given what earlier builds have left.
pub fn steps(
    pieces: u32,
    mut has_database: impl FnMut(Material) -> bool,
    mut has_table: impl FnMut(Material, Rows) -> bool,
) -> Vec<Step> {
    let (mut steps, mut read_later) = (Vec::new(), BTreeMap::new());
    for material in Material::in_solving_order(pieces).into_iter().rev() {
        let turns = material.both_turns();
        let kept = Vec::from_iter(turns.iter().filter_map(|&turn| Some((turn, *read_later.get(&turn)?))));
        let missing = Vec::from_iter(turns.into_iter().filter(|&turn| !has_database(turn)));
        if !missing.is_empty() || !kept.iter().all(|&(turn, rows)| has_table(turn, rows)) {
            let mut step = Step { material, missing, sequels: Vec::new(), kept, spent: Vec::new() };
            for sequel in material.sequels() {
                step.spent.extend((!read_later.contains_key(&sequel)).then_some(sequel));
                let needed = if sequel.pieces() < material.pieces() { Rows::All } else { Rows::JustCrowned };
                let rows = read_later.entry(sequel).or_insert(needed);
                *rows = needed.max(*rows);
                step.sequels.push((sequel, *rows));
            }
            steps.push(step);
        }
    }
    steps.reverse();
    steps
}

impl Step {
    /// The tiles that it solves, which are in proportion to its time, roughly.
    pub fn work(&self) -> u64 {
        let [mover, waiter] = layouts(self.material).map(|layout| layout.block_count() as u64);
        mover * waiter * self.material.both_turns().len() as u64
    }

    /// The most memory that it takes.
    pub fn memory_bytes(&self) -> u64 {
        let [outer, inner] = layouts(self.material);
        let (table, turns) = (table_bytes(self.material), self.material.both_turns().len() as f64);
        let band = table / outer.division_count() as f64;
        // No step takes the leading man more than five squares on.
        let men = outer.force.men;
        let within_reach = 1.0 - binomial(MAN_SQUARES - 5, men) as f64 / binomial(MAN_SQUARES, men) as f64;
        let tables = (within_reach * table + 3.0 * band).min(turns * table);
        let wave = 2.0 * (outer.group_blocks * inner.group_blocks * TILE_BYTES) as f64;
        let segment = SEGMENT_COPIES * band / inner.division_count() as f64 + wave;
        let graphs = self.material.forces().map(|force| (force.army_count() as u32 * force.pieces()) as f64);
        let sequels =
            self.sequels.iter().map(|&(sequel, rows)| table_bytes(sequel) * loaded_share(sequel.waiter, rows));
        let files = turns * table * COMPRESSED_SHARE;
        (tables + segment + (graphs[0] + graphs[1]) * GRAPH_BYTES_A_PIECE + sequels.sum::<f64>() + files) as u64
    }
}

/// The most that the folder grows during the steps.
pub fn disk_bytes(steps: &[Step]) -> u64 {
    let (mut tables, mut files, mut peak) = (BTreeMap::new(), 0.0, 0.0_f64);
    for step in steps {
        tables.extend(step.kept.iter().map(|&(turn, rows)| (turn, table_bytes(turn) * kept_share(turn.waiter, rows))));
        files +=
            step.missing.iter().map(|&turn| SMALLEST_FILE_BYTES + table_bytes(turn) * COMPRESSED_SHARE).sum::<f64>();
        peak = peak.max(files + tables.values().sum::<f64>());
        tables.retain(|table, _| !step.spent.contains(table));
    }
    peak as u64
}

pub fn layouts(material: Material) -> [Layout; 2] {
    material.forces().map(|force| Layout::new(force, Grain::USUAL))
}

fn table_bytes(material: Material) -> f64 {
    let [mover, waiter] = layouts(material).map(|layout| layout.block_count() as f64);
    mover * waiter * size_of::<Tile>() as f64
}

/// The share of the armies of `waiter` that are among `rows`.
fn kept_share(Force { kings, men }: Force, rows: Rows) -> f64 {
    match rows {
        Rows::All => 1.0,
        Rows::JustCrowned => 1.0 - binomial(MAN_SQUARES - men, kings) as f64 / binomial(32 - men, kings) as f64,
    }
}

/// The same for its blocks. For each placement of the men the rows are together, but fill no whole blocks.
fn loaded_share(waiter: Force, rows: Rows) -> f64 {
    (kept_share(waiter, rows) + LANES as f64 / binomial(32 - waiter.men, waiter.kings) as f64).min(1.0)
}
