//! The Hub dialect.

mod level;
pub(crate) mod notation;
pub(crate) mod syntax;

use anyhow::{Context, Result};

use super::dialect::{AUTHOR, Dialect, NAME, VERSION};
use super::inbox::{Signal, Turn};
use super::setup::{Setup, replay};
use crate::engine::{Analysis, Engine, Kind, OptionId, TABLE};
use crate::notation::Excerpt;
use crate::rules::{Game, Position};
use level::Level;
use notation::{move_text, moves_text, read_move, read_position, score_text};
use syntax::{Arguments, parameter_name, quoted};

#[derive(Default)]
pub struct Hub {
    engine: Engine,
    setup: Setup,
    level: Level,
}

impl Dialect for Hub {
    const PONG: &str = "pong";

    fn signal(line: &str) -> Option<Signal> {
        match line.split_whitespace().next()?.to_ascii_lowercase().as_str() {
            "ping" => Some(Signal::Ping),
            "ponder-hit" => Some(Signal::PonderHit),
            "stop" => Some(Signal::Stop),
            "quit" => Some(Signal::Quit),
            _ => None,
        }
    }

    fn execute(&mut self, command: &str, rest: Result<&str>, turn: &Turn) {
        let arguments = rest.and_then(Arguments::read);
        if let Ok(arguments) = &arguments
            && let Some(skipped) = level::skipped(command, arguments)
        {
            note(&format!("skipped {}, which {command} does not know", Excerpt(&skipped)), turn);
        }
        // A client waits for the closing line whatever else it is told, so that comes even after an error.
        let (result, closing) = match command {
            "hub" => (arguments.map(|_| self.introduce(turn)), Some("wait".to_owned())),
            "init" => (arguments.and_then(|_| Ok(self.engine.load_databases()?)), Some("ready".to_owned())),
            "set-param" => (arguments.and_then(|arguments| self.set_parameter(&arguments)), None),
            "new-game" => (arguments.map(|_| self.engine.new_game()), None),
            "pos" => (self.setup.set(arguments.and_then(|arguments| self.read_game(&arguments))), None),
            "level" => (self.level.set(arguments), None),
            "go" => match arguments.and_then(|arguments| self.search(&arguments, turn)) {
                Ok(answer) => (Ok(()), Some(answer)),
                Err(error) => (Err(error), Some("done move=none".to_owned())),
            },
            // A signal gets here only in a line that cannot be read.
            _ if Self::signal(command).is_some() => (arguments.map(drop), None),
            // The protocol has unknown commands ignored.
            _ => return,
        };
        if let Err(error) = result {
            turn.say(format!("error message={}", quoted(&error)));
        }
        closing.into_iter().for_each(|line| turn.say(line));
    }
}

impl Hub {
    fn introduce(&self, turn: &Turn) {
        turn.say(format!("id name={NAME} version={VERSION} author={}", quoted(AUTHOR)));
        for row in TABLE {
            let value = (row.text)(self.engine.options());
            let rest = match row.kind {
                Kind::Check => format!("{value} type=bool"),
                Kind::Spin(min, max) => format!("{value} type=int min={min} max={max}"),
                Kind::Combo(words) => format!("{value} type=enum values={}", quoted(&words().join(" "))),
                Kind::Path => format!("{} type=string", quoted(&value)),
            };
            turn.say(format!("param name={} value={rest}", parameter_name(row.name)));
        }
    }

    fn set_parameter(&mut self, arguments: &Arguments) -> Result<()> {
        let (name, value) = (arguments.require("name")?, arguments.require("value")?);
        Ok(self.engine.set_option(OptionId::named(name)?, value)?)
    }

    fn read_game(&self, arguments: &Arguments) -> Result<Game> {
        let moves = arguments.get("moves").unwrap_or_default().split_whitespace();
        replay(read_position(arguments.require("pos")?)?.into(), self.engine.rules(), moves, read_move)
    }

    /// The `done` line.
    fn search(&mut self, arguments: &Arguments, turn: &Turn) -> Result<String> {
        let request = self.level.for_search(arguments)?;
        let game = self.setup.game(self.engine.rules())?;
        let wdl_of = self.engine.options().show_wdl.then(|| game.position());
        let progress = |report: &_| show_progress(report, wdl_of, turn);
        let report = turn.search(&mut self.engine, game, &request, &|text| note(text, turn), &progress);
        let best = report.best_move().context("the game is over: the side to move has lost")?;
        let ponder = report.ponder_move().map(|reply| format!(" ponder={}", move_text(reply)));
        Ok(format!("done move={}{}", move_text(best), ponder.unwrap_or_default()))
    }
}

fn note(message: &str, turn: &Turn) {
    turn.say(format!("info message={}", quoted(message)));
}

/// The best line comes last, because a client that knows of only one keeps the last.
fn show_progress(report: &Analysis, wdl_of: Option<Position>, turn: &Turn) {
    for (index, line) in report.lines.iter().enumerate().rev() {
        let rank = if report.lines.len() > 1 { format!(" multi-pv={}", index + 1) } else { String::new() };
        // pydraughts fails on a word without a value.
        let bound = line.bound.word().map(|word| format!(" bound={word}")).unwrap_or_default();
        let wdl = wdl_of.map(|position| format!(" wdl={}", quoted(&line.chances(&position)))).unwrap_or_default();
        turn.say(format!(
            "info depth={}{rank} score={}{bound}{wdl} nodes={} time={:.3} nps={:.1} pv={}",
            report.depth,
            score_text(line.score),
            report.nodes,
            report.elapsed.as_secs_f64(),
            report.nodes_per_second() as f64 / 1e6,
            quoted(&moves_text(&line.moves, " ")),
        ));
    }
}
