//! What `enginecommand` understands.

use std::num::NonZeroUsize;
use std::thread;

use anyhow::{Context, Result, bail};

use super::instance;
use super::session::Session;
use super::settings::{first_word, get, set_and_note};
use crate::endgame::Databases;
use crate::protocol::dialect::{NAME, VERSION};
use crate::protocol::setup::{read_move, replay};
use crate::rules::{Game, Position, QUIET_PLY_LIMIT};

/// CheckerBoard calls a draw one ply before the rules do. It makes itself known by sending `gamehist`.
const CHECKERBOARDS_DRAW_PLIES: usize = QUIET_PLY_LIMIT - 1;

/// The reply, or `None` for a command that we do not know.
pub fn execute(command: &str) -> Result<Option<String>> {
    let (verb, rest) = first_word(command);
    let (name, value) = first_word(rest);
    match (verb.as_str(), name.as_str()) {
        ("name", _) => Ok(Some(format!("{NAME} {VERSION}"))),
        ("about", _) => Ok(Some(format!("{NAME} {VERSION}\n\n{}.\nMIT licence.", env!("CARGO_PKG_DESCRIPTION")))),
        ("staticevaluation", _) => {
            let position: Position = rest.parse()?;
            let score = instance::with(|session| session.evaluate(&position))?;
            Ok(Some(format!("{:+} for {}; a man is about 100", score.centi(), position.turn())))
        }
        ("get", "protocolversion") => Ok(Some("2".to_owned())),
        ("get", "gametype") => {
            // A GUI asks this when it loads an engine.
            instance::with(Session::claim_table);
            instance::with(Session::load_databases);
            Ok(Some("21".to_owned()))
        }
        ("get", "cpus") => Ok(Some(thread::available_parallelism().map_or(1, NonZeroUsize::get).to_string())),
        ("get", _) => Ok(instance::with(|session| get(session, &name))),
        ("set", "check_wld_dir") => check_databases(value).map(Some),
        ("set", "gamehist") => instance::with(|session| set_history(session, value)).map(Some),
        ("set", _) => instance::with(|session| set_and_note(session, &name, value).inspect(|_| session.claim_table())),
        _ => Ok(None),
    }
}

fn set_history(session: &mut Session, text: &str) -> Result<String> {
    let rules = session.rules();
    session.given = Some(Game::default());
    session.draw_plies.get_or_insert(CHECKERBOARDS_DRAW_PLIES);
    let mut words = text.split_whitespace();
    let game = replay(words.next().context("gamehist needs a FEN")?.parse()?, rules, words, read_move)?;
    Ok(format!("history set to {} plies", session.given.insert(game).played().len()))
}

fn check_databases(folder: &str) -> Result<String> {
    let databases = Databases::from_folder(folder)?;
    match &databases.take_faults()[..] {
        [] => Ok(format!("The databases cover up to {} pieces.", databases.max_pieces())),
        [only] => bail!("{only}"),
        all => bail!("the first of {} faults: {}", all.len(), all[0]),
    }
}
