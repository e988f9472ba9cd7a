//! Talking to a player. A library speaks the same text protocol as an engine, through `crownhead host`.

mod dialect;
mod fault;
mod move_info;
mod process;
mod process_group;
mod program;
mod setting;

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Error, Result, anyhow, bail};

use super::limit::{Limit, MoveLimit};
use crate::rules::{Game, Rules};
use dialect::Dialect;
use fault::Interrupted;
pub use fault::{Failure, Fault};
pub use move_info::{Evaluation, MoveInfo};
use process::{Line, NoLine, Process};
pub use program::Program;
pub use setting::Setting;

/// An engine that has ignored `uci` for this long is also greeted with `ugi`.
const SECOND_GREETING: Duration = Duration::from_secs(1);

/// A player as the command line describes it.
#[derive(Clone, Debug)]
pub struct PlayerSpec {
    pub program: Program,
    pub name: Option<String>,
    pub settings: Vec<Setting>,
    pub limit: Limit,
    /// How long an answer that is due may take.
    pub timeout: Duration,
}

impl PlayerSpec {
    /// What a user should know about another engine's library, which calls itself `name`.
    pub fn warnings(&self, name: Option<&str>) -> Vec<&'static str> {
        let is_hurried = matches!(self.limit, Limit::MoveTime(time) if time < Duration::from_millis(50));
        let warnings = [
            (is_hurried, "may look at its clock too rarely to play well below 50 ms a move"),
            (!self.settings.is_empty(), "may keep these options after the match, as Cake does in the registry"),
        ];
        let is_foreign = self.program.is_library() && !name.is_some_and(|name| name.starts_with("Crownhead"));
        warnings.into_iter().filter_map(|(applies, text)| (is_foreign && applies).then_some(text)).collect()
    }
}

/// A running player.
pub struct Player<'a> {
    process: Process<'a>,
    dialect: Dialect,
    timeout: Duration,
    /// The names of the options that it listed.
    options: Vec<String>,
    /// What it calls itself.
    pub name: Option<String>,
    /// The house rules that it could not be told.
    pub unknown_rules: Vec<Setting>,
}

impl<'a> Player<'a> {
    /// Starts the process and sets its options. Every wait, now and later, ends soon after `stop` is set.
    pub fn start(spec: &PlayerSpec, rules: Rules, stop: &'a AtomicBool) -> Result<Self> {
        loop {
            let started = Self::launch(spec, stop).and_then(|player| player.configure(spec, rules));
            if !started.as_ref().is_err_and(Error::is::<Interrupted>) || stop.load(Ordering::Relaxed) {
                return started;
            }
        }
    }

    pub fn new_game(&mut self) -> Result<(), Failure> {
        self.process.send(&self.dialect.new_game());
        self.synchronise().map(drop).map_err(|cause| self.failure(cause, "'isready'", self.timeout))
    }

    /// Asks for a move, and returns it as it was written. An answer later than `time_allowed` is a hang.
    pub fn think(
        &mut self,
        game: &Game,
        move_limit: MoveLimit,
        time_allowed: Duration,
    ) -> Result<(String, MoveInfo), Failure> {
        let request = self.dialect.search(game, move_limit);
        self.process.discard_output();
        let start = Instant::now();
        self.process.send(&request);
        let mut move_info = MoveInfo::default();
        let mut error = None;
        loop {
            let Line { text, arrived } = self
                .process
                .receive(start + time_allowed)
                .map_err(|cause| self.failure(cause, "'go'", time_allowed))?;
            error = error_in(&text).map(str::to_owned).or(error);
            match text.split_once(' ').unwrap_or((&text, "")) {
                ("info", info) => move_info.update(info),
                ("bestmove", rest) => {
                    move_info.time = arrived.saturating_duration_since(start);
                    return match (rest.split_whitespace().next().unwrap_or_default(), error) {
                        ("(none)", Some(error)) => Err(Failure::Fault(Fault::IllegalMove, error)),
                        (written, _) => Ok((written.to_owned(), move_info)),
                    };
                }
                _ => {}
            }
        }
    }

    /// Lets the player exit in its own way, which dropping or killing it does not.
    pub fn quit(mut self) {
        self.process.send("quit");
        self.process.await_exit();
    }

    pub fn process_id(&self) -> u32 {
        self.process.id()
    }

    pub fn kill(&mut self) {
        self.process.kill();
    }

