//! Talking to a player. A library speaks the same text protocol as an engine, through `crownhead host`.

mod dialect;
mod fault;
mod lifeline;
mod process;
mod program;
mod setting;
mod thought;

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Error, Result, anyhow, bail};

use super::limit::{Allowance, Limit};
use crate::rules::{Game, Rules};
use dialect::Dialect;
use fault::Interrupted;
pub use fault::{Failure, Fault};
use process::{Line, Process, Silence};
pub use program::Program;
pub use setting::Setting;
pub use thought::{Evaluation, Thought};

/// An engine that has ignored `uci` for this long is also greeted with `ugi`.
const SECOND_GREETING: Duration = Duration::from_secs(1);

/// A player as the command line describes it.
#[derive(Clone, Debug)]
pub struct Entrant {
    pub program: Program,
    pub name: Option<String>,
    pub settings: Vec<Setting>,
    pub limit: Limit,
    /// How long an answer that is due may take.
    pub timeout: Duration,
}

impl Entrant {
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
    pub fn start(entrant: &Entrant, rules: Rules, stop: &'a AtomicBool) -> Result<Self> {
        loop {
            let started = Self::launch(entrant, stop).and_then(|player| player.configure(entrant, rules));
            if !started.as_ref().is_err_and(Error::is::<Interrupted>) || stop.load(Ordering::Relaxed) {
                return started;
            }
        }
    }

    pub fn new_game(&mut self) -> Result<(), Failure> {
        self.process.send(&self.dialect.new_game());
        self.synchronise().map(drop).map_err(|silence| self.failure(silence, "'isready'", self.timeout))
    }

    /// Asks for a move, and returns it as it was written. An answer later than `patience` is a hang.
    pub fn think(
        &mut self,
        game: &Game,
        allowance: Allowance,
        patience: Duration,
    ) -> Result<(String, Thought), Failure> {
        let request = self.dialect.search(game, allowance);
        self.process.discard_output();
        let start = Instant::now();
        self.process.send(&request);
        let mut thought = Thought::default();
        let mut complaint = None;
        loop {
            let Line { text, arrived } =
                self.process.receive(start + patience).map_err(|silence| self.failure(silence, "'go'", patience))?;
            complaint = error_in(&text).map(str::to_owned).or(complaint);
            match text.split_once(' ').unwrap_or((&text, "")) {
                ("info", info) => thought.update(info),
                ("bestmove", rest) => {
                    thought.time = arrived.saturating_duration_since(start);
                    return match (rest.split_whitespace().next().unwrap_or_default(), complaint) {
                        ("(none)", Some(complaint)) => Err(Failure::Fault(Fault::IllegalMove, complaint)),
                        (written, _) => Ok((written.to_owned(), thought)),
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

    fn launch(entrant: &Entrant, stop: &'a AtomicBool) -> Result<Self> {
        let greeted = |dialect| -> Result<_> {
            let process = Process::spawn(entrant.program.command()?, stop)?;
            let (options, unknown_rules) = Default::default();
            let mut player = Self { process, dialect, timeout: entrant.timeout, options, name: None, unknown_rules };
            Ok((player.greet(), player))
        };
        let (greeting, mut player) = match greeted(Dialect::Uci)? {
            // Some engines exit at a first word that they do not know.
            (Err(Silence::Ended), _) => greeted(Dialect::Ugi)?,
            first => first,
        };
        greeting.map_err(|silence| player.cannot_start(silence, "'uci' or 'ugi'"))?;
        player.synchronise().map_err(|silence| player.cannot_start(silence, "'isready'"))?;
        Ok(player)
    }

    fn configure(mut self, entrant: &Entrant, rules: Rules) -> Result<Self> {
        // Libraries take a time as an average too. The user's own settings come later, and overrule this.
        let average = Setting::average_move_time();
        if matches!(entrant.limit, Limit::MoveTime(_)) && self.options.contains(&average.name) {
            self.set(&average)?;
        }
        for setting in &entrant.settings {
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

    fn greet(&mut self) -> Result<(), Silence> {
        let start = Instant::now();
        let mut second_greeting = (self.dialect == Dialect::Uci).then(|| start + SECOND_GREETING.min(self.timeout / 2));
        self.process.send(self.dialect.greeting());
        loop {
            let text = match self.process.receive(second_greeting.unwrap_or(start + self.timeout)) {
                Err(Silence::TimedOut) if second_greeting.take().is_some() => {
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
        self.synchronise().map_err(|silence| self.cannot_start(silence, &format!("'setoption name {name}'")))
    }

    /// Waits until the player has dealt with all that it was sent, and returns the first error that it reported.
    fn synchronise(&mut self) -> Result<Option<String>, Silence> {
        self.process.send("isready");
        let deadline = Instant::now() + self.timeout;
        let mut complaint = None;
        loop {
            let text = self.process.receive(deadline)?.text;
            if text == "readyok" {
                return Ok(complaint);
            }
            // An engine that was slow to start may answer both greetings, and then speaks the later dialect.
            self.dialect = Dialect::acknowledged_by(&text).unwrap_or(self.dialect);
            complaint = complaint.or_else(|| error_in(&text).map(str::to_owned));
        }
    }

    fn failure(&mut self, silence: Silence, request: &str, waited: Duration) -> Failure {
        match silence {
            Silence::Ended => Failure::Fault(Fault::Crash, self.process.epitaph()),
            Silence::TimedOut => {
                let seconds = waited.as_secs_f64();
                Failure::Fault(Fault::Hang, format!("no answer to {request} in {seconds:.1} s (see --timeout)"))
            }
            Silence::Stopped | Silence::Suspended => Failure::Interrupted,
        }
    }

    fn cannot_start(&mut self, silence: Silence, request: &str) -> Error {
        match self.failure(silence, request, self.timeout) {
            Failure::Fault(_, details) => anyhow!(details),
            Failure::Interrupted => anyhow!(Interrupted),
        }
    }
}

fn error_in(line: &str) -> Option<&str> {
    line.strip_prefix("info string error:").map(str::trim)
}
