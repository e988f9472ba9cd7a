//! A review as JSON, for scripts.

use serde_json::{Value as Json, json};

use super::review::{Branch, Line, Mistake, Ply, Review};
use super::value::Value;
use crate::rules::{Color, Position};
use crate::support::record_json;

/// The object of one game, with its moves if they were `searched`.
pub fn game(review: &Review, searched: bool) -> Json {
    let mut game = record_json::game(&review.record, &review.replay);
    game["opening"] = review.opening().map(|opening| json!({ "name": opening.name, "number": opening.number })).into();
    if searched {
        game["left_book_ply"] = review.book_departure.map(|index| index + 1).into();
        game["start"] = review.start().map(|position| position.to_string()).into();
        game["moves"] = moves(&review.main, 0);
        game["losing_ply"] = review.losing_ply.map(|index| index + 1).into();
        game["solution"] = review.solution().map(line).into();
    }
    if review.wanted_lines.is_some() {
        game["lines"] = review.lines.iter().map(line).collect();
    }
    game
}

/// So many `earlier` plies lead to the branch.
fn moves(branch: &Branch, earlier: usize) -> Json {
    branch.plies.iter().zip(earlier..).map(|(played, index)| ply(index, played)).collect()
}

fn ply(index: usize, ply: &Ply) -> Json {
    let variation = |branch: &Branch| moves(branch, index + usize::from(branch.plies[0].side() != ply.side()));
    json!({
        "ply": index + 1,
        "side": side(ply.side()),
        "move": ply.before().route(ply.mv).to_string(),
        "fen": ply.after().to_string(),
        "score": ply.value.map(score),
        "proven": ply.value.map(Value::is_proven),
        "chances": ply.value.map(|value| chances(value, &ply.after())),
        "mistake": ply.mistake.as_ref().map(|mistake| mistake.severity.to_string()),
        "better": ply.mistake.as_ref().map(|mistake| line(&mistake.better)),
        "punishment": ply.mistake.as_ref().map(|mistake| line(&mistake.punishment)),
        "allows_shot": ply.mistake.as_ref().is_some_and(|mistake| mistake.is_shot),
        "mistake_proven": ply.mistake.as_ref().map(Mistake::is_proven),
        "star": ply.star.map(|star| star.to_string()),
        "disputed_result": ply.disputed.map(|stated| stated.to_string()),
        "variations": Vec::from_iter(ply.judged_variations().map(variation)),
    })
}

fn line(line: &Line) -> Json {
    let moves: Vec<String> = line.start.steps(&line.moves).map(|(before, mv)| before.route(mv).to_string()).collect();
    json!({
        "score": score(line.value),
        "moves": moves,
        "proven": line.value.is_proven(),
        "chances": chances(line.value, &line.start),
    })
}

fn chances(value: Value, position: &Position) -> Json {
    let chances = value.chances(Color::Black, position);
    json!({ "black": chances.win, "draw": chances.draw, "white": chances.loss })
}

fn score(value: Value) -> Json {
    match value {
        Value::Lead(lead) => json!({ "cp": lead }),
        Value::Draw | Value::TooLate => json!({ "cp": 0 }),
        Value::Win(winner, plies) => json!({ "winner": side(winner), "plies": plies }),
    }
}

fn side(color: Color) -> String {
    color.to_string().to_lowercase()
}
