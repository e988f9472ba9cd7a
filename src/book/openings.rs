//! The three-move openings, as players write and name them.
//!
//! The order of moves, the barred openings and the names are those of CheckerBoard, by Martin Fierz and Ed Gilbert.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::LazyLock;

use crate::notation::MoveText;
use crate::notation::pdn::Record;
use crate::rules::Game;

/// Two moves, and the third moves that follow them. A position that several orders reach stands once.
/// `?` marks the barred ones, which are believed lost, though that has not been proved.
const MOVES: [(&str, &str); 47] = [
    ("9-13 21-17", "5-9 6-9 10-14?"),
    ("9-13 22-17", "13x22"),
    ("9-13 22-18", "6-9 10-14 10-15 11-15 11-16 12-16"),
    ("9-13 23-18", "5-9 6-9 10-14? 10-15 11-15 11-16 12-16"),
    ("9-13 23-19", "5-9 6-9 10-14 10-15 11-16"),
    ("9-13 24-19", "5-9 6-9 10-14 10-15? 11-15 11-16"),
    ("9-13 24-20", "5-9 6-9 10-14 10-15 11-15 11-16 12-16?"),
    ("9-14 22-17", "5-9 6-9 11-15 11-16"),
    ("9-14 22-18", "5-9 10-15 11-15 11-16 12-16? 14-17?"),
    ("9-14 23-18", "14x23"),
    ("9-14 23-19", "5-9 10-15? 11-16 14-18"),
    ("9-14 24-19", "5-9 10-15? 11-15 11-16"),
    ("9-14 24-20", "5-9 10-15 11-15 11-16"),
    ("10-14 22-17", "7-10 9-13 11-15 11-16 14-18"),
    ("10-14 22-18", "6-10 7-10 11-15 11-16 12-16"),
    ("10-14 23-18", "14x23"),
    ("10-14 23-19", "6-10 7-10 11-15 11-16 14-18"),
    ("10-14 24-19", "6-10 7-10 11-15? 11-16 14-18"),
    ("10-14 24-20", "6-10 7-10 11-15 11-16 14-18"),
    ("10-15 21-17", "6-10 7-10 9-13 9-14? 11-16 15-18"),
    ("10-15 22-17", "6-10 7-10 9-13 9-14? 11-16 15-19"),
    ("10-15 22-18", "15x22"),
    ("10-15 23-18", "6-10 7-10 9-14 11-16 12-16"),
    ("10-15 23-19", "6-10 7-10 11-16"),
    ("10-15 24-19", "15x24"),
    ("10-15 24-20", "6-10 7-10 11-16? 15-19"),
    ("11-15 21-17", "8-11 9-13 9-14 10-14? 15-19"),
    ("11-15 22-17", "8-11 9-13 15-18 15-19"),
    ("11-15 22-18", "15x22"),
    ("11-15 23-18", "8-11 9-14 10-14 12-16 15-19"),
    ("11-15 23-19", "8-11 9-13 9-14"),
    ("11-15 24-19", "15x24"),
    ("11-15 24-20", "8-11 12-16 15-18"),
    ("11-16 21-17", "7-11 8-11 9-13 9-14 10-14? 16-20"),
    ("11-16 22-17", "7-11 8-11 9-13 16-20"),
    ("11-16 22-18", "7-11 8-11 10-15? 16-19 16-20"),
    ("11-16 23-18", "7-11 8-11 9-14 10-14 16-20"),
    ("11-16 23-19", "16x23"),
    ("11-16 24-19", "7-11 8-11 10-15? 16-20"),
    ("11-16 24-20", "7-11 16-19"),
    ("12-16 21-17", "9-13 9-14 16-19 16-20"),
    ("12-16 22-17", "16-19 16-20"),
    ("12-16 22-18", "16-19 16-20"),
    ("12-16 23-18", "9-14? 16-19 16-20"),
    ("12-16 23-19", "16x23?"),
    ("12-16 24-19", "16-20"),
    ("12-16 24-20", "8-12 10-15"),
];

