//! Solving a material segment by segment, the most advanced men first, holding only what is still to be read.

pub mod captures;
pub mod retrograde;

use std::ops::Range;

use anyhow::Result;
use rayon::prelude::*;

use super::tables::army_graph::{ArmyGraph, Division};
use super::tables::table::Table;
use crate::endgame::material::{ByMaterial, Material};
use captures::Replies;
use retrograde::Side;

/// A division of the mover against one of the waiter, solved.
pub struct Segment<'a> {
    pub table: &'a Table,
    pub mover: &'a Division<'a>,
    pub waiter: &'a Division<'a>,
}

impl Segment<'_> {
    pub fn material(&self) -> Material {
        Material { mover: self.mover.graph.layout.force, waiter: self.waiter.graph.layout.force }
    }
}

/// Visits each segment of the two forces once, with either to move. `sequels` has all of `Material::sequels`.
pub fn solve(
    graphs: [&ArmyGraph; 2],
    sequels: &ByMaterial<Table>,
    mut visit: impl FnMut(&Segment) -> Result<()>,
) -> Result<()> {
    let is_symmetric = graphs[0].layout.force == graphs[1].layout.force;
    let blank = |mover: usize| Table::blank(0..graphs[mover].blocks.len(), 0..graphs[1 - mover].blocks.len());
    let mut tables = Tables(Vec::from_iter((0..if is_symmetric { 1 } else { 2 }).map(blank)));
    for first in graphs[0].divisions() {
        for second in graphs[1].divisions().filter(|second| !is_symmetric || second.number <= first.number) {
            let divisions = [&first, &second];
            solve_segments(divisions, &mut tables, sequels);
            let turns = if is_symmetric && first.number == second.number { 1 } else { 2 };
            for turn in 0..turns {
                visit(&Segment { table: tables.of(turn), mover: divisions[turn], waiter: divisions[1 - turn] })?;
            }
        }
        tables.of_mut(0).drop_lanes_from(first.blocks.start);
        tables.of_mut(1).drop_rows_from(first.horizon());
    }
    Ok(())
}

/// By the side to move. If the forces are the same, one table serves both.
struct Tables(Vec<Table>);

impl Tables {
    fn of(&self, turn: usize) -> &Table {
        &self.0[turn % self.0.len()]
    }

    fn of_mut(&mut self, turn: usize) -> &mut Table {
        let count = self.0.len();
        &mut self.0[turn % count]
    }
}

fn solve_segments(divisions: [&Division; 2], tables: &mut Tables, sequels: &ByMaterial<Table>) {
    let replies = |turn: usize| Replies::new(divisions[turn], divisions[1 - turn], sequels);
    let captures: [Replies; 2] = rayon::join(|| replies(0), || replies(1)).into();
    for wave in waves(divisions) {
        let sides = [0, 1].map(|turn| {
            let (graph, enemy) = (divisions[turn].graph, divisions[1 - turn].graph.layout.force);
            let crowned =
                graph.layout.force.crowned().and_then(|waiter| sequels.get(Material { mover: enemy, waiter }));
            Side { graph, captures: &captures[turn], replies: tables.of(1 - turn), crowned }
        });
        let solved = Vec::from_par_iter(wave.into_par_iter().map(|blocks| retrograde::solve(&sides, blocks)));
        for (turn, tiles) in solved.into_iter().flat_map(|turns| turns.into_iter().enumerate()) {
            tiles.into_iter().for_each(|(lanes, rows, tile)| tables.of_mut(turn).set(lanes, rows, tile));
        }
    }
}

/// The blocks of each pair of groups. The pairs of one wave lead only to earlier waves, so can be solved at once.
fn waves(divisions: [&Division; 2]) -> Vec<Vec<[Range<usize>; 2]>> {
    let layouts = divisions.map(|division| division.graph.layout);
    let [firsts, seconds] = divisions.map(|division| Vec::from_iter(division.groups.clone().zip(division.depths())));
    let mut waves = Vec::new();
    for &(first, first_depth) in &firsts {
        // With the same forces, a pair also solves its mirror image.
        for &(second, depth) in
            seconds.iter().filter(|(second, _)| layouts[0].force != layouts[1].force || *second <= first)
        {
            let wave = first_depth + depth;
            waves.resize_with(waves.len().max(wave + 1), Vec::new);
            waves[wave]
                .push([layouts[0].blocks_of_groups(first..first + 1), layouts[1].blocks_of_groups(second..second + 1)]);
        }
    }
    waves
}
