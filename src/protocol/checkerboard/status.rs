//! The GUI's status line.

use crate::engine::{Analysis, Bound, Score, Variation};
use crate::notation::{Printable, line_text};
use crate::rules::Position;

/// The state of the search and its best line; in all-scores mode, every move with its value.
pub fn line(report: &Analysis, position: &Position) -> String {
    let progress = format!(
        "depth {}/{}, {:.1} s, {} kN/s, nodes {}",
        report.depth,
        report.selective_depth,
        report.elapsed.as_secs_f64(),
        report.nodes_per_second() / 1000,
        report.nodes,
    );
    match &report.lines[..] {
        [only] if report.is_from_book => format!("book move, {}, pv {}", value(only), line_text(position, &only.moves)),
        [only] => format!("{}, {progress}, pv {}", value(only), line_text(position, &only.moves)),
        lines => {
            let scores = lines.iter().map(|line| format!("{} {}", position.route(line.moves[0]), value(line)));
            format!("{progress}: {}", scores.collect::<Vec<_>>().join(", "))
        }
    }
}

pub fn error(error: &anyhow::Error) -> String {
    format!("error: {:#}", Printable(error))
}

fn value(&Variation { score, bound, is_proven_draw, is_win_too_late, .. }: &Variation) -> String {
    let verdict = if score > Score::ZERO { "win" } else { "loss" };
    match (score.mate_in_moves(), bound) {
        (Some(moves), Bound::Exact) => format!("{verdict} in {}", moves.abs()),
        (Some(moves), _) => format!("{verdict} within {}", moves.abs()),
        (None, Bound::Exact) if is_win_too_late => "+0 (proven draw, by the 40-move rule or repetition)".to_owned(),
        (None, Bound::Exact) if is_proven_draw => format!("{:+} (proven draw)", score.centi()),
        (None, Bound::Exact) if score.is_database_result() => format!("database {verdict}"),
        (None, Bound::Exact) => format!("{:+}", score.centi()),
        (None, Bound::Lower) => format!("at least {:+}", score.centi()),
        (None, _) => format!("at most {:+}", score.centi()),
    }
}
