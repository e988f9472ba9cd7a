//! Retrograde analysis of wins, draws and losses, 64 positions at a time.
//!
//! A step changes only the mover's army. So one army's results against a whole block of enemies are
//! the OR of one cell for each of its steps. Sweeps repeat that until nothing changes.

use rayon::prelude::*;

use super::roster::{Block, Roster};
use super::table::{Cell, LANES, Table, Tile, transposed};
use crate::cpu::{Instructions, with_best_cpu};
use crate::endgame::Value;
use crate::endgame::army::{Army, Placement};
use crate::endgame::material::{ByMaterial, Material};
use crate::rules::MoveList;

/// The memory that solving takes for each tile, besides the table.
pub const DRAFT_BYTES: usize = size_of::<Draft>();

/// The tables of `Material::both_turns`, in that order. `sequels` has all of `Material::sequels`.
pub fn solve(mover: &Roster, waiter: &Roster, sequels: &ByMaterial<Table>) -> Vec<Table> {
    let mut turns = vec![Turn::start(mover, waiter, sequels)];
    if mover.force != waiter.force {
        turns.push(Turn::start(waiter, mover, sequels));
    }
    for sweep in 0.. {
        let (turn, reply) = (sweep % turns.len(), (sweep + 1) % turns.len());
        let is_first = sweep < turns.len();
        let mut drafts = std::mem::take(&mut turns[turn].drafts);
        let changes = turns[turn].sweep(&mut drafts, &turns[reply], is_first);
        turns[turn].publish(&drafts, &changes);
        turns[turn].drafts = drafts;
        let is_settled = changes.iter().all(|&change| change == 0);
        turns[turn].changes = changes;
        if is_settled && sweep + 1 >= turns.len() {
            break;
        }
    }
    turns.into_iter().map(|turn| turn.table).collect()
}

/// The work on one material, with one side to move.
struct Turn<'a> {
    mover: &'a Roster,
    waiter: &'a Roster,
    /// By the waiter's block, then by the mover's.
    drafts: Vec<Draft>,
    /// For each draft, the lanes that the last sweep changed.
    changes: Vec<u64>,
    /// The drafts, transposed for the other side to read.
    table: Table,
}

impl<'a> Turn<'a> {
    fn start(mover: &'a Roster, waiter: &'a Roster, sequels: &ByMaterial<Table>) -> Self {
        let material = Material { mover: mover.force, waiter: waiter.force };
        let crowned =
            mover.force.crowned().and_then(|force| sequels.get(Material { mover: force, ..material }.passed()));
        let start = |index: usize| {
            let (own, enemies) = (index % mover.blocks.len(), index / mover.blocks.len());
            let crowned = crowned.map_or(&[][..], |table| table.strip(enemies));
            with_best_cpu!(|cpu| cpu.run(
                #[inline(always)]
                || Draft::start(&mover.blocks[own], &waiter.blocks[enemies], crowned, sequels)
            ))
        };
        let drafts = Vec::from_par_iter((0..material.tile_count()).into_par_iter().map(start));
        let changes = vec![u64::MAX; drafts.len()];
        let mut turn = Self { mover, waiter, drafts: Vec::new(), changes: Vec::new(), table: Table::blank(material) };
        turn.publish(&drafts, &changes);
        Self { drafts, changes, ..turn }
    }

    /// Improves every draft that has a step into something new, and returns the lanes that changed.
    fn sweep(&self, drafts: &mut [Draft], reply: &Self, is_first: bool) -> Vec<u64> {
        let (own_blocks, enemy_blocks) = (self.mover.blocks.len(), self.waiter.blocks.len());
        let improve = |(index, draft): (usize, &mut Draft)| {
            let (own, enemies) = (&self.mover.blocks[index % own_blocks], index / own_blocks);
            let has_news = |&(block, lanes): &(usize, u64)| reply.changes[block * enemy_blocks + enemies] & lanes != 0;
            if is_first || own.reach.iter().any(has_news) { draft.improve(own, reply.table.strip(enemies)) } else { 0 }
        };
        drafts.par_iter_mut().enumerate().map(improve).collect()
    }

