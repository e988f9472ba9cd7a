//! Our options under CheckerBoard's names, from commands and from the settings file.

use std::fs::File;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::folders;
use super::session::Session;
use crate::endgame::{self, Databases};
use crate::engine::OptionId::{
    self, BookFile, BookMargin, EndgameCache, EndgamePath, EndgamePieces, EvalFile, Hash, MultiPv, OwnBook, Threads,
};
use crate::engine::{Options, TABLE};
use crate::notation::{Decoder, Excerpt, Lines};
use crate::protocol::setup::read_small_count;
use crate::rules::{MAX_MOVES, QUIET_PLY_LIMIT};

/// CheckerBoard does not remember an engine's settings. It runs engines in its own folder.
const SETTINGS_FILE: &str = "engines/crownhead.ini";

/// CheckerBoard's names for our options.
const ALIASES: [(&str, OptionId); 4] =
    [("hashsize", Hash), ("dbmbytes", EndgameCache), ("searchthreads", Threads), ("dbpath", EndgamePath)];

/// The `BookMargin` of the `book` levels 1 to 3: all reasonable moves, good moves and the best.
const BOOK_MARGINS: [u32; 3] = [10, 4, 0];
const USUAL_BOOK_LEVEL: &str = "2";

/// Turns on the book and CheckerBoard's databases, and then obeys the settings file.
pub fn start(session: &mut Session) {
    set_and_note(session, "book", USUAL_BOOK_LEVEL).ok();
    let has_databases = |folder: &PathBuf| !matches!(Databases::find(folder), Err(endgame::Error::NoDatabases { .. }));
    if let Some(folder) = folders::installed_databases().filter(has_databases) {
        set_and_note(session, "dbpath", &folder.to_string_lossy()).ok();
    }
    let failure = read_settings_file(session).err();
    session.note(SETTINGS_FILE, failure.as_ref());
}

/// Carries out its `set` commands, if there is one. The error is the first that failed.
fn read_settings_file(session: &mut Session) -> Result<()> {
    let file = match File::open(SETTINGS_FILE) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
        file => file.context(SETTINGS_FILE)?,
    };
    let mut result = Ok(());
    for line in Lines::new(Decoder::new(file)) {
        let line = line.context(SETTINGS_FILE)?;
        result = result.and(line.text().and_then(|text| apply_setting(session, text)));
    }
    result.context(SETTINGS_FILE)
}

/// A word that starts with `#` or `;` starts a comment, unless it is part of a path that exists.
fn apply_setting(session: &mut Session, line: &str) -> Result<()> {
    let is_comment = |index: usize| index == 0 || line[..index].ends_with(char::is_whitespace);
    let comment = line.match_indices(['#', ';']).map(|(index, _)| index).find(|&index| is_comment(index));
    let is_path = |line| Path::new(first_word(first_word(line).1).1).exists();
    let line = comment.filter(|&start| start == 0 || !is_path(line)).map_or(line, |start| line[..start].trim_end());
    if line.is_empty() {
        return Ok(());
    }
    let (verb, rest) = first_word(line);
    let (name, value) = first_word(rest);
    ensure!(verb == "set" && set(session, &name, value)?.is_some(), "{} is not a setting", Excerpt(line));
    session.note(own_name(&name), None);
    Ok(())
}

pub fn get(session: &Session, name: &str) -> Option<String> {
    let flag = |is_on| u8::from(is_on).to_string();
    match name {
        "allscores" => Some(flag(session.option(MultiPv) != "1")),
        "book" if session.option(OwnBook) == "false" => Some("0".to_owned()),
        "book" => {
            let margin: u32 = session.option(BookMargin).parse().ok()?;
            BOOK_MARGINS.iter().position(|&least| margin >= least).map(|index| (index + 1).to_string())
        }
        "drawplies" => Some(session.draw_plies.unwrap_or(QUIET_PLY_LIMIT).to_string()),
        "enable_wld" => Some(flag(session.suspended_endgame_pieces.is_none())),
        "max_dbpieces" => {
            Some(session.suspended_endgame_pieces.clone().unwrap_or_else(|| session.option(EndgamePieces)))
        }
        _ => Some(session.option(option_id(name)?)),
    }
}

/// The dialogs discard most replies, so a failure goes to the status line too.
pub fn set_and_note(session: &mut Session, name: &str, value: &str) -> Result<Option<String>> {
    let reply = set(session, name, value);
    session.note(own_name(name), reply.as_ref().err());
    reply
}

fn set(session: &mut Session, name: &str, value: &str) -> Result<Option<String>> {
    let reply = match name {
        "allscores" => session.set_option(MultiPv, &if read_flag(name, value)? { MAX_MOVES } else { 1 }.to_string()),
        "book" => set_book_level(session, value),
        "bookfile" => session.set_option(BookFile, &folders::locate(value)),
        "evalfile" => session.set_option(EvalFile, &folders::locate(value)),
        "drawplies" => {
            ensure!(matches!(value, "79" | "80"), "{name} must be 79 or 80, not {}", Excerpt(value));
            session.draw_plies = value.parse().ok();
            Ok(format!("{name} set to {value}"))
        }
        "enable_wld" => enable_databases(session, read_flag(name, value)?),
        "max_dbpieces" => {
            // The dialog's "no limit" is 24 pieces.
            let pieces = (read_small_count(name, value)? as usize).min(Options::default().endgame_pieces).to_string();
            match &mut session.suspended_endgame_pieces {
                Some(suspended) => {
                    *suspended = pieces;
                    Ok(format!("EndgamePieces will be {suspended} when the databases are enabled"))
                }
                None => session.set_option(EndgamePieces, &pieces),
            }
        }
        _ => return option_id(name).map(|option| session.set_option(option, value)).transpose(),
    };
    reply.map(Some)
}

fn set_book_level(session: &mut Session, text: &str) -> Result<String> {
    let level = text.parse().ok().filter(|&level: &usize| level <= BOOK_MARGINS.len());
    let level = level.with_context(|| format!("book must be 0, 1, 2 or 3, not {}", Excerpt(text)))?;
    if level > 0 {
        session.set_option(BookMargin, &BOOK_MARGINS[level - 1].to_string())?;
    }
    session.set_option(OwnBook, &(level > 0).to_string())
}

fn enable_databases(session: &mut Session, is_on: bool) -> Result<String> {
    let pieces = session.suspended_endgame_pieces.take().unwrap_or_else(|| session.option(EndgamePieces));
    if is_on {
        return session.set_option(EndgamePieces, &pieces);
    }
    session.suspended_endgame_pieces = Some(pieces);
    session.set_option(EndgamePieces, "0")
}

/// The option that CheckerBoard calls `name`, or that has this name when written as one word.
fn option_id(name: &str) -> Option<OptionId> {
    let alias = ALIASES.iter().find(|(alias, _)| *alias == name).map(|(_, option)| *option);
    alias.or_else(|| TABLE.iter().find(|row| row.name.replace(' ', "").eq_ignore_ascii_case(name)).map(|row| row.id))
}

fn own_name(name: &str) -> &str {
    option_id(name).map_or(name, |id| id.row().name)
}

fn read_flag(name: &str, value: &str) -> Result<bool> {
    match value {
        "0" => Ok(false),
        "1" => Ok(true),
        _ => bail!("{name} must be 0 or 1, not {}", Excerpt(value)),
    }
}

/// The first word in lower case, and the rest.
pub fn first_word(text: &str) -> (String, &str) {
    let text = text.trim();
    let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    (word.to_ascii_lowercase(), rest.trim_start())
}
