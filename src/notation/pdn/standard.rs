//! Spelling a record as PDN 3.0 tells writers to.

use super::record::{CLOCK_TAG, Item, MoveNumber, Record, WrittenMove};
use super::replay::Referee;
use super::result::GameResult;
use super::writer::Movetext;
use crate::notation::move_text::short_text;
use crate::rules::{Game, Rules};

impl Record {
    /// This game as it will be written: squares by number, short captures, a plain FEN and result, and moves counted.
    ///
    /// What cannot be replayed keeps its spelling, and all that follows a syntax error becomes a comment.
    #[must_use]
    pub(crate) fn standardised(&self) -> Self {
        let (referee, mut record) = (Referee::new(self), self.clone());
        record.items.retain(|item| !matches!(item, Item::Warning(_)));
        if let Some(index) = record.items.iter().position(|item| matches!(item, Item::Error(_))) {
            let unread = Movetext(&record.items.split_off(index)).to_string().replace(['{', '}'], "");
            record.items.extend((!unread.is_empty()).then(|| Item::comment(&unread.replace('\n', " "))));
        }
        let start = referee.start(Rules::STANDARD).ok();
        if let Some(fen) = self.tag("FEN") {
            let tidied = || fen.trim_end_matches('.').replace(char::is_whitespace, "");
            record = record.with_tag("FEN", start.as_ref().map_or_else(tidied, |game| game.start().to_string()));
        }
        if let Some(game) = start {
            // Without this tag pydraughts guesses the game from its first move, and after a set-up wrongly.
            let starts_legally = || self.moves().next().is_none_or(|first| referee.resolve(&first.text, &game).is_ok());
            if self.tag("GameType").map_or_else(starts_legally, |game_type| game_type != "21,B,8,8,N1,0") {
                record = record.with_tag("GameType", 21);
            }
            if game.quiet_plies_at_start() > 0 {
                record = record.with_tag(CLOCK_TAG, game.quiet_plies_at_start());
            }
            number_moves(&mut record, referee.first_number(&game));
            respell(&referee, &mut record.items, Some(game));
        }
        // Every game ends with an asterisk, so the result must be in its tag.
        let (result, words) = (self.result(), self.tag("Result").filter(|text| !matches!(*text, "*" | "?")));
        if words.is_some() && !referee.has_english_result()
            || result == GameResult::Unknown && self.tag("Result").is_none()
        {
            return record;
        }
        let is_plain = |text: &&str| GameResult::score(text) == Ok(("", result));
        match words.into_iter().chain(self.terminator.as_deref()).find(|text| *text != "*" && !is_plain(text)) {
            Some(text) if self.tag("ResultText").is_none() => record.with_tag("ResultText", text),
            _ => record,
        }
        .with_tag("Result", result)
    }
}

/// pydraughts takes two moves for each number, but only one for the first if a FEN has Black to move.
fn number_moves(record: &mut Record, mut number: MoveNumber) {
    let offset = usize::from(record.tag("FEN").is_some_and(|fen| fen.starts_with('B')));
    let mut index = 0;
    for item in &mut record.items {
        match item {
            Item::Setup { .. } => index = 0,
            Item::Move(written) => {
                number = written.number.filter(|_| index == 0).unwrap_or(number);
                written.number = Some(number).filter(|_| index == 0 || index % 2 == offset);
                (number, index) = (number.next(), index + 1);
            }
            _ => {}
        }
    }
}

/// `game` is `None` once a move has proved illegal.
fn respell(referee: &Referee, items: &mut [Item], mut game: Option<Game>) {
    for item in items {
        match item {
            Item::Move(WrittenMove { text, .. }) => {
                game = game.and_then(|mut game| {
                    let mv = referee.resolve(text, &game).ok()?;
                    *text = short_text(&game.position(), mv);
                    game.play(mv).ok().map(|()| game)
                });
                if game.is_none() {
                    *text = referee.lettering.to_numbers(text).unwrap_or_else(|_| text.clone());
                }
            }
            Item::Setup { text, .. } => {
                game = game.and_then(|game| referee.set_up(text, &game).ok());
                game.iter().for_each(|game| *text = format!("FEN \"{}\"", game.start()));
            }
            Item::Variation(line) => {
                let start = game.as_ref().map(|game| referee.variation_start(line, game));
                respell(referee, line, start);
            }
            _ => {}
        }
    }
}

/// Writes PDN 3.0, ending with a blank line so that games can follow one another.
impl std::fmt::Display for Record {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        super::writer::write_game(f, &self.standardised())
    }
}
