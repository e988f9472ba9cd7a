//! A review as one web page. The games go in as JSON, and the page's script shows them only as text.

use std::io::{self, Write};

use serde_json::{Value as Json, json};

use super::review::{Line, Review};
use super::text;
use super::value::Value;
use crate::notation::pdn::{Item, MoveNumber, Movetext};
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
    format!("<script>\n{}</script>\n</body>\n</html>\n", include_str!("page/script.js"))
}

/// A game as a list of steps, the first being its starting position.
fn game(review: &Review) -> Json {
    let mut notes = notes(review).into_iter();
    let mut steps = Vec::new();
    if let Some(start) = review.start() {
        let value = review.best_play.as_ref().map(|line| line.value);
        let mut first = scored(json!({ "fen": start.to_string() }), value, &start);
        first["notes"] = notes.next().into();
        if let Some(solution) = review.solution().filter(|solution| !solution.moves.is_empty()) {
            let label = format!("{}. Solution:", solution.verdict());
            first["lines"] = json!([line(solution, review.replay.first_number, label)]);
        }
        steps.push(first);
    }
    for (index, ply) in review.plies.iter().enumerate() {
        let mut step = scored(step(ply.before, ply.mv, ply.number), ply.value, &ply.before.after(ply.mv));
        step["notes"] = notes.next().into();
        if let Some(mistake) = &ply.mistake {
            let lost = if review.losing_ply == Some(index) { ", which lost the game" } else { "" };
            let label = format!("{}'s {}{lost}. Better ({}):", ply.side(), mistake.severity, mistake.better.value);
            step["mark"] = ply.mark().into();
            step["lines"] = json!([line(&mistake.better, ply.number, label)]);
        }
        steps.push(step);
    }
    if let Some((last, best)) = steps.last_mut().zip(review.lines.first()) {
        let mut lines = last["lines"].as_array().cloned().unwrap_or_default();
        let first = lines.len();
        lines.extend(review.lines.iter().zip(1..).map(|(ranked, rank)| {
            line(ranked, review.next_number(), format!("{rank}) {} ({})", ranked.value, text::mover_chances(ranked)))
        }));
        lines[first]["heading"] = text::lines_heading(best).into();
        last["lines"] = lines.into();
    }
    json!({ "opensAtEnd": !review.lines.is_empty(), "heading": text::heading(review), "conclusions": text::conclusions(review), "steps": steps })
}

/// The record's own comments and variations: those before the first move, then those after each move.
fn notes(review: &Review) -> Vec<Vec<String>> {
    let note = |item: &Item| match item {
        Item::Comment(text) => Some(text.clone()),
        Item::Variation(_) => Some(Movetext(std::slice::from_ref(item)).to_string()),
        _ => None,
    };
    let groups = review.record.items.split(|item| matches!(item, Item::Move(_)));
    groups.map(|group| group.iter().filter_map(note).collect()).collect()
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

fn line(line: &Line, first: MoveNumber, label: String) -> Json {
    let numbers = std::iter::successors(Some(first), |number| Some(number.next()));
    let steps: Vec<Json> =
        line.start.steps(&line.moves).zip(numbers).map(|((before, mv), number)| step(before, mv, number)).collect();
    json!({ "label": label, "steps": steps })
}
