//! The JSON fields that describe a game of a file, in every subcommand.

use serde_json::{Map, Value as Json, json};

use crate::notation::pdn::{Record, Replay};

pub fn game(record: &Record, replay: &Replay) -> Json {
    let mut tags = Map::new();
    for tag in &record.tags {
        tags.entry(&tag.name).or_insert_with(|| tag.value.as_str().into());
    }
    let warnings = replay.warnings.iter().map(|fault| json!({ "line": fault.line, "cause": fault.cause }));
    let mut game = json!({
        "game": record.number,
        "plies": replay.parts.iter().map(|part| part.played().len()).sum::<usize>(),
        "fen": replay.parts.last().map(|part| part.position().to_string()),
        "error": replay.fault.as_ref().map(|fault| &fault.cause),
        "line": replay.fault.as_ref().map_or(record.line, |fault| fault.line),
        "result": replay.result.to_string(),
    });
    game["warnings"] = warnings.collect();
    game["tags"] = tags.into();
    game
}
