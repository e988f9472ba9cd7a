//! The root's moves by what the databases know of them: only those that keep the best value are searched.

use std::cmp::Reverse;
use std::time::Duration;

use crate::endgame::{BUILT_IN_PIECES, Value};
use crate::rules::{Game, Move, Position};
use crate::search::endings::Choice;
use crate::search::settings::Settings;
use crate::search::time::Budget;

/// The moves that are worth a search, best value first: those of the best value, and enough others for every line.
///
/// They come with their values if the databases decide the root, and otherwise all without.
pub fn filter(game: &Game, moves: &[Move], settings: &Settings, budget: &Budget) -> Vec<Choice> {
    let (root, max_pieces) = (game.position(), settings.usable_pieces(game));
    let probe = |position: Position| {
        if position.occupied().count() <= max_pieces { settings.databases.probe(&position) } else { None }
    };
    let (root_value, mut is_kept) = (probe(root), false);
    let mut valued = Vec::new();
    for &mv in moves {
        if root_value == Some(Value::Loss) {
            valued.push((mv, root_value));
            continue;
        }
        // A slow disk may cost the choice among the sound moves, but never the result.
        let is_late = root.occupied().count() > BUILT_IN_PIECES && !budget.has_time_for(Duration::ZERO);
        if is_late && is_kept && valued.len() >= settings.lines {
            break;
        }
        let value = probe(root.after(mv)).map(|value| !value);
        is_kept |= value.is_some() && value == root_value;
        valued.push((mv, value));
    }

    let rank = |&(_, value): &(Move, Option<Value>)| value.unwrap_or(Value::Draw);
    valued.sort_by_key(|entry| Reverse(rank(entry)));
    let least = rank(&valued[settings.lines.min(valued.len()) - 1]);
    valued.retain(|entry| rank(entry) >= least);
    let is_decided = valued.iter().all(|(_, value)| value.is_some());
    valued.into_iter().map(|(mv, value)| Choice::new(mv, value.filter(|_| is_decided))).collect()
}
