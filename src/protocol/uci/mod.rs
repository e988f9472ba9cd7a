//! The UCI-style dialect and its UGI twin, which differ only in the handshake.

pub(crate) mod arguments;
mod go;
mod text;

use std::num::NonZeroUsize;
use std::sync::OnceLock;
use std::time::Duration;

use anyhow::{Result, bail};

use super::dialect::{AUTHOR, Dialect, NAME, VERSION};
use super::inbox::{Mode, Signal, Turn};
use super::setup::{Setup, read_small_count};
use crate::engine::{Engine, Goal, OptionId, TABLE};
use crate::notation::{Excerpt, Printable, perft_text};
use crate::rules::{self, Color, Game};
use crate::system::{Instant, admit_input};
use go::Go;

/// Half a count is of no use, so signals reach `go perft` only after this long: `go perft 8`, `quit` gets its answer.
const PERFT_GRACE: Duration = Duration::from_millis(250);

#[derive(Default)]
pub struct Uci {
    engine: Engine,
    setup: Setup,
}

impl Dialect for Uci {
    const PONG: &str = "readyok";

    fn signal(line: &str) -> Option<Signal> {
        match line.to_ascii_lowercase().as_str() {
            "isready" => Some(Signal::Ping),
            "ponderhit" => Some(Signal::PonderHit),
            "stop" => Some(Signal::Stop),
            "quit" => Some(Signal::Quit),
            _ => None,
        }
    }

    fn get_ready(&mut self, turn: &Turn) {
        if let Err(error) = self.engine.load_databases() {
            complain(&error.into(), turn);
        }
    }

    fn execute(&mut self, command: &str, rest: Result<&str>, turn: &Turn) {
        let result = match command {
            "position" => self.setup.set(rest.and_then(|rest| arguments::game(rest, self.engine.rules()))),
            "go" => self.go(rest, turn),
            _ => rest.and_then(|rest| self.answer(command, rest, turn)),
        };
        if let Err(error) = result {
            complain(&error, turn);
        }
    }
}

impl Uci {
    fn game(&mut self) -> Result<&Game> {
        self.setup.game(self.engine.rules())
    }

    fn answer(&mut self, command: &str, rest: &str, turn: &Turn) -> Result<()> {
        match (command, rest) {
            ("setoption", _) => {
                let (name, value) = arguments::option(rest)?;
                self.engine.set_option(OptionId::named(name)?, value)?;
            }
            ("query", _) => self.query(rest, turn)?,
            ("moves", _) => turn.say(text::moves(self.game()?, arguments::square(rest)?)),
            ("uci" | "ugi", "") => {
                turn.say(format!("id name {NAME} {VERSION}\nid author {AUTHOR}"));
                TABLE.iter().map(text::option).for_each(|line| turn.say(line));
                turn.say(format!("{command}ok"));
            }
            ("ucinewgame" | "uginewgame", "") => {
                self.engine.new_game();
                self.setup = Setup::default();
            }
            ("d", "") => turn.say(text::diagram(self.game()?)),
            ("eval", "") => {
                let position = self.game()?.position();
                turn.say(format!("eval {}", self.engine.evaluate(&position)));
            }
            ("help", _) => turn.say(text::help()),
            ("hub", _) => bail!("hub must be the first command"),
            (
                "uci" | "ugi" | "ucinewgame" | "uginewgame" | "d" | "eval" | "isready" | "ponderhit" | "stop" | "quit",
                _,
            ) => {
                bail!("{command} takes no arguments, but got {}", Excerpt(rest))
            }
            _ => bail!("unknown command {}; type help for a list", Excerpt(command)),
        }
        Ok(())
    }

    /// With no position it still responds, as if the game had been abandoned: an arena waits for nothing else.
    fn query(&mut self, question: &str, turn: &Turn) -> Result<()> {
        let (respond, abandoned): (fn(&Game) -> String, _) = match question.to_ascii_lowercase().as_str() {
            "p1turn" => (|game| (game.position().turn() == Color::Black).to_string(), "false"),
            "gameover" => (|game| game.outcome().is_some().to_string(), "true"),
            "result" => (|game| text::result(game.outcome()).to_owned(), "none"),
            "reason" => (|game| text::reason(game.outcome()).to_owned(), "none"),
            "fen" => (|game| game.position().to_string(), "none"),
            _ => bail!("query needs p1turn, gameover, result, reason or fen, not {}", Excerpt(question)),
        };
        turn.say(format!(
            "response {}",
            self.game().map(respond).inspect_err(|error| complain(error, turn)).as_deref().unwrap_or(abandoned)
        ));
        Ok(())
    }

    fn go(&mut self, rest: Result<&str>, turn: &Turn) -> Result<()> {
        if let Some(depth) = rest.as_ref().ok().and_then(|rest| arguments::after_keyword(rest, "perft")) {
            return self.perft(read_small_count("perft", depth)?, turn);
        }
        let answer = rest.and_then(|rest| self.search(rest, turn)).inspect_err(|error| complain(error, turn));
        turn.say(format!("bestmove {}", answer.ok().flatten().as_deref().unwrap_or("(none)")));
        Ok(())
    }

    /// What follows `bestmove`, if there is a move.
    fn search(&mut self, rest: &str, turn: &Turn) -> Result<Option<String>> {
        let game = self.setup.game(self.engine.rules())?;
        let Go { request, skipped, borrows_clock, level } = Go::read(rest, game)?;
        let (position, shows_wdl) = (game.position(), self.engine.options().show_wdl);
        let note = |text: &str| turn.say(format!("info string {text}"));
        if !skipped.is_empty() {
            note(&format!("skipped {}, which go does not know", Excerpt(&skipped.join(" "))));
        }
        if borrows_clock {
            note(&format!("{} is to move and has no clock, so {}'s is used", position.turn(), !position.turn()));
        }
        let progress = |report: &_| text::info(report, &position, shows_wdl).for_each(|line| turn.say(line));
        let usual_level = self.engine.options().level;
        level.map(|level| self.engine.set_option(OptionId::Level, level)).transpose()?;
        let report = turn.search(&mut self.engine, game, &request, &note, &progress);
        self.engine.configure(|options| options.level = usual_level)?;
        if let (Goal::Mate(moves), true) = (request.goal, report.is_mate_refuted) {
            note(&format!("there is no mate in {moves}"));
        }

        Ok(report.best_move().map(|best| match report.ponder_move().filter(|_| self.engine.options().ponder) {
            Some(reply) => format!("{} ponder {}", position.route(best), position.after(best).route(reply)),
            None => position.route(best).to_string(),
        }))
    }

    fn perft(&mut self, depth: u32, turn: &Turn) -> Result<()> {
        let (started, search) = (Instant::now(), OnceLock::new());
        let is_stopped = || {
            admit_input();
            started.elapsed() > PERFT_GRACE && search.get_or_init(|| turn.begin(Mode::Think, true)).is_stopped()
        };
        let counts = rules::divide(self.game()?, depth, NonZeroUsize::MIN, &is_stopped)?;
        drop(search);
        turn.say(perft_text(&counts));
        Ok(())
    }
}

fn complain(error: &anyhow::Error, turn: &Turn) {
    turn.say(format!("info string error: {:#}", Printable(error)));
}
