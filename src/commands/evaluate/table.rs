//! The rows that are written, as CSV or as JSON.

use std::io::{self, Write};

use anyhow::Result;
use serde_json::{Map, Value as Json, json};

use crate::engine::{Analysis, Score, Variation};
use crate::notation::{Printable, line_text};
use crate::rules::Game;

const COLUMNS: [&str; 8] = ["best", "score", "mate", "proven", "depth", "nodes", "pv", "error"];
/// Those that each further line has again, with its rank after their names.
const LINE_COLUMNS: [&str; 5] = ["best", "score", "mate", "proven", "pv"];

pub struct Evaluated {
    pub cells: Vec<String>,
    /// The analysis has no lines if the game is over.
    pub found: Result<(Game, Analysis)>,
}

pub struct Table {
    /// The input's own.
    pub columns: Vec<String>,
    pub lines: usize,
    pub is_json: bool,
    pub is_terminal: bool,
}

impl Table {
    pub fn write(&self, out: &mut impl Write, row: &Evaluated, is_first: bool) -> io::Result<()> {
        let fields = self.fields(&row.found);
        if self.is_json {
            let mut object = Map::new();
            for (name, cell) in self.columns.iter().zip(&row.cells) {
                let mut name = name.clone();
                while object.contains_key(&name) || fields.contains_key(&name) {
                    name.insert_str(0, "input_");
                }
                object.insert(name, cell.as_str().into());
            }
            object.extend(fields);
            return writeln!(out, "{}", Json::from(object));
        }
        let mut csv = csv::WriterBuilder::new().buffer_capacity(512).from_writer(Vec::new());
        if is_first {
            csv.write_record(self.columns.iter().chain(fields.keys()).map(|name| self.as_text(name)))?;
        }
        let text = |value: &Json| match value {
            Json::Null => String::new(),
            Json::String(text) => text.clone(),
            other => other.to_string(),
        };
        csv.write_record(row.cells.iter().cloned().chain(fields.values().map(text)).map(|cell| self.as_text(&cell)))?;
        out.write_all(&csv.into_inner().map_err(|error| error.into_error())?)
    }

    /// The columns that are ours, each with its value.
    fn fields(&self, found: &Result<(Game, Analysis)>) -> Map<String, Json> {
        let (mut first, mut others) = (json!({}), Vec::new());
        match found {
            Ok((game, analysis)) => {
                first = analysis.lines.first().map_or_else(|| result(game), |best| line(game, best));
                (first["depth"], first["nodes"]) = (analysis.depth.into(), analysis.nodes.into());
                others.extend(analysis.lines.iter().skip(1).map(|other| line(game, other)));
            }
            Err(error) => first["error"] = format!("{error:#}").into(),
        }
        others.resize(self.lines - 1, Json::Null);
        let others =
            others.iter().zip(2..).flat_map(|(it, rank)| LINE_COLUMNS.map(|name| (format!("{name}{rank}"), &it[name])));
        let all = COLUMNS.map(|name| (name.to_owned(), &first[name])).into_iter().chain(others);
        all.map(|(name, value)| (name, value.clone())).collect()
    }

    /// A cell that no spreadsheet takes for a formula, and no terminal obeys.
    fn as_text(&self, cell: &str) -> String {
        let is_number = cell.trim().strip_prefix(['-', '+']).is_some_and(|rest| {
            rest.contains(|it: char| it.is_ascii_digit())
                && rest.chars().all(|it| it.is_ascii_digit() || ".,".contains(it))
        });
        let is_formula =
            cell.starts_with(['\t', '\r']) || (cell.trim_start().starts_with(['=', '+', '-', '@']) && !is_number);
        let cell = if is_formula { format!("'{cell}") } else { cell.to_owned() };
        if self.is_terminal { Printable(cell).to_string() } else { cell }
    }
}

fn line(game: &Game, line: &Variation) -> Json {
    let (position, mut fields) = (game.position(), scored(line.score, line.is_proven()));
    fields["best"] = position.route(line.moves[0]).to_string().into();
    fields["pv"] = line_text(&position, &line.moves).into();
    fields
}

fn result(game: &Game) -> Json {
    scored(Score::of_result(game.outcome().and_then(|outcome| outcome.winner), &game.position(), 0), true)
}

fn scored(score: Score, is_proven: bool) -> Json {
    json!({ "score": (!score.is_mate()).then_some(score.centi()), "mate": score.mate_in_moves(), "proven": is_proven })
}
