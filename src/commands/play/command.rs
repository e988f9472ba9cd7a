//! What the player can type.

use std::path::PathBuf;
use std::str::FromStr;

use anyhow::{Context, Error, Result, bail, ensure};

use super::contest::Side;
use super::strength::Level;
use crate::notation::{Excerpt, MoveText};
use crate::rules::Square;

#[derive(Clone, PartialEq, Eq, Debug)]
pub enum Command {
    Move(MoveText),
    /// Moves as a PDN file may have them: several, or numbered.
    Line(String),
    /// A number alone chooses a square.
    Square(Square),
    Hint,
    Solve,
    Undo,
    Redo,
    Fen,
    Draw,
    Flip,
    Moves,
    Level(Level),
    Swap,
    /// Asks whether to resign.
    Resign,
    /// The answer to that question.
    Confirm(bool),
    New(Option<Side>),
    Save(Option<PathBuf>),
    Help,
    Quit,
}

pub struct Word {
    pub name: &'static str,
    /// Empty if it takes none.
    argument: &'static str,
    about: &'static str,
    read: fn(Option<&str>) -> Result<Command>,
}

/// An abbreviation means the first of these that it fits.
const WORDS: [Word; 15] = [
    Word { name: "hint", argument: "", about: "suggest a move", read: |_| Ok(Command::Hint) },
    Word { name: "undo", argument: "", about: "take back your last move", read: |_| Ok(Command::Undo) },
    Word { name: "moves", argument: "", about: "list the legal moves", read: |_| Ok(Command::Moves) },
    Word { name: "flip", argument: "", about: "turn the board round", read: |_| Ok(Command::Flip) },
    Word {
        name: "level",
        argument: "N",
        about: "set the strength, 1 to 10",
        read: |level| Ok(Command::Level(level.context("add a number from 1 to 10, as in: level 5")?.parse()?)),
    },
    Word {
        name: "save",
        argument: "[FILE]",
        about: "save the game as PDN",
        read: |name| Ok(Command::Save(name.map(parse_path))),
    },
    Word { name: "swap", argument: "", about: "change sides", read: |_| Ok(Command::Swap) },
    Word { name: "solve", argument: "", about: "prove the result", read: |_| Ok(Command::Solve) },
    Word { name: "resign", argument: "", about: "give up this game", read: |_| Ok(Command::Resign) },
    Word { name: "redo", argument: "", about: "play again what undo took back", read: |_| Ok(Command::Redo) },
    Word { name: "draw", argument: "", about: "offer a draw", read: |_| Ok(Command::Draw) },
    Word { name: "fen", argument: "", about: "show the position as FEN", read: |_| Ok(Command::Fen) },
    Word {
        name: "new",
        argument: "[SIDE]",
        about: "keep this game, start another",
        read: |side| Ok(Command::New(side.map(str::parse).transpose()?)),
    },
    Word { name: "help", argument: "", about: "show this list", read: |_| Ok(Command::Help) },
    Word { name: "quit", argument: "", about: "keep this game and leave", read: |_| Ok(Command::Quit) },
];

impl Word {
    /// The word that starts with `letters`, in any case.
    pub fn starting(letters: &str) -> Option<&'static Self> {
        let letters = match letters.to_ascii_lowercase().as_str() {
            "" => return None,
            "?" => "help".to_owned(),
            "exit" => "quit".to_owned(),
            other => other.to_owned(),
        };
        WORDS.iter().find(|word| word.name.starts_with(&letters))
    }
}

/// A line for each command.
pub fn help() -> impl Iterator<Item = String> {
    let moving = [("11-15", "move; a capture is 9x18x27"), ("11", "see where a piece may go")];
    let words = WORDS.iter().map(|word| (format!("{} {}", word.name, word.argument), word.about));
    let all = moving.into_iter().map(|(usage, about)| (usage.to_owned(), about)).chain(words);
    all.map(|(usage, about)| format!("{usage:<13}{about}"))
}

impl FromStr for Command {
    type Err = Error;

    fn from_str(line: &str) -> Result<Self> {
        let line = line.trim();
        if is_pdn(line) {
            return Ok(Self::Line(line.to_owned()));
        }
        match parse_squares(line) {
            Err(_) if !line.starts_with(|first: char| first.is_ascii_digit()) => {}
            squares => return squares,
        }
        let (letters, argument) = match line.split_once(char::is_whitespace) {
            Some((letters, rest)) => (letters, Some(rest.trim())),
            None => (line, None),
        };
        let Some(word) = Word::starting(letters) else {
            bail!("{} is neither a move, such as 11-15, nor a command; try help", Excerpt(line));
        };
        ensure!(argument.is_none() || !word.argument.is_empty(), "nothing may follow {}", word.name);
        (word.read)(argument)
    }
}

fn is_pdn(line: &str) -> bool {
    let is_number = |text: &str| text.parse::<u32>().is_ok();
    let mut words = line.split_whitespace().map(|word| word.trim_end_matches(',').parse::<MoveText>().is_ok());
    line.split_once('.').is_some_and(|(start, _)| is_number(start))
        || (words.next() == Some(true) && words.any(|is_move| is_move))
}

/// Reads a square, or a move in which spaces may stand for or beside the separators.
fn parse_squares(line: &str) -> Result<Command> {
    let is_number = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let parts: Vec<&str> = line.split_whitespace().collect();
    if is_number(line) {
        let square = line.parse().ok().and_then(Square::from_number);
        return square.map(Command::Square).with_context(|| format!("{} is not a square, 1 to 32", Excerpt(line)));
    }
    parts.join("-").parse().or_else(|_| parts.concat().parse()).map(Command::Move)
}

/// No shell stands between the prompt and this, so quotes and `~/` are dealt with here.
fn parse_path(text: &str) -> PathBuf {
    let name = ['"', '\''].iter().find_map(|&quote| text.strip_prefix(quote)?.strip_suffix(quote)).unwrap_or(text);
    let at_home = name.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest)));
    at_home.unwrap_or_else(|| name.into())
}
