//! `crownhead match`: a referee for two engines, or for a tournament of many.
//!
//! A [`plan`] fixes the players, schedule and openings. A [`Session`] hands each [`game`] to a thread, which plays it
//! between two [`player`] processes. Every finished game is [`saved`], and the [`report`] is a tally of those.

mod game;
pub mod host;
mod plan;
mod player;
mod report;
mod saved;
mod schedule;
mod session;
pub mod statistics;

use std::env;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::endgame::Databases;
use crate::support::outputs::{self, Force};
use crate::support::progress::note;
use crate::support::signals;
use plan::Plan;
pub use plan::args::Args;
use player::log::Log;
use report::tally::Tally;
use saved::identity::Identity;
use session::Session;

pub fn run(args: Args) -> Result<()> {
    args.check().unwrap_or_else(|wrong_usage| wrong_usage.exit());
    let Args { setup, combine, sprt, by_opening, json } = args;
    let print = |tally: &Tally, has_tournament_openings: bool| match json {
        true => writeln!(io::stdout(), "{}", report::json::report(tally, sprt)),
        false => writeln!(io::stdout(), "{}", report::text::report(tally, sprt, by_opening || has_tournament_openings)),
    };
    if !combine.is_empty() {
        let (identity, tally) = report::combine::tally(&combine)?;
        ensure!(sprt.is_none() || !tally.schedule.is_tournament(), "--sprt is a test of two players");
        return Ok(print(&tally, identity.has_tournament_openings())?);
    }
    let plan = Plan::new(&setup, sprt)?;
    for output in setup.pdn.iter().chain(&setup.log) {
        outputs::ensure_not_input(output, std::slice::from_ref(&setup.openings))?;
    }
    let mut session = open_session(&plan, setup.pdn.as_deref(), setup.force)?;
    let file = session.journal.path().display().to_string();
    match (session.tally.games(), session.is_finished()) {
        (0, _) => {}
        (games, false) => note(&format!("resuming after the {games} games in {file}")),
        (_, true) => note(&format!("the match in {file} is already finished")),
    }

    let log = setup.log.as_deref().map(|path| Log::open(path, setup.force)).transpose()?.unwrap_or_default();
    if !session.is_finished() {
        if let Some((folder, _)) = Databases::find_default() {
            note(&format!("a player uses the databases in {} only if its EndgamePath says so", folder.display()));
        }
        signals::catch()?;
        session.play(setup.concurrency.into(), &log)?;
    }
    let printed = print(&session.tally, plan.openings.is_tournament);
    ensure!(session.tally.games() > 0 || session.is_finished(), "interrupted before any game had ended");
    ensure!(session.is_finished(), "interrupted; the same command resumes after the games in {file}");
    printed?;
    if setup.pdn.is_none() {
        session.journal.remove();
    }
    log.check()
}

fn open_session<'a>(plan: &'a Plan, pdn: Option<&Path>, force: Force) -> Result<Session<'a>> {
    let identity = Identity::of_plan(plan);
    let refusal = |path: &Path| format!("cannot save the match to {}", path.display());
    let journal = match pdn {
        Some(path) => saved::journal::open(path).with_context(|| refusal(path))?,
        None => {
            // The current folder may be read-only, or the same command may be running there.
            let name = scratch_name(plan, &identity);
            let places = [name.clone(), env::temp_dir().join(&name)];
            saved::journal::open(&places[0])
                .or_else(|_| saved::journal::open(&places[1]))
                .with_context(|| refusal(&name))?
        }
    };
    let refusal = refusal(journal.path());
    Session::resume(plan, identity, journal, force).context(refusal)
}

/// A name that the same command arrives at again, and no other command does.
fn scratch_name(plan: &Plan, identity: &Identity) -> PathBuf {
    // Unfinished matches are found by it, so its form must not change.
    let values: Vec<&String> = identity.tags().map(|(_, value)| value).collect();
    let command = format!("Identity({values:?}) {} {:?} {:?}", plan.games, plan.shard, plan.sprt);
    format!("unfinished-match-{:08x}.pdn", crc32fast::hash(command.as_bytes())).into()
}