    /// Copies the changed drafts into the table.
    fn publish(&mut self, drafts: &[Draft], changes: &[u64]) {
        let (own_blocks, enemy_blocks) = (self.mover.blocks.len(), self.waiter.blocks.len());
        self.table.tiles.par_iter_mut().enumerate().for_each(|(index, tile)| {
            let source = index % enemy_blocks * own_blocks + index / enemy_blocks;
            if changes[source] != 0 {
                with_best_cpu!(|cpu| cpu.run(
                    #[inline(always)]
                    || *tile = transposed(drafts[source].values)
                ));
            }
        });
    }
}

/// A tile in the making. A row is an army of the mover, and a lane an army of the waiter.
struct Draft {
    values: Tile,
    /// The positions that steps have yet to decide.
    open: [u64; LANES],
    /// The positions in which a crowning secures at least a draw.
    safe: [u64; LANES],
}

impl Draft {
    /// Takes in the moves that change the material. `crowned` is the enemies' strip after a crowning.
    #[inline(always)]
    fn start(own: &Block, enemies: &Block, crowned: &[Cell], sequels: &ByMaterial<Table>) -> Self {
        let mut draft = Self { values: [Cell::default(); LANES], open: [0; LANES], safe: [0; LANES] };
        for (row, &army) in own.armies.iter().enumerate() {
            let possible = enemies.fitting(army);
            let captures = possible & enemies.attacked_by(army);
            let crownings = any_of(crowned, own.crownings.of(row));
            draft.open[row] = possible & !captures & !crownings.lost;
            draft.safe[row] = crownings.not_won;
            draft.values[row] = capture_values(army, enemies, captures, sequels);
            draft.values[row].not_won |= draft.open[row];
        }
        draft
    }

    /// Decides what the positions after each step now allow, and returns the lanes that changed.
    fn improve(&mut self, own: &Block, replies: &[Cell]) -> u64 {
        let mut changes = 0;
        for row in 0..LANES {
            let open = self.open[row];
            if open != 0 {
                let steps = any_of(replies, own.steps.of(row));
                let (won, lost) = (open & steps.lost, open & !steps.not_won & !self.safe[row]);
                if won | lost != 0 {
                    self.open[row] ^= won | lost;
                    self.values[row].not_won ^= won;
                    self.values[row].lost |= lost;
                    changes |= won | lost;
                }
            }
        }
        changes
    }
}

#[inline(always)]
fn any_of(strip: &[Cell], rows: &[u32]) -> Cell {
    rows.iter().fold(Cell::default(), |cell, &row| cell | strip[row as usize])
}

/// The values in `lanes`, in each of which `mover` must capture.
#[inline(always)]
fn capture_values(mover: Army, enemies: &Block, mut lanes: u64, sequels: &ByMaterial<Table>) -> Cell {
    let mut cell = Cell::default();
    while lanes != 0 {
        let lane = lanes.trailing_zeros();
        lanes &= lanes - 1;
        let value = capture_value(Placement { mover, waiter: enemies.armies[lane as usize] }, sequels);
        cell.lost |= u64::from(value == Value::Loss) << lane;
        cell.not_won |= u64::from(value != Value::Win) << lane;
    }
    cell
}

#[inline(always)]
fn capture_value(placement: Placement, sequels: &ByMaterial<Table>) -> Value {
    let position = placement.position().expect("the armies fit");
    let mut captures = MoveList::new();
    position.push_captures(&mut captures);
    let mut best = Value::Loss;
    for &mv in &captures {
        let child = Placement::of(&position.after(mv));
        if child.mover.squares().is_empty() {
            return Value::Win;
        }
        best = best.max(!sequels.get(child.material()).expect("every sequel is loaded").value(child));
    }
    best
}
