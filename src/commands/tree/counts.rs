//! A table of the nodes that minimax and alpha-beta take at each depth.

use std::io::{self, Write};

use super::label::score_text;
use super::trace::{MAX_COUNTED, count};
use crate::eval::Evaluation;
use crate::rules::Game;
use crate::search::textbook::Algorithm;

/// Alpha-beta goes on where minimax is too large to count, and the table ends where both are.
pub fn write(out: &mut impl Write, game: &Game, evaluation: Evaluation, max_depth: u32) -> io::Result<()> {
    let position = game.position();
    let (too_many, mut counts_minimax) = (format!(">{MAX_COUNTED}"), true);
    writeln!(out, "Nodes from {position}, and the value for {}\n", position.turn())?;
    writeln!(out, "Depth   Minimax  Alpha-beta   Share  Value")?;
    for depth in 1..=max_depth {
        let Some((pruned, best)) = count(Algorithm::AlphaBeta, game, evaluation, depth) else {
            return writeln!(out, "{depth:>5}{too_many:>10}{too_many:>12}");
        };
        let all = counts_minimax.then(|| count(Algorithm::Minimax, game, evaluation, depth)).flatten();
        counts_minimax = all.is_some();
        let (all, share) = match all {
            Some((all, _)) => (all.to_string(), format!("{:.1}%", 100.0 * pruned as f64 / all as f64)),
            None => (too_many.clone(), "-".to_owned()),
        };
        writeln!(out, "{depth:>5}{all:>10}{pruned:>12}{share:>8}  {}", score_text(best.score))?;
    }
    Ok(())
}
