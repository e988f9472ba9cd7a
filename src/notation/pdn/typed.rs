//! A position and moves as someone types them, in every form that a file may have.

use super::draft::Purpose;
use super::error::{Error, ErrorKind};
use super::reader::Reader;
use super::record::Record;
use super::replay::Referee;
use crate::notation::Fen;
use crate::rules::{Game, Rules};

/// Reads a FEN, a list of moves, or a FEN and then moves, such as `B:W18,K30:B14 14x23`.
pub fn parse_game(text: &str, rules: Rules) -> Result<Game, Error> {
    only_record(text, Purpose::Typed)?.replay_under(rules).into_game()
}

/// Plays a list of moves, such as `1. 11-15 23-19 2. 8-11`. After an error `game` is as it was.
pub fn play_moves(game: &mut Game, text: &str) -> Result<(), Error> {
    let record = only_record(text, Purpose::Typed)?;
    if !record.tags.is_empty() {
        return Err(ErrorKind::Syntax.at(1, "only moves belong here, not a position or tags".to_owned()));
    }
    *game = Referee::new(&record).replay(Ok(game.clone())).into_game()?;
    Ok(())
}

/// One line of a list of positions: a FEN, moves, or both.
pub(crate) fn parse_entry(line: &str, rules: Rules) -> anyhow::Result<Game> {
    // A plain FEN is by far the commonest line, and much quicker to read alone.
    line.parse().map(|fen: Fen| fen.to_game(rules)).or_else(|not_fen| match only_record(line, Purpose::Openings) {
        Ok(record) => Ok(record.replay_under(rules).into_game()?),
        Err(_) => Err(not_fen),
    })
}

fn only_record(text: &str, purpose: Purpose) -> Result<Record, Error> {
    let mut records = Reader::with_purpose(text.as_bytes(), purpose);
    let cause = match (records.next(), records.next()) {
        (Some(Ok(record)), None) => return Ok(Record { number: 0, ..record }),
        (Some(Err(error)), _) => error.to_string(),
        (None, _) => "it holds no game".to_owned(),
        _ => "it holds more than one game".to_owned(),
    };
    Err(ErrorKind::Syntax.at(1, cause))
}
