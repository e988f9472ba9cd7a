//! A report as JSON.

use serde_json::{Map, Value, json};

use super::report::Report;
use super::words;
use crate::notation::pdn::Record;
use crate::proof::{Choices, Duals, Facts};
use crate::rules::{Game, Move, Position};

/// For a record that gives no position to solve.
pub fn refusal(record: &Record, error: Option<&str>) -> Value {
    json!({ "game": record.number, "error": error, "fen": null, "value": "unknown", "moves": {}, "line": [] })
}

pub fn report(report: &Report, error: Option<&str>) -> Value {
    let solution = &report.solution;
    let (start, line, stated) = (report.problem.start(), &solution.line, &report.problem.stated);
    let by_move = |describe: &dyn Fn(Facts) -> Value| -> Map<_, _> {
        report.moves().into_iter().map(|(mv, facts)| (text(&start, mv), describe(facts))).collect()
    };
    let slips = report.slips().into_iter().map(|slip| {
        let (position, mv) = (&stated.positions()[slip.ply], stated.played()[slip.ply]);
        let value = words::value(solution.facts(&position.after(mv)), position.turn());
        json!({ "ply": slip.ply + 1, "move": text(position, mv), "value": value, "better": texts(position, &slip.better) })
    });
    let is_unique = report
        .keys()
        .and_then(|(_, keys)| (keys.sound.len() > 1 || keys.undecided.is_empty()).then_some(keys.sound.len() == 1));
    json!({
        "game": report.record.number,
        "error": error,
        "fen": start.to_string(),
        "value": words::value(report.facts(), start.turn()),
        "moves": by_move(&|facts| words::value(facts, start.turn()).into()),
        "line": line.positions().iter().zip(line.played()).map(|(position, &mv)| text(position, mv)).collect::<Value>(),
        "proved": claims(report.facts()),
        "moves_proved": by_move(&claims),
        "unique": is_unique,
        "length": solution.length.map(|length| json!({ "plies": length.plies, "exact": length.is_exact })),
        "stars": stars(&solution.duals),
        "duals": duals(line, &solution.duals),
        "stated_stars": stars(&solution.stated_duals),
        "stated_duals": duals(stated, &solution.stated_duals),
        "result": report.record.result().to_string(),
        "result_right": report.is_result_right(),
        "solution_right": report.is_solution_right(),
        "wrong_moves": slips.collect::<Value>(),
        "positions": solution.positions(),
        "seconds": solution.time_to_value.as_millis() as f64 / 1000.0,
    })
}

fn stars(duals: &Duals) -> Value {
    duals.stars.iter().map(|ply| ply + 1).collect()
}

fn duals(line: &Game, duals: &Duals) -> Value {
    let place = |(ply, others): &(usize, Choices)| {
        let position = &line.positions()[*ply];
        json!({ "ply": ply + 1, "moves": texts(position, &others.sound), "undecided": texts(position, &others.undecided) })
    };
    duals.places.iter().map(place).collect()
}

fn claims(facts: Facts) -> Value {
    facts.strongest().map(|claim| claim.to_string()).collect()
}

fn text(position: &Position, mv: Move) -> String {
    position.route(mv).to_string()
}

fn texts(position: &Position, moves: &[Move]) -> Value {
    moves.iter().map(|&mv| text(position, mv)).collect()
}
