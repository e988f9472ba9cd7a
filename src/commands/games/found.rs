//! A game that was found, as a line of text or of JSON.

use std::io::{self, Write};

use serde_json::{Value as Json, json};

use crate::notation::Printable;
use crate::notation::pdn::{Record, Replay};
use crate::rules::{Color, Move, Position};
use crate::support::record_json;

pub struct Found<'a> {
    pub record: &'a Record,
    pub replay: &'a Replay,
    /// The plies that led to `position`.
    pub ply: usize,
    pub position: Position,
    pub next: Option<Move>,
    /// That of the player who was asked for.
    pub side: Option<Color>,
}

impl Found<'_> {
    pub fn write_line(&self, out: &mut dyn Write, prefix: &str) -> io::Result<()> {
        let next = self.next_text().unwrap_or_else(|| "(end)".to_owned());
        let game = format!("{prefix}game {:<5}", self.record.number);
        let line = format!("{game} {:<7} {next:<8} {}", self.replay.result, self.record.title());
        writeln!(out, "{}", Printable(line.trim_end()))
    }

    pub fn to_json(&self, file: &str) -> Json {
        let mut game = record_json::game(self.record, self.replay);
        game["file"] = file.into();
        game["ply"] = self.ply.into();
        game["next"] = json!(self.next_text());
        game
    }

    fn next_text(&self) -> Option<String> {
        self.next.map(|mv| self.position.route(mv).to_string())
    }
}
