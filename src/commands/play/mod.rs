//! `crownhead play`: a game against the engine, on a full-screen board or in plain lines.

mod command;
mod contest;
mod game_file;
mod opponent;
mod plain;
mod saving;
mod screen;
mod session;
mod strength;
mod view;

use std::io::{self, IsTerminal, Write};
use std::num::{NonZeroU8, NonZeroUsize};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};

use crate::engine::{Engine, OptionId};
use crate::notation::Printable;
use crate::rules::Rules;
use crate::support::endgame_flags::EndgameFlags;
use crate::support::house_rules::GameFlags;
use crate::support::setting::Setting;
use crate::support::signals;
use contest::{Contest, Side};
pub use game_file::resave;
use opponent::Opponent;
use saving::Archive;
use session::Session;
use strength::{Level, Strength};

/// The lines that a study shows, unless an option says otherwise.
const STUDY_LINES: usize = 3;
/// Enough to vary the games, and too little to weaken them.
const BOOK_MARGIN: usize = 4;

#[derive(clap::Args)]
pub struct Args {
    /// Your side, or both to study with the engine's best lines [default: the side to move]
    #[arg(long, value_name = "black|white|both")]
    side: Option<Side>,
    /// The engine's strength, from 1 for a beginner to 10 for full strength [default: 3; with --depth or --option, 10]
    #[arg(long)]
    level: Option<Level>,
    /// Plies that the engine searches for each move
    #[arg(long, value_name = "N", value_parser = strength::parse_depth)]
    depth: Option<NonZeroU8>,
    /// Set an option of the engine, such as Search=minimax or Eval=material; may be repeated
    #[arg(long = "option", value_name = "NAME=VALUE", value_parser = parse_option)]
    options: Vec<Setting>,
    #[command(flatten)]
    start: GameFlags,
    /// Go on with the game in a PDN file
    #[arg(long, value_name = "FILE", allow_hyphen_values = true, conflicts_with_all = ["fen", "HouseRules"])]
    resume: Option<PathBuf>,
    /// Which game to resume, from 1, if the file has several
    #[arg(long, value_name = "N", requires = "resume")]
    game: Option<NonZeroUsize>,
    /// Milliseconds for a hint, and for a move at level 10 unless --depth is given [default: 1000]
    #[arg(long, value_name = "MS", value_parser = clap::value_parser!(u64).range(1..))]
    movetime: Option<u64>,
    /// Makes the choices of the book and of levels 1 to 9 repeatable [default: random]
    #[arg(long, value_parser = clap::value_parser!(u32).range(..=i64::from(contest::MAX_SEED)))]
    seed: Option<u32>,
    #[command(flatten)]
    endgames: EndgameFlags,
    /// Use plain lines even on a terminal, as for a screen reader
    #[arg(long)]
    plain: bool,
}

/// An engine is asked at once, so that a bad option is wrong usage.
fn parse_option(text: &str) -> Result<Setting> {
    let option: Setting = text.parse()?;
    // Clap shows only the outermost layer of an error.
    option.apply(&mut Engine::new()).map(|()| option).map_err(|error| anyhow!("{:#}", Printable(error)))
}

pub fn run(args: Args) -> Result<()> {
    let is_attended = io::stdin().is_terminal();
    let is_dumb = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
    let has_screen = is_attended && io::stdout().is_terminal() && !is_dumb && !args.plain;
    let mut archive = Archive::default();
    let (contest, engine) = set_up(&args, &mut archive)?;
    let is_own_book = |option: &Setting| OptionId::named(&option.name).is_ok_and(|id| id == OptionId::OwnBook);
    let own_book = args.options.iter().any(is_own_book).then_some(engine.options().own_book);
    let opponent = Opponent::new(engine, args.movetime.map(Duration::from_millis), own_book, has_screen);
    let mut session = Session::new(contest, opponent, archive, is_attended);

    signals::catch()?;
    let played = if has_screen { screen::run(&mut session) } else { plain::run(&mut session, is_attended) };
    // The game is kept even if the terminal has gone.
    let kept = session.close(&mut io::stdout());
    played.and(kept)?;
    Ok(io::stdout().flush()?)
}

/// The flags overrule a saved game, and the options overrule the flags.
fn set_up(args: &Args, archive: &mut Archive) -> Result<(Contest, Engine)> {
    let mut contest = match &args.resume {
        Some(path) => archive
            .resume(path, args.game, args.side == Some(Side::Both))
            .with_context(|| format!("cannot resume {}", path.display()))?,
        None => Contest::new(args.start.game(Rules::STANDARD)),
    };
    contest.take_side(args.side.unwrap_or(contest.side));
    if let Some(level) = args.level {
        contest.strength = Strength::new(level);
    } else if args.depth.is_some() || (args.resume.is_none() && !args.options.is_empty()) {
        contest.strength.level = Level::FULL;
    }
    let mut engine = Engine::new();
    engine.configure(|options| {
        contest.strength.apply(options);
        (options.seed, options.multi_pv) = (args.seed.unwrap_or(contest.seed) as usize, STUDY_LINES);
        options.book_margin = BOOK_MARGIN;
    })?;
    args.endgames.apply(&mut engine)?;
    engine.take_announcement().iter().for_each(|text| crate::support::progress::note(text));
    args.options.iter().try_for_each(|option| option.apply(&mut engine))?;
    engine.load_databases()?;

    contest.strength = Strength::of_options(engine.options(), args.depth.or(contest.strength.depth));
    contest.seed = engine.options().seed as u32;
    if args.resume.is_none() {
        contest.game = args.start.game(engine.rules());
    }
    ensure!(args.resume.is_none() || engine.rules() == Rules::STANDARD, "a resumed game keeps its own house rules");
    Ok((contest, engine))
}
