//! Retrograde analysis of two divisions, one group of armies against another at a time.

use std::ops::Range;

use anyhow::Result;
use rayon::prelude::*;

use super::drafts::draft;
use super::sweep::{News, Values, Work};
use super::{Segment, Turn};
use crate::lab::endgame::tables::army_graph::Division;
use crate::lab::endgame::tables::steps::Steps;
use crate::lab::endgame::tables::table::Table;
use crate::lab::endgame::work::Shelf;

pub fn solve(turns: &[Turn], shelf: &mut Shelf, mut visit: impl FnMut(&Segment) -> Result<()>) -> Result<()> {
    // A single turn is its own reply, and is solved as both.
    let (turn, reply) = (turns[0], turns[turns.len() - 1]);
    let mut columns =
        |turn: Turn| turn.waiter.spans().map(|span| draft(turn, &span, shelf)).collect::<Result<Vec<_>>>();
    let (mut firsts, mut seconds) = (columns(turn)?, columns(reply)?);
    solve_divisions(turn, Work::new(turn, &mut firsts), Work::new(reply, &mut seconds));
    // Compressing needs their memory.
    firsts.iter_mut().chain(&mut seconds).flatten().for_each(|column| column.drafts = Vec::new());
    for (turn, spans) in turns.iter().zip([firsts, seconds]) {
        for (waiter, columns) in turn.waiter.spans().zip(spans) {
            let columns = columns.into_iter().map(|column| column.tiles).collect();
            let table = &Table { lane_blocks: turn.mover.blocks.clone(), row_blocks: waiter.blocks.clone(), columns };
            turn.mover.spans().try_for_each(|mover| visit(&Segment { table, mover: &mover, waiter: &waiter }))?;
        }
    }
    Ok(())
}

fn solve_divisions<'a>(turn: Turn, mut work: Work<'a>, mut reply: Work<'a>) {
    for wave in waves(&[turn.mover, turn.waiter].map(groups)) {
        let take = |groups: [&Group; 2]| {
            let [first, second] = groups.map(|group| group.blocks.clone());
            [work.take(first.clone(), second.clone()), reply.take(second, first)]
        };
        let mut pairs = Vec::from_iter(wave.iter().copied().map(take));
        let solved = [&reply.values, &work.values];
        pairs.par_iter_mut().zip(wave).for_each(|(pair, groups)| solve_groups(pair, groups, solved));
        for [first, second] in pairs {
            work.values.put(first.values);
            reply.values.put(second.values);
        }
    }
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
fn waves([firsts, seconds]: &[Vec<Group>; 2]) -> Vec<Vec<[&Group; 2]>> {
    let mut waves = Vec::new();
    for first in firsts {
        for second in seconds {
            let wave = first.depth + second.depth;
            waves.resize_with(waves.len().max(wave + 1), Vec::new);
            waves[wave].push([first, second]);
        }
    }
    waves
}

/// Sweeps each side in turn until nothing changes. For each, `solved` has what its men's steps within the division lead to.
fn solve_groups([first, second]: &mut [Work; 2], groups: [&Group; 2], solved: [&Values; 2]) {
    let mut sweep = |side: usize, news: News| match side {
        0 => first.sweep(&groups[0].steps, &second.values, news),
        _ => second.sweep(&groups[1].steps, &first.values, news),
    };
    sweep(0, News::All(solved[0]));
    let (mut changes, mut side) = (sweep(1, News::All(solved[1])), 0);
    while changes.iter().any(|&rows| rows != 0) {
        (changes, side) = (sweep(side, News::Rows(&changes)), 1 - side);
    }
}
