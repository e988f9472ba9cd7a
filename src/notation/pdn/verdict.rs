//! Which result counts, where the tag, the end of the moves and the board disagree.

use super::error::{Error, ErrorKind};
use super::record::Record;
use super::result::GameResult;
use crate::notation::Excerpt;
use crate::rules::Game;

impl Record {
    /// The result that the `Result` tag gives, or else the one after the last move.
    pub fn stated_result(&self) -> GameResult {
        self.statements().find_map(|(_, result)| result).unwrap_or_default()
    }

    fn statements(&self) -> impl Iterator<Item = (&str, Option<GameResult>)> {
        let texts = self.tag("Result").into_iter().chain(self.terminator.as_deref());
        texts.filter(|text| text.contains(|next| !"*?- ".contains(next))).map(|text| (text, GameResult::read(text)))
    }

    /// The result, and a warning for each statement of it that does not count. `game` is the main line, if it is legal.
    pub(super) fn settle_result(&self, game: Option<&Game>) -> (GameResult, Vec<Error>) {
        // Only a win decides, since players may play on after a draw by the rules.
        let winner = game.and_then(|game| game.outcome()?.winner);
        let (line, stated) = (self.find_tag("Result").map_or(self.line, |tag| tag.line), self.stated_result());
        let mut statements = Vec::from_iter(self.statements());
        statements.dedup_by_key(|(_, result)| *result);
        let warnings = statements.into_iter().filter_map(|(text, result)| {
            let cause = match (result, winner) {
                (None, _) => "cannot be read; the forms are 1-0, 0-1 and 1/2-1/2".to_owned(),
                (Some(result), Some(winner)) if result != GameResult::Win(winner) => {
                    format!("does not count, since {winner} has won on the board; 1-0 is a win for Black")
                }
                (Some(result), None) if result != stated => {
                    "does not count, since the Result tag gives another".to_owned()
                }
                _ => return None,
            };
            Some(ErrorKind::BadTag.at(line, format!("the result {} {cause}", Excerpt(text))))
        });
        (winner.filter(|_| stated != GameResult::Unknown).map_or(stated, GameResult::Win), warnings.collect())
    }
}
