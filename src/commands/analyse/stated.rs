//! The verdict with which published play ends a line, such as "Drawn" or "White wins".

use crate::notation::MoveText;
use crate::notation::pdn::GameResult;
use crate::rules::Color;

/// A longer clause more likely tells of another game or line.
const MAX_WORDS: usize = 6;

pub fn result(notes: &[String]) -> Option<GameResult> {
    let text = notes.join(". ");
    let letters = |word: &str| word.to_lowercase().replace(['.', ','], "");
    let initials = text.replace(". W.", "W").split_whitespace().find_map(|word| match &letters(word)[..] {
        "ww" => Some(GameResult::Win(Color::White)),
        "bw" | "rw" => Some(GameResult::Win(Color::Black)),
        _ => None,
    });
    // What follows a move speaks of that move.
    let has_move = |clause: &str| {
        let is_move = |word: &str| word.contains(['-', 'x']) && word.parse::<MoveText>().is_ok();
        clause.split_whitespace().any(|word| is_move(word) && GameResult::read(word).is_none())
    };
    let clauses = Vec::from_iter(text.split(['.', ',', ';', '!']).take_while(|clause| !has_move(clause)));
    let short = clauses.iter().filter(|clause| clause.split_whitespace().count() <= MAX_WORDS);
    let spelt = short.filter_map(|clause| GameResult::read(clause.trim())).next();
    let is_undoubted = |result: &GameResult| GameResult::read(clauses.join(" ").trim()) == Some(*result);
    spelt
        .filter(is_undoubted)
        .or(initials.filter(|_| !has_move(&text)))
        .filter(|&result| result != GameResult::BothLost)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_plain_verdict_counts() {
        let read = |note: &str| result(&[note.to_owned()]).map(|result| result.to_string());
        for (expected, notes) in [
            (Some("1/2-1/2"), &["Drawn", "etc., drawn. Wyllie v Martins, 1864", "to a draw", "Drawn; 9-14 loses"][..]),
            (Some("0-1"), &["and White wins", "W.W.", "W. W.", "0-1", "Red loses"]),
            (Some("1-0"), &["Red wins!", "B.W. Tinsley"]),
            (
                None,
                &["not a draw", "If 9-14, White wins", "9-14 and White wins", "as in the game that White won in 1950"],
            ),
        ] {
            notes.iter().for_each(|note| assert_eq!(read(note).as_deref(), expected, "{note}"));
        }
    }
}
