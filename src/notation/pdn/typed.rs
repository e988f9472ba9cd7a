//! A position and moves as someone types them, in every form that a file may have.

use super::draft::stray_text;
use super::error::{Error, ErrorKind};
use super::reader::Reader;
use super::record::Record;
use super::replay::Referee;
use super::token::{Token, is_note_mark, tokens};
use crate::rules::{Game, Rules};

/// Reads a FEN, a list of moves, or a FEN and then moves, such as `B:W18,K30:B14 14x23`.
pub fn parse_game(text: &str, rules: Rules) -> Result<Game, Error> {
    let record = only_record(text)?;
    let referee = Referee::new(&record);
    referee.replay(referee.start(rules)).into_game()
}

/// Plays a list of moves, such as `1. 11-15 23-19 2. 8-11`. After an error `game` is as it was.
pub fn play_moves(game: &mut Game, text: &str) -> Result<(), Error> {
    let record = only_record(text)?;
    if !record.tags.is_empty() {
        return Err(ErrorKind::Syntax.at(1, "only moves belong here, not a position or tags".to_owned()));
    }
    *game = Referee::new(&record).replay(Ok(game.clone())).into_game()?;
    Ok(())
}

/// Here a word is a slip and no remark, unless it is stuck to a move.
fn only_record(text: &str) -> Result<Record, Error> {
    let stands_alone = |word| text.split_whitespace().any(|alone| alone == word) && !is_note_mark(word);
    let mut records = Reader::new(text.as_bytes());
    let word = tokens(text).find(|&(ref token, word)| matches!(token, Token::Word(_)) && stands_alone(word));
    let cause = match (word, records.next(), records.next()) {
        (Some((_, word)), ..) => stray_text(word),
        (_, Some(Ok(record)), None) => return Ok(Record { number: 0, ..record }),
        (_, Some(Ok(_)), Some(_)) => "it holds more than one game".to_owned(),
        (_, None, _) if text.trim().is_empty() => return Ok(Record::default()),
        _ => stray_text(text.trim()),
    };
    Err(ErrorKind::Syntax.at(1, cause))
}
