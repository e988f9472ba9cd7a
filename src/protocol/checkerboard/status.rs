//! The GUI's status line.

use crate::engine::{Report, Score};
use crate::notation::line_text;
use crate::rules::Position;

/// The state of the search and its best line; in all-scores mode, every move with its value.
pub fn line(report: &Report, position: &Position) -> String {
    let progress = format!(
        "depth {}/{}, {:.1} s, {} kN/s",
        report.depth,
        report.selective_depth,
        report.elapsed.as_secs_f64(),
        report.nodes_per_second() / 1000,
    );
    match &report.lines[..] {
        [only] => format!("{}, {progress}, pv {}", value(only.score), line_text(position, &only.moves)),
        lines => {
            let scores = lines.iter().map(|line| format!("{} {}", position.route(line.moves[0]), value(line.score)));
            format!("{progress}: {}", scores.collect::<Vec<_>>().join(", "))
        }
    }
}

fn value(score: Score) -> String {
    let verdict = if score > Score::ZERO { "win" } else { "loss" };
    match score.mate_in_moves() {
        Some(moves) => format!("{verdict} in {}", moves.abs()),
        None if score.is_database_result() => format!("database {verdict}"),
        None => format!("{:+}", score.centi()),
    }
}
