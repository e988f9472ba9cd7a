//! What a build still has to do, and what that takes.

use std::collections::BTreeSet;

use super::solver::DRAFT_BYTES;
use super::table::Tile;
use crate::endgame::material::Material;

/// What a roster takes for each piece of each army, roughly.
const ROSTER_BYTES_A_PIECE: u64 = 32;

/// Files take less than a byte for this many indices, apart from their dictionaries.
const INDICES_A_FILE_BYTE: u64 = 40;
const SMALLEST_FILE_BYTES: u64 = 4096;

/// Solving one material with either side to move.
pub struct Step {
    pub material: Material,
    /// The tables that it reads.
    pub sequels: Vec<Material>,
    /// The tables that it makes and a later step reads.
    pub kept: Vec<Material>,
    /// The tables that it is the last to read.
    pub spent: Vec<Material>,
}

/// The steps that make every database of up to `pieces`, given what earlier builds have left.
pub fn steps(
    pieces: u32,
    mut has_database: impl FnMut(Material) -> bool,
    mut has_table: impl FnMut(Material) -> bool,
) -> Vec<Step> {
    let (mut steps, mut read_later) = (Vec::new(), BTreeSet::new());
    for material in Material::in_solving_order(pieces).into_iter().rev() {
        let turns = material.both_turns();
        let kept = Vec::from_iter(turns.iter().copied().filter(|turn| read_later.contains(turn)));
        let missing_databases = turns.iter().filter(|&&turn| !has_database(turn)).count();
        if missing_databases > 0 || !kept.iter().all(|&turn| has_table(turn)) {
            let sequels = material.sequels();
            let spent = sequels.iter().copied().filter(|&sequel| read_later.insert(sequel)).collect();
            steps.push(Step { material, sequels, kept, spent });
        }
    }
    steps.reverse();
    steps
}

impl Step {
    /// In proportion to the time that it takes, roughly.
    pub fn work(&self) -> u64 {
        table_bytes(&self.material.both_turns())
    }

    /// The most memory that it takes.
    pub fn memory_bytes(&self) -> u64 {
        let Material { mover, waiter } = self.material;
        let rosters = [mover, waiter].map(|force| force.army_count() as u64 * u64::from(force.pieces()));
        let solving = self.work() / size_of::<Tile>() as u64 * (size_of::<Tile>() + DRAFT_BYTES) as u64;
        let held = solving + table_bytes(&self.sequels) + rosters.iter().sum::<u64>() * ROSTER_BYTES_A_PIECE;
        // The allocator keeps some of what earlier steps have freed.
        held + held / 4
    }
}

/// The most that the folder grows during the steps.
pub fn disk_bytes(steps: &[Step]) -> u64 {
    let (mut written, mut freed, mut peak) = (0_u64, 0, 0);
    for step in steps {
        let file_bytes = |turn: Material| SMALLEST_FILE_BYTES + turn.index_count() / INDICES_A_FILE_BYTE;
        written += table_bytes(&step.kept) + step.material.both_turns().into_iter().map(file_bytes).sum::<u64>();
        peak = peak.max(written.saturating_sub(freed));
        freed += table_bytes(&step.spent);
    }
    peak
}

fn table_bytes(materials: &[Material]) -> u64 {
    materials.iter().map(|material| material.table_bytes()).sum()
}