const NAMES: [(&str, &str); 24] = [
    ("9-13 22-18 6-9", "Dreaded Edinburgh"),
    ("9-13 22-18 10-14", "Inferno"),
    ("9-13 22-18 11-15", "Edinburgh Single"),
    ("9-13 22-18 11-16", "Wilderness I"),
    ("9-13 23-18 11-16", "Wilderness II"),
    ("9-13 24-20 11-16", "Twilight Zone"),
    ("9-13 24-20 12-16", "Dundee Barred"),
    ("9-14 23-18 14x23", "Double Cross"),
    ("9-14 23-19 10-15", "Rattlesnake"),
    ("10-14 22-17 9-13", "Black Hole"),
    ("10-14 22-17 11-16", "Gemini I"),
    ("10-14 22-18 7-10", "Fraser's Inferno"),
    ("10-14 22-18 12-16", "White Doctor"),
    ("10-14 23-19 7-10", "Diabolical Denny"),
    ("10-15 21-17 7-10", "Octopus"),
    ("10-15 21-17 9-13", "Tyne"),
    ("10-15 22-17 9-14", "Nutcracker"),
    ("10-15 22-17 15-19", "Skull-Cracker"),
    ("10-15 23-19 11-16", "Gemini II"),
    ("11-16 21-17 7-11", "Octopus"),
    ("11-16 21-17 10-14", "Shark"),
    ("11-16 22-18 10-15", "Cheetah"),
    ("11-16 23-19 16x23", "Black Widow"),
    ("12-16 24-20 10-15", "Skunk"),
];

pub struct Opening {
    /// Its place among the 174, from 1.
    pub number: usize,
    /// Its three plies.
    pub game: Game,
    pub name: Option<&'static str>,
    /// Whether tournaments leave it out.
    pub is_barred: bool,
}

/// All 174, in the order of their numbers.
pub static THREE_MOVE: LazyLock<Vec<Opening>> = LazyLock::new(|| {
    let lines = MOVES.iter().flat_map(|(start, thirds)| thirds.split(' ').map(move |third| format!("{start} {third}")));
    lines.zip(1..).map(|(line, number)| opening(&line, number)).collect()
});

/// The opening that `game` begins with, by any order of moves, or that it was set up in.
pub fn of_game(game: &Game) -> Option<&'static Opening> {
    let ends_in = |position| THREE_MOVE.iter().find(|opening| opening.game.position() == position);
    game.positions().iter().copied().take(4).find_map(ends_in)
}

/// The openings that go by `name`, whatever its letter case and punctuation, or else those whose names have it as a part.
pub fn named(name: &str) -> Vec<&'static Opening> {
    let letters = |name: &str| name.to_lowercase().replace(|character: char| !character.is_alphanumeric(), "");
    let wanted = letters(name);
    let fitting = |fits: &dyn Fn(&str) -> bool| {
        Vec::from_iter(THREE_MOVE.iter().filter(|opening| opening.name.is_some_and(|name| fits(&letters(name)))))
    };
    let same = fitting(&|name| name == wanted.strip_prefix("the").unwrap_or(&wanted));
    if same.is_empty() { fitting(&|name| name.contains(&wanted)) } else { same }
}

pub fn names() -> String {
    Vec::from_iter(BTreeSet::from(NAMES.map(|(_, name)| name))).join(", ")
}

/// Gives `record` an `Opening` tag, if it has none and the opening of `game` has a name.
pub fn tagged(record: Record, game: &Game) -> Record {
    let name = of_game(game).and_then(|opening| opening.name).filter(|_| record.tag("Opening").is_none());
    name.iter().fold(record, |record, name| record.with_tag("Opening", name))
}

impl fmt::Display for Opening {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let barred = if self.is_barred { ", barred" } else { "" };
        match self.name {
            Some(name) => write!(f, "{name} (three-move opening {}{barred})", self.number),
            None => write!(f, "three-move opening {}{barred}", self.number),
        }
    }
}

fn opening(line: &str, number: usize) -> Opening {
    let mut game = Game::default();
    let played = line.split(' ').try_for_each(|text| game.play(text.parse::<MoveText>()?.resolve(&game)?));
    played.expect("the table's moves are legal");
    let name = NAMES.iter().find(|(moves, _)| *moves == line.trim_end_matches('?')).map(|(_, name)| *name);
    Opening { number, game, name, is_barred: line.ends_with('?') }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_and_bar_belongs_to_an_opening() {
        assert_eq!(THREE_MOVE.iter().filter(|opening| !opening.is_barred).count(), 156);
        assert_eq!(THREE_MOVE.iter().filter_map(|opening| opening.name).count(), NAMES.len());
        let transposed = of_game(&opening("12-16 22-18 10-14 24-20", 0).game).unwrap();
        assert_eq!(transposed.to_string(), "White Doctor (three-move opening 68)");
    }
}
