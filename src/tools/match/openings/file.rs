//! A user's file of openings: PDN games, or a FEN, a list of moves or both on each line.

use std::io;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::notation::pdn::Reader;
use crate::notation::{Decoder, Excerpt, MoveText};
use crate::rules::{Game, Position, Rules};
use crate::tools::r#match::input;

/// Each opening of the file, after `prepare`.
pub fn read(path: &Path, rules: Rules, prepare: impl Fn(&Game) -> Result<Game>) -> Result<Vec<Game>> {
    ensure!(
        path.exists() || path == Path::new("-"),
        "there is no such file, and the built-in sets are 3-move and 11-man"
    );
    let text = io::read_to_string(Decoder::new(&input::read(path)?[..]))?;
    let games = if is_pdn(path, &text) { games(&text, prepare)? } else { lines(&text, rules, prepare)? };
    ensure!(!games.is_empty(), "it holds no opening");
    Ok(games)
}

fn is_pdn(path: &Path, text: &str) -> bool {
    let lines = || text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
    let is_named_so = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("pdn"));
    let has_tags_or_comments = lines().any(|line| line.starts_with(['[', '{']));
    (is_named_so || has_tags_or_comments) && !lines().all(|line| line.parse::<Position>().is_ok())
}

fn games(text: &str, prepare: impl Fn(&Game) -> Result<Game>) -> Result<Vec<Game>> {
    let openings = Reader::new(text.as_bytes()).map(|record| {
        let record = record?;
        prepare(&record.replay().into_game()?).with_context(|| format!("game {}, line {}", record.number, record.line))
    });
    openings.collect()
}

fn lines(text: &str, rules: Rules, prepare: impl Fn(&Game) -> Result<Game>) -> Result<Vec<Game>> {
    let without_comments = text.lines().map(|line| line.split(['#', '{']).next().unwrap_or_default().trim());
    let filled = without_comments.zip(1..).filter(|(line, _)| !line.is_empty());
    filled
        .map(|(line, number)| {
            opening(line, rules).and_then(|game| prepare(&game)).with_context(|| format!("line {number}"))
        })
        .collect()
}

/// Reads `FEN`, `11-15 23-19`, `1. 11-15 23-19 *` or `FEN 11-15`, or the same as a `position` command.
fn opening(line: &str, rules: Rules) -> Result<Game> {
    let strip = |line, word| str::strip_prefix(line, word).unwrap_or(line).trim();
    let (start, moves) = setup(["position", "fen ", "startpos"].into_iter().fold(line, strip))?;
    let moves = strip(moves.trim(), "moves");
    let moves = ["*", " 1-0", " 0-1", " 1/2-1/2"].iter().find_map(|result| moves.strip_suffix(result)).unwrap_or(moves);

    let mut game = Game::new(start, rules);
    for word in moves.split(|c: char| c.is_whitespace() || c == ',' || c == '"') {
        let text = match word.rsplit_once('.') {
            Some((number, text)) if number.chars().all(|c| c.is_ascii_digit() || c == '.') => text,
            _ => word,
        };
        if !text.is_empty() {
            game.play(text.parse::<MoveText>()?.resolve(&game)?)?;
        }
    }
    ensure!(moves.is_empty() || !game.played().is_empty(), "{} holds no move", Excerpt(line));
    Ok(game)
}

/// The position that `line` starts with, and the rest of it.
fn setup(line: &str) -> Result<(Position, &str)> {
    if line.starts_with("moves") || !line.contains(':') || line.starts_with(|c: char| c.is_ascii_digit()) {
        return Ok((Position::START, line));
    }
    // A FEN may hold spaces itself, so the longest one is taken.
    line.parse().map(|position| (position, "")).or_else(|error| {
        let mut splits = line.rmatch_indices([' ', '\t']).map(|(index, _)| line.split_at(index));
        splits.find_map(|(fen, rest)| Some((fen.parse().ok()?, rest))).ok_or(error)
    })
}
