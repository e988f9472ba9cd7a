//! What `enginecommand` understands.

use std::fs::File;
use std::io::ErrorKind;
use std::num::NonZeroUsize;
use std::path::Path;
use std::thread;

use anyhow::{Context, Result, bail, ensure};

use super::session::{self, Session};
use crate::endgame::Databases;
use crate::engine::{OPTIONS, OptionKind};
use crate::notation::{Decoder, Excerpt, Lines};
use crate::protocol::setup::{read_move, read_small_count, replay};
use crate::protocol::{NAME, VERSION};
use crate::rules::{Game, Position};

/// CheckerBoard does not remember an engine's settings. It runs engines in its own folder.
const SETTINGS_FILE: &str = "engines/crownhead.ini";

const ENDGAME_PIECES: &str = "EndgamePieces";
const MULTI_PV: &str = "MultiPV";

/// CheckerBoard's names for our options.
const ALIASES: [(&str, &str); 3] = [("hashsize", "Hash"), ("searchthreads", "Threads"), ("dbpath", "EndgamePath")];

/// The reply, or `None` for a command that we do not know.
pub fn execute(command: &str) -> Result<Option<String>> {
    let (verb, rest) = first_word(command);
    let (name, value) = first_word(rest);
    match (verb.as_str(), name.as_str()) {
        ("name", _) => Ok(Some(format!("{NAME} {VERSION}"))),
        ("about", _) => Ok(Some(format!("{NAME} {VERSION}\n\n{}.\nMIT licence.", env!("CARGO_PKG_DESCRIPTION")))),
        ("staticevaluation", _) => {
            let position: Position = rest.parse()?;
            let score = session::with(|session| session.evaluate(&position))?;
            Ok(Some(format!("{:+} for {}; a man is about 100", score.centi(), position.turn())))
        }
        ("get", "protocolversion") => Ok(Some("2".to_owned())),
        ("get", "gametype") => {
            // A GUI asks this when it loads an engine.
            session::with(Session::claim_table);
            Ok(Some("21".to_owned()))
        }
        ("get", "cpus") => Ok(Some(thread::available_parallelism().map_or(1, NonZeroUsize::get).to_string())),
        ("get", _) => Ok(session::with(|session| get(session, &name))),
        ("set", "check_wld_dir") => check_databases(value).map(Some),
        ("set", "gamehist") => session::with(|session| set_history(session, value)).map(Some),
        ("set", _) => session::with(|session| set(session, &name, value).inspect(|_| session.claim_table())),
        _ => Ok(None),
    }
}

/// Carries out the `set` commands of the settings file, if there is one. The error is the first that failed.
pub fn read_settings(session: &mut Session) -> Result<()> {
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
    Ok(())
}

fn get(session: &Session, name: &str) -> Option<String> {
    let flag = |is_on| u8::from(is_on).to_string();
    match name {
        "allscores" => session.option(MULTI_PV).map(|lines| flag(lines != "1")),
        "enable_wld" => Some(flag(session.suspended_endgame_pieces.is_none())),
        "max_dbpieces" => session.suspended_endgame_pieces.clone().or_else(|| session.option(ENDGAME_PIECES)),
        _ => session.option(option_name(name)?),
    }
}

fn set(session: &mut Session, name: &str, value: &str) -> Result<Option<String>> {
    let reply = match name {
        "allscores" => {
            session.set_option(MULTI_PV, &if read_flag(name, value)? { maximum(MULTI_PV) } else { 1 }.to_string())
        }
        "enable_wld" => enable_databases(session, read_flag(name, value)?),
        "max_dbpieces" => {
            // The dialog's "no limit" is 24 pieces.
            let pieces = i64::from(read_small_count(name, value)?).min(maximum(ENDGAME_PIECES)).to_string();
            match &mut session.suspended_endgame_pieces {
                Some(suspended) => {
                    *suspended = pieces;
                    Ok(format!("{ENDGAME_PIECES} will be {suspended} when the databases are enabled"))
                }
                None => session.set_option(ENDGAME_PIECES, &pieces),
            }
        }
        _ => return option_name(name).map(|option| session.set_option(option, value)).transpose(),
    };
    reply.map(Some)
}

fn set_history(session: &mut Session, text: &str) -> Result<String> {
    let rules = session.rules();
    session.given = Some(Game::default());
    let mut words = text.split_whitespace();
    let game = replay(words.next().context("gamehist needs a FEN")?.parse()?, rules, words, read_move)?;
    Ok(format!("history set to {} plies", session.given.insert(game).played().len()))
}

fn enable_databases(session: &mut Session, is_on: bool) -> Result<String> {
    let pieces = session.suspended_endgame_pieces.take().or_else(|| session.option(ENDGAME_PIECES)).unwrap_or_default();
    if is_on {
        return session.set_option(ENDGAME_PIECES, &pieces);
    }
    session.suspended_endgame_pieces = Some(pieces);
    session.set_option(ENDGAME_PIECES, "0")
}

fn check_databases(folder: &str) -> Result<String> {
    let (databases, faults) = Databases::open(Path::new(folder));
    let count = faults.len();
    match faults.into_iter().next() {
        None => Ok(format!("The databases cover up to {} pieces.", databases.max_pieces())),
        Some(only) if count == 1 => Err(only),
        Some(first) => Err(first.context(format!("the first of {count} faults"))),
    }
}

/// The option that CheckerBoard calls `name`, or that has this name when written as one word.
fn option_name(name: &str) -> Option<&'static str> {
    let alias = ALIASES.iter().find(|(alias, _)| *alias == name).map(|(_, option)| *option);
    alias.or_else(|| OPTIONS.iter().map(|spec| spec.name).find(|own| own.replace(' ', "").eq_ignore_ascii_case(name)))
}

fn maximum(option: &str) -> i64 {
    match OPTIONS.iter().find(|spec| spec.name == option).map(|spec| &spec.kind) {
        Some(&OptionKind::Spin { max, .. }) => max,
        _ => unreachable!("{option} is a number"),
    }
}

fn read_flag(name: &str, value: &str) -> Result<bool> {
    match value {
        "0" => Ok(false),
        "1" => Ok(true),
        _ => bail!("{name} must be 0 or 1, not {}", Excerpt(value)),
    }
}

/// The first word in lower case, and the rest.
fn first_word(text: &str) -> (String, &str) {
    let text = text.trim();
    let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    (word.to_ascii_lowercase(), rest.trim_start())
}