    fn launch(spec: &PlayerSpec, stop: &'a AtomicBool) -> Result<Self> {
        let greeted = |dialect| -> Result<_> {
            let process = Process::spawn(spec.program.command()?, stop)?;
            let (options, unknown_rules) = Default::default();
            let mut player = Self { process, dialect, timeout: spec.timeout, options, name: None, unknown_rules };
            Ok((player.greet(), player))
        };
        let (greeting, mut player) = match greeted(Dialect::Uci)? {
            // Some engines exit at a first word that they do not know.
            (Err(NoLine::Ended), _) => greeted(Dialect::Ugi)?,
            first => first,
        };
        greeting.map_err(|cause| player.cannot_start(cause, "'uci' or 'ugi'"))?;
        player.synchronise().map_err(|cause| player.cannot_start(cause, "'isready'"))?;
        Ok(player)
    }

    fn configure(mut self, spec: &PlayerSpec, rules: Rules) -> Result<Self> {
        // Libraries take a time as an average too. The user's own settings come later, and overrule this.
        let average = Setting::average_move_time();
        if matches!(spec.limit, Limit::MoveTime(_)) && self.options.contains(&average.name) {
            self.set(&average)?;
        }
        for setting in &spec.settings {
            if let Some(refusal) = self.set(setting)? {
                bail!("cannot set {setting}: {refusal}");
            }
        }
        for rule in Setting::for_rules(rules) {
            if self.set(&rule)?.is_some() {
                self.unknown_rules.push(rule);
            }
        }
        Ok(self)
    }

    fn greet(&mut self) -> Result<(), NoLine> {
        let start = Instant::now();
        let mut second_greeting = (self.dialect == Dialect::Uci).then(|| start + SECOND_GREETING.min(self.timeout / 2));
        self.process.send(self.dialect.greeting());
        loop {
            let text = match self.process.receive(second_greeting.unwrap_or(start + self.timeout)) {
                Err(NoLine::TimedOut) if second_greeting.take().is_some() => {
                    self.process.send(Dialect::Ugi.greeting());
                    continue;
                }
                line => line?.text,
            };
            if let Some(dialect) = Dialect::acknowledged_by(&text) {
                self.dialect = dialect;
                return Ok(());
            } else if let Some(name) = text.strip_prefix("id name ") {
                self.name = Some(format!("{:.60}", name.trim()));
                second_greeting = None;
            } else if let Some(option) = text.strip_prefix("option name ") {
                self.options.push(option.split_once(" type ").map_or(option, |(name, _)| name).trim().to_owned());
            }
        }
    }

    /// Returns the reason if the player does not take the option.
    fn set(&mut self, Setting { name, value }: &Setting) -> Result<Option<String>> {
        // Libraries list no options, and neither do the simplest engines.
        let listed = self.options.iter().find(|option| option.eq_ignore_ascii_case(name));
        if listed.is_none() && !self.options.is_empty() {
            return Ok(Some(format!("its options are {}", self.options.join(", "))));
        }
        self.process.send(&format!("setoption name {} value {value}", listed.unwrap_or(name)));
        self.synchronise().map_err(|cause| self.cannot_start(cause, &format!("'setoption name {name}'")))
    }

    /// Waits until the player has dealt with all that it was sent, and returns the first error that it reported.
    fn synchronise(&mut self) -> Result<Option<String>, NoLine> {
        self.process.send("isready");
        let deadline = Instant::now() + self.timeout;
        let mut error = None;
        loop {
            let text = self.process.receive(deadline)?.text;
            if text == "readyok" {
                return Ok(error);
            }
            // An engine that was slow to start may answer both greetings, and then speaks the later dialect.
            self.dialect = Dialect::acknowledged_by(&text).unwrap_or(self.dialect);
            error = error.or_else(|| error_in(&text).map(str::to_owned));
        }
    }

    fn failure(&mut self, cause: NoLine, request: &str, waited: Duration) -> Failure {
        match cause {
            NoLine::Ended => Failure::Fault(Fault::Crash, self.process.describe_exit()),
            NoLine::TimedOut => {
                let seconds = waited.as_secs_f64();
                Failure::Fault(Fault::Hang, format!("no answer to {request} in {seconds:.1} s (see --timeout)"))
            }
            NoLine::Stopped | NoLine::Suspended => Failure::Interrupted,
        }
    }

    fn cannot_start(&mut self, cause: NoLine, request: &str) -> Error {
        match self.failure(cause, request, self.timeout) {
            Failure::Fault(_, details) => anyhow!(details),
            Failure::Interrupted => anyhow!(Interrupted),
        }
    }
}

fn error_in(line: &str) -> Option<&str> {
    line.strip_prefix("info string error:").map(str::trim)
}
