//! A review as JSON, for scripts.

use serde_json::{Value as Json, json};

use super::review::{Line, Ply, Review};
use super::value::Value;
use crate::rules::Color;
use crate::tools::record_json;

/// The object of one game, with its moves if they were `searched`.
pub fn game(review: &Review, searched: bool) -> Json {
    let mut game = record_json::game(&review.record, &review.replay);
    if searched {
        game["start"] = review.start().map(|position| position.to_string()).into();
        game["moves"] = review.plies.iter().enumerate().map(|(index, played)| ply(index, played)).collect();
        game["losing_ply"] = review.losing_ply.map(|index| index + 1).into();
        game["solution"] = review.solution().map(line).into();
    }
    game
}

fn ply(index: usize, ply: &Ply) -> Json {
    json!({
        "ply": index + 1,
        "side": side(ply.side()),
        "move": ply.before.route(ply.mv).to_string(),
        "fen": ply.before.after(ply.mv).to_string(),
        "score": ply.value.map(score),
        "mistake": ply.mistake.as_ref().map(|mistake| mistake.severity.name()),
        "better": ply.mistake.as_ref().map(|mistake| line(&mistake.better)),
    })
}

fn line(line: &Line) -> Json {
    let moves: Vec<String> = line.steps().map(|(before, mv)| before.route(mv).to_string()).collect();
    json!({ "score": score(line.value), "moves": moves })
}

fn score(value: Value) -> Json {
    match value {
        Value::Lead(lead) => json!({ "cp": lead }),
        Value::Win(winner, plies) => json!({ "winner": side(winner), "plies": plies }),
    }
}

fn side(color: Color) -> &'static str {
    match color {
        Color::Black => "black",
        Color::White => "white",
    }
}
