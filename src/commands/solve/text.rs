//! A report for people to read.

use std::io::{self, Write};

use super::report::Report;
use super::words;
use crate::notation::Printable;
use crate::notation::pdn::{Item, Movetext};
use crate::rules::Game;

/// Late in a won ending nearly every move has a dual.
const DUALS_SHOWN: usize = 6;

pub fn write(out: &mut dyn Write, report: &Report) -> io::Result<()> {
    let (problem, solution, start) = (&report.problem, &report.solution, report.problem.start());
    let numbered = |game: &Game, ply: usize| {
        format!("{} {}", problem.number(ply), game.positions()[ply].route(game.played()[ply]))
    };
    let title = report.record.tag("Event").map(|event| format!(": {}", Printable(event))).unwrap_or_default();
    writeln!(out, "Problem {}{title}\n{start}\n{}", report.record.number, words::verdict(report))?;
    for (mv, facts) in report.moves() {
        writeln!(out, "  {:<8} {}", start.route(mv), words::bounded_value(facts, start.turn()))?;
    }
    if let Some(key) = words::key(report) {
        writeln!(out, "{key}")?;
    }

    if let Some(aim) = solution.aim {
        let moves = Item::line(start, solution.line.played(), problem.first_number);
        if !moves.is_empty() {
            writeln!(out, "{}", Movetext(&moves))?;
        }
        writeln!(out, "{}", words::ending(report))?;
        if let Some(length) = words::length(report) {
            writeln!(out, "{length}")?;
        }
        let (line, duals) = report.judged();
        if line.played() != solution.line.played() {
            writeln!(
                out,
                "The stated solution:\n{}",
                Movetext(&Item::line(start, line.played(), problem.first_number))
            )?;
        }
        if !duals.stars.is_empty() {
            let stars = Vec::from_iter(duals.stars.iter().map(|&ply| numbered(line, ply)));
            writeln!(out, "  Star moves: {}", stars.join(", "))?;
        }
        for (ply, others) in duals.places.iter().take(DUALS_SHOWN) {
            writeln!(out, "  At {}: {}", numbered(line, *ply), words::dual(&line.positions()[*ply], aim, others))?;
        }
        let is_sound = line.positions().iter().all(|position| solution.facts(position).has(aim));
        match duals.places.len() {
            0 if line.played().len() > 1 && is_sound => writeln!(out, "  There are no duals.")?,
            0..=DUALS_SHOWN => {}
            places => writeln!(out, "  Later places: {}; --json and --pdn give all.", places - DUALS_SHOWN)?,
        }
    }

    if let Some(result) = words::stated_result(report) {
        writeln!(out, "{result}")?;
    }
    for slip in report.slips() {
        let place = numbered(&problem.stated, slip.ply);
        writeln!(out, "The stated solution is wrong at {place}: {}.", words::slip(report, &slip))?;
    }
    match report.is_solution_right() {
        Some(true) => writeln!(out, "Every stated move keeps the value.")?,
        None if !problem.stated.played().is_empty() => writeln!(out, "Not every stated move is settled.")?,
        _ => {}
    }
    writeln!(out)
}
