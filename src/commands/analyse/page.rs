//! A review as one web page. The games go in as JSON, and the page's script shows them only as text.

use std::io::{self, Write};
use std::iter::successors;

use serde_json::{Value as Json, json};

use super::review::{Branch, Line, Ply, Review};
use super::value::Value;
use super::words;
use crate::notation::pdn::MoveNumber;
use crate::rules::{Color, Move, Position};

pub fn write(out: &mut dyn Write, review: &Review, is_first: bool) -> io::Result<()> {
    if is_first {
        write!(out, "{}<style>\n{}</style>\n", include_str!("page/head.html"), include_str!("page/style.css"))?;
        out.write_all(include_bytes!("page/body.html"))?;
    }
    // Only `<` can end a script element or start a comment in it.
    let data = game(review).to_string().replace('<', "\\u003c");
    writeln!(out, "<script type=\"application/json\" class=\"game\">{data}</script>")
}

pub fn ending() -> String {
    format!("<script type=\"module\">\n{}</script>\n</body>\n</html>\n", include_str!("page/script.js"))
}

/// A game as a list of steps, the first being its starting position. A step may have lines, which have steps.
fn game(review: &Review) -> Json {
    let mut steps = Vec::new();
    if let Some(start) = review.start() {
        let value = review.best_play.as_ref().map(|line| line.value);
        let mut first = scored(json!({ "fen": start.to_string(), "notes": review.main.notes }), value, &start);
        if let Some(solution) = review.solution().filter(|solution| !solution.moves.is_empty()) {
            let label = format!("{}. Solution:", solution.verdict());
            first["lines"] = json!([line(solution, review.replay.first_number, &label)]);
        }
        steps.push(first);
    }
    steps.extend(review.main.plies.iter().enumerate().map(|(index, it)| ply(it, review.losing_ply == Some(index))));
    if let Some((last, best)) = steps.last_mut().zip(review.lines.first()) {
        let mut lines = last["lines"].as_array().cloned().unwrap_or_default();
        let first = lines.len();
        lines.extend(review.lines.iter().zip(1..).map(|(ranked, rank)| {
            line(ranked, review.next_number(), &format!("{rank}) {} ({})", ranked.value, words::mover_chances(ranked)))
        }));
        lines[first]["heading"] = words::lines_heading(best).into();
        last["lines"] = lines.into();
    }
    let conclusions = words::conclusions(review).into_iter();
    json!({
        "number": review.record.number,
        "opensAtEnd": !review.lines.is_empty(),
        "heading": words::heading(review),
        "conclusions": Vec::from_iter(conclusions.map(|it| json!({ "text": it.text, "step": it.ply.map(|ply| ply + 1) }))),
        "steps": steps,
    })
}

fn ply(ply: &Ply, has_lost: bool) -> Json {
    let mut step = scored(step(ply.before(), ply.mv, ply.number), ply.value, &ply.after());
    let (mut remarks, mut lines) = (words::remarks(ply), Vec::new());
    if let Some(mistake) = &ply.mistake {
        let lost = if has_lost { ", which lost the game" } else { "" };
        remarks.insert(
            0,
            format!("{}'s {}{lost}. {}", ply.side(), mistake.severity, words::certainty(mistake.is_proven())),
        );
        lines.push(line(&mistake.better, ply.number, &format!("Better ({}):", mistake.better.value)));
        let punishment = Some(&mistake.punishment).filter(|it| !it.moves.is_empty());
        lines.extend(punishment.map(|it| line(it, ply.number.next(), words::punishment_label(mistake))));
    }
    lines.extend(ply.variations.iter().map(variation));
    let mark = if ply.star.is_some() { "*" } else { ply.mark() };
    let fields = [
        ("notes", ply.notes.clone().into()),
        ("remarks", remarks.into()),
        ("lines", lines.into()),
        ("mark", mark.into()),
    ];
    for (name, value) in fields.into_iter().filter(|(_, value): &(_, Json)| *value != json!([]) && *value != "") {
        step[name] = value;
    }
    step
}

fn variation(branch: &Branch) -> Json {
    let label = ["Variation:".to_owned()].into_iter().chain(branch.notes.iter().cloned());
    let steps = Vec::from_iter(branch.plies.iter().map(|it| ply(it, false)));
    json!({ "label": Vec::from_iter(label).join(" "), "steps": steps })
}

fn step(before: Position, mv: Move, number: MoveNumber) -> Json {
    json!({ "number": number.to_string(), "move": before.route(mv).to_string(), "fen": before.after(mv).to_string() })
}

fn scored(mut step: Json, value: Option<Value>, position: &Position) -> Json {
    if let Some(value) = value {
        step["score"] = value.to_string().into();
        step["height"] = ((200.0 * value.points(Color::Black, position) - 100.0).round() as i32).into();
    }
    step
}

fn line(line: &Line, first: MoveNumber, label: &str) -> Json {
    let numbers = successors(Some(first), |number| Some(number.next()));
    let steps: Vec<Json> =
        line.start.steps(&line.moves).zip(numbers).map(|((before, mv), number)| step(before, mv, number)).collect();
    json!({ "label": label, "steps": steps })
}
