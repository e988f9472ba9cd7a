//! Telling English draughts from its relatives, and reading the squares that they name by letter.

use anyhow::{Result, bail, ensure};

use super::record::Record;
use crate::notation::Excerpt;
use crate::rules::Square;

const ENGLISH: u32 = 21;
const OTHER_GAMES: [(u32, &str); 13] = [
    (20, "international"),
    (22, "Italian"),
    (23, "pool"),
    (24, "Spanish"),
    (25, "Russian"),
    (26, "Brazilian"),
    (27, "Canadian"),
    (28, "Portuguese"),
    (29, "Czech"),
    (30, "Turkish"),
    (31, "Thai"),
    (40, "Frisian"),
    (41, "Spantsiretti"),
];
const ONLY_ENGLISH: &str = "only English draughts (8x8, GameType 21) is supported";

/// Refuses the value of a `GameType` tag unless it is English draughts on its usual board.
pub fn check_game_type(value: &str) -> Result<()> {
    let fields: Vec<&str> = value.split(',').map(str::trim).collect();
    match fields[0].parse() {
        Ok(ENGLISH) => {
            let is_usual = matches!(fields[1..], [] | [_] | [_, "8", "8"] | [_, "8", "8", "N1" | "A0", ..]);
            ensure!(is_usual, "GameType {} has another board or numbering than 21,B,8,8,N1,0", Excerpt(value));
            Ok(())
        }
        Ok(number) => match OTHER_GAMES.iter().find(|&&(other, _)| other == number) {
            Some((20, name)) => bail!("GameType 20 is another variant, {name} draughts (10x10); {ONLY_ENGLISH}"),
            Some((_, name)) => bail!("GameType {number} is another variant, {name} draughts; {ONLY_ENGLISH}"),
            None => bail!("GameType {number} is another game; {ONLY_ENGLISH}"),
        },
        Err(_) if fields[0].to_lowercase().starts_with("english") => Ok(()),
        Err(_) => bail!("unknown GameType {}; {ONLY_ENGLISH}", Excerpt(value)),
    }
}

/// Refuses the value of a `Variant` tag, which some sites write instead, if it names another game.
pub fn check_variant(value: &str) -> Result<()> {
    let lower = value.to_lowercase();
    let mut others = OTHER_GAMES.iter().map(|(_, name)| *name).chain(["anti", "giveaway", "suicide"]);
    ensure!(
        !others.any(|name| lower.contains(&name.to_lowercase())),
        "{} is another variant; {ONLY_ENGLISH}",
        Excerpt(value)
    );
    Ok(())
}

/// Which other game a record seems to be, for one that has no `GameType` tag and cannot be replayed.
pub fn suspicion(record: &Record) -> Option<String> {
    let texts = record.moves().map(|written| written.text.as_str()).chain(record.tag("FEN"));
    let high_squares = texts.flat_map(numbers).filter(|number| (33..=50).contains(number)).count();
    let opening = record.moves().next().filter(|_| record.tag("FEN").is_none());
    let is_large = high_squares > 1 || record.tag("FEN").is_some_and(|fen| fen.contains("-50"));
    let game = match opening.map(|written| numbers(&written.text).collect::<Vec<_>>()).as_deref() {
        first if is_large || matches!(first, Some([31..=35, 26..=30])) => "international draughts (10x10)",
        Some([21..=24, 17..=20]) => "one in which White moves first, such as Italian draughts",
        _ => return None,
    };
    Some(format!("this looks like another variant, {game}; {ONLY_ENGLISH}"))
}

fn numbers(text: &str) -> impl Iterator<Item = u32> {
    text.split(|character: char| !character.is_ascii_digit()).filter_map(|digits| digits.parse().ok())
}

#[derive(thiserror::Error, Debug)]
#[error(
    "squares such as {0} suggest another variant, such as Russian draughts; \
     if this is English draughts, add the tag [GameType \"21\"]"
)]
pub struct ForeignSquare(String);

/// How a game's letter squares, such as `c3`, lie on the board.
#[derive(Clone, Copy)]
pub enum Lettering {
    WhiteBelow,
    BlackBelow,
    /// Nothing shows the game to be English draughts, and most games with letters are not.
    Foreign,
}

impl Lettering {
    pub fn of(record: &Record) -> Self {
        let opening = record.moves().next().filter(|_| record.tag("FEN").is_none());
        let opening_rank = opening.and_then(|written| written.text.chars().nth(1));
        let names_english = |name: &&str| ["english", "american"].iter().any(|word| name.to_lowercase().contains(word));
        match (opening_rank, record.tag("GameType").or(record.tag("Variant").filter(names_english))) {
            (Some('6'), _) => Self::WhiteBelow,
            (_, None) => Self::Foreign,
            (Some('3'), _) => Self::BlackBelow,
            (_, Some(game_type)) if game_type.contains("B,8,8,A0") => Self::BlackBelow,
            _ => Self::WhiteBelow,
        }
    }

    /// `text` with a number for each letter square.
    pub fn to_numbers(self, text: &str) -> Result<String> {
        let starts = text.as_bytes().windows(2).enumerate();
        let squares = starts.filter(|(_, pair)| matches!(pair, [b'a'..=b'h', b'1'..=b'8']));
        let (mut numbered, mut copied) = (String::new(), 0);
        for (index, pair) in squares {
            let name = &text[index..index + 2];
            let square = match (self, Square::at(b'8' - pair[1], pair[0] - b'a')) {
                (Self::Foreign, _) => bail!(ForeignSquare(name.to_owned())),
                (_, None) => bail!("{name} is a light square"),
                (Self::WhiteBelow, Some(square)) => square,
                (Self::BlackBelow, Some(square)) => square.turned(),
            };
            numbered.extend([&text[copied..index], &square.to_string()]);
            copied = index + 2;
        }
        Ok(numbered + &text[copied..])
    }
}
