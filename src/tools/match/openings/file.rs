//! A user's file of openings: PDN games, or a FEN, a list of moves or both on each line.

use std::io;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::notation::pdn::{Reader, parse_game};
use crate::notation::{Decoder, Excerpt, Line, Lines};
use crate::rules::{Game, Position, Rules};
use crate::tools::r#match::input;

/// Each opening of the file, after `prepare`.
pub fn read(path: &Path, rules: Rules, prepare: impl Fn(&Game) -> Result<Game>) -> Result<Vec<Game>> {
    ensure!(
        path.exists() || path == Path::new("-"),
        "there is no such file, and the built-in sets are 3-move and 11-man, or tournament for the 3-move openings \
         that people play"
    );
    let bytes = input::read(path)?;
    let lines: Vec<Line> = Lines::new(Decoder::new(&bytes[..])).collect::<io::Result<_>>()?;
    let games: Result<Vec<Game>> = if is_pdn(path, &lines) {
        let games = Reader::new(&bytes[..]).map(|record| {
            let record = record?;
            let place = || format!("game {}, line {}", record.number, record.line);
            prepare(&record.replay().into_game()?).with_context(place)
        });
        games.collect()
    } else {
        let games = lines.iter().zip(1..).filter_map(|(line, number)| {
            let game = opening(line, rules).transpose()?.and_then(|game| prepare(&game));
            Some(game.with_context(|| format!("line {number}")))
        });
        games.collect()
    };
    Some(games?).filter(|games| !games.is_empty()).context("it holds no opening")
}

fn is_pdn(path: &Path, lines: &[Line]) -> bool {
    let lines = || lines.iter().map(Line::lossy).filter(|line| !line.is_empty() && !line.starts_with('#'));
    let is_named_so = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("pdn"));
    let has_tags_or_comments = lines().any(|line| line.starts_with(['[', '{']));
    (is_named_so || has_tags_or_comments) && !lines().all(|line| line.parse::<Position>().is_ok())
}

/// A line may also be written as a `position` command, and end in a comment.
fn opening(line: &Line, rules: Rules) -> Result<Option<Game>> {
    let line = line.text()?.split(['#', '{']).next().unwrap_or_default().trim();
    if line.is_empty() {
        return Ok(None);
    }
    let text = ["position", "fen ", "startpos"].iter().fold(line, |it, word| it.trim_start_matches(word).trim());
    let text = text.trim_end_matches('*').replacen("moves", " ", 1).replace('"', " ");
    let game = parse_game(&text, rules)?;
    ensure!(
        text.trim().is_empty() || text.contains(':') || !game.played().is_empty(),
        "{} holds no move",
        Excerpt(line)
    );
    Ok(Some(game))
}
