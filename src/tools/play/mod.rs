//! `crownhead play`: a game against the engine, on a full-screen board or in plain lines.

mod command;
mod contest;
mod opponent;
mod plain;
mod saving;
mod screen;
mod session;
mod signals;
mod view;

use std::io::{self, IsTerminal, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};

use super::house_rules::HouseRules;
use crate::notation::parse_fen;
use crate::rules::{Color, Game, Position};
use contest::{Contest, Level};
use opponent::Opponent;
use saving::Archive;
use session::Session;

#[derive(clap::Args)]
pub struct Args {
    /// Your side; Black moves first [default: the side to move]
    #[arg(long, value_name = "black|white", value_parser = command::parse_side)]
    side: Option<Color>,
    /// The engine's strength, from 1 for a beginner to 10 for full strength [default: 3]
    #[arg(long)]
    level: Option<Level>,
    /// The position, if not the start
    #[arg(long, value_parser = parse_fen)]
    fen: Option<Position>,
    #[command(flatten)]
    house_rules: HouseRules,
    /// Go on with the game in a PDN file
    #[arg(long, value_name = "FILE", allow_hyphen_values = true, conflicts_with_all = ["fen", "HouseRules"])]
    resume: Option<PathBuf>,
    /// Which game to resume, from 1, if the file has several
    #[arg(long, value_name = "N", requires = "resume")]
    game: Option<NonZeroUsize>,
    /// Milliseconds for a hint, and for a move at level 10
    #[arg(long, value_name = "MS", default_value = "1000", value_parser = clap::value_parser!(u64).range(1..))]
    movetime: u64,
    /// Makes the choices of levels 1 to 9 repeatable [default: random]
    #[arg(long, value_parser = clap::value_parser!(u32).range(..=i64::from(contest::MAX_SEED)))]
    seed: Option<u32>,
    /// A folder of endgame databases, for hints and level 10
    #[arg(long, value_name = "DIR")]
    endgame_path: Option<String>,
    /// Use plain lines even on a terminal, as for a screen reader
    #[arg(long)]
    plain: bool,
}

pub fn run(args: Args) -> Result<()> {
    let is_attended = io::stdin().is_terminal();
    let mut archive = Archive::default();
    let mut contest = match &args.resume {
        Some(path) => archive.resume(path, args.game).with_context(|| format!("cannot resume {}", path.display()))?,
        None => Contest::new(Game::new(args.fen.unwrap_or(Position::START), args.house_rules.rules())),
    };
    contest.level = args.level.unwrap_or(contest.level);
    contest.seed = args.seed.unwrap_or(contest.seed);
    contest.take_side(args.side.unwrap_or(contest.player));
    let opponent = Opponent::new(Duration::from_millis(args.movetime), args.endgame_path.as_deref())?;
    let mut session = Session::new(contest, opponent, archive, is_attended);

    signals::catch().context("cannot catch signals")?;
    let is_dumb = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
    let has_screen = is_attended && io::stdout().is_terminal() && !is_dumb && !args.plain;
    let played = if has_screen { screen::run(&mut session) } else { plain::run(&mut session, is_attended) };
    // The game is kept even if the terminal has gone.
    let kept = session.close(&mut io::stdout());
    played.and(kept)?;
    Ok(io::stdout().flush()?)
}
