//! Retrograde analysis of two divisions, one group of armies against another at a time.

use std::ops::Range;

use anyhow::Result;
use rayon::prelude::*;

use super::sweep::{News, Work};
use super::{Segment, Turn};
use crate::lab::endgame::tables::army_graph::Division;
use crate::lab::endgame::tables::steps::Steps;
use crate::lab::endgame::tables::table::Table;
use crate::lab::endgame::work::Shelf;

pub fn solve(turns: &[Turn], shelf: &mut Shelf, mut visit: impl FnMut(&Segment) -> Result<()>) -> Result<()> {
    let mut wholes = turns.iter().map(|&turn| Work::new(turn, shelf)).collect::<Result<Vec<_>>>()?;
    let groups = [turns[0].mover, turns[0].waiter].map(groups);
    let last = wholes.len() - 1;
    for wave in waves(&groups, last == 0) {
        let take = |groups: [&Group; 2]| {
            let [first, second] = groups.map(|group| group.blocks.clone());
            let work = wholes[0].take(first.clone(), second.clone());
            let reply = if last == 0 && first == second { work.clone() } else { wholes[last].take(second, first) };
            [work, reply]
        };
        let pairs = Vec::from_iter(wave.iter().copied().map(take));
        let solve = |(pair, groups)| solve_groups(pair, groups, [&wholes[last].values, &wholes[0].values]);
        for [values, replies] in Vec::from_par_iter(pairs.into_par_iter().zip(wave).map(solve)) {
            wholes[0].values.put(values);
            wholes[last].values.put(replies);
        }
    }
    turns.iter().zip(wholes).try_for_each(|(turn, Work { values, .. })| {
        turn.try_each_segment(|mover, waiter| visit(&Segment { table: &values, mover, waiter }))
    })
}

struct Group {
    blocks: Range<usize>,
    steps: Steps,
    /// The longest chain of groups that men's steps can lead through within the division.
    depth: usize,
}

fn groups(division: &Division) -> Vec<Group> {
    let group = |(number, depth)| {
        let blocks = division.graph.layout.blocks_of_groups(number..number + 1);
        Group { steps: Steps::new(division.graph, blocks.clone()), blocks, depth }
    };
    division.groups.clone().zip(division.depths()).map(group).collect()
}

/// The pairs of one wave lead only to earlier waves, so can be solved at once.
fn waves([firsts, seconds]: &[Vec<Group>; 2], are_same: bool) -> Vec<Vec<[&Group; 2]>> {
    let mut waves = Vec::new();
    for first in firsts {
        // Within one division, a pair also solves its mirror image.
        for second in seconds.iter().filter(|second| !are_same || second.blocks.start <= first.blocks.start) {
            let wave = first.depth + second.depth;
            waves.resize_with(waves.len().max(wave + 1), Vec::new);
            waves[wave].push([first, second]);
        }
    }
    waves
}

/// Sweeps each side in turn until nothing changes. For each, `solved` has what its men's steps within the division lead to.
fn solve_groups(mut pair: [Work; 2], groups: [&Group; 2], solved: [&Table; 2]) -> [Table; 2] {
    let mut sweep = |side: usize, news: News| {
        let [first, second] = &mut pair;
        let (work, reply) = if side == 0 { (first, second) } else { (second, first) };
        work.sweep(&groups[side].steps, &reply.values, news)
    };
    sweep(0, News::All(solved[0]));
    let (mut changes, mut side) = (sweep(1, News::All(solved[1])), 0);
    while changes.iter().any(|&rows| rows != 0) {
        (changes, side) = (sweep(side, News::Rows(&changes)), 1 - side);
    }
    pair.map(Work::finish)
}
