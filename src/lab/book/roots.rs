//! The positions that a book grows from.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::book::openings::THREE_MOVE;
use crate::notation::pdn::{Branch, Record};
use crate::rules::{Game, Position, Rules};
use crate::support::input::Input;
use crate::support::shard::Shard;

/// The first `plies` of each game and variation of `source`, with the positions on the way. A shard gets only some of the games.
pub fn load(source: &Path, plies: usize, shard: Shard) -> Result<Vec<Position>> {
    let start_of = |positions: &[Position]| Vec::from_iter(positions.iter().copied().take(plies.saturating_add(1)));
    let mut lines: Vec<Vec<Position>> = match source.to_str() {
        Some("start") => vec![vec![Position::START]],
        Some("3-move") => THREE_MOVE.iter().map(|opening| start_of(opening.game.positions())).collect(),
        _ => {
            let take = |game: &Game, record: &Record| {
                ensure!(game.rules() == Rules::STANDARD, "it has house rules, which a book cannot have");
                let mut lines = vec![game.positions().to_vec()];
                add_variations(&record.tree(), Vec::new(), &mut lines);
                Ok(Vec::from_iter(lines.iter().map(|line| start_of(line))))
            };
            let lines = Input::at(source)?.openings(Rules::STANDARD, take);
            lines.with_context(|| format!("cannot use the openings of {}", source.display()))?.concat()
        }
    };
    ensure!(lines.iter().flatten().any(Position::has_move), "{} has no position with a move", source.display());
    if shard.count() > 1 {
        lines = share(lines.iter().filter_map(|line| line.last().copied()).collect(), shard);
    }
    Ok(distinct(lines.concat()))
}

/// Adds each variation of `branch` with the way to it. `way` leads to `branch` itself.
fn add_variations(branch: &Branch, mut way: Vec<Position>, lines: &mut Vec<Vec<Position>>) {
    for step in &branch.steps {
        way.push(step.game.position());
        for variation in step.variations.iter().filter(|variation| !variation.steps.is_empty()) {
            let mut way = way.clone();
            way.pop_if(|last| *last == variation.steps[0].game.position());
            let (steps, last) = (&variation.steps, &variation.steps[variation.steps.len() - 1]);
            let positions = steps.iter().map(|step| step.game.position()).chain([last.game.position().after(last.mv)]);
            lines.push(way.iter().copied().chain(positions).collect());
            add_variations(variation, way, lines);
        }
    }
}

/// Shards divide the ends of the lines or, if those are too few, the positions some plies later. The way there is left
/// to the run that merges them.
fn share(mut ends: Vec<Position>, shard: Shard) -> Vec<Vec<Position>> {
    const MAX_SPLITS: usize = 6;
    ends = distinct(ends);
    for _ in 0..MAX_SPLITS {
        if (ends.len() as u64) < shard.count() {
            let successors =
                |end: &Position| Vec::from_iter(end.moves(Rules::STANDARD).iter().map(|&mv| end.after(mv)));
            ends = distinct(ends.iter().flat_map(successors).collect());
        }
    }
    ends.into_iter().zip(0..).filter(|&(_, index)| shard.owns(index)).map(|(end, _)| vec![end]).collect()
}

fn distinct(mut positions: Vec<Position>) -> Vec<Position> {
    let mut seen = HashSet::new();
    positions.retain(|position| position.has_move() && seen.insert(position.with_black_to_move()));
    positions
}
