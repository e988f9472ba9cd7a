//! Talking to a player. A library speaks the same text protocol as an engine, through `crownhead host`.

mod dialect;
mod fault;
pub mod limit;
pub mod log;
mod move_info;
mod process;
mod process_group;
mod program;
mod reply;
mod spec;

use std::time::{Duration, Instant};

use anyhow::{Error, Result, anyhow, bail};

use crate::notation::Printable;
use crate::rules::{Game, Move, Rules};
use crate::support::setting::Setting;
use crate::support::signals::is_interrupted;
pub use dialect::Dialect;
use fault::Interrupted;
pub use fault::{Failure, Fault};
use limit::{Limit, MoveLimit};
use log::Log;
pub use move_info::{Evaluation, MoveInfo};
use process::{Line, NoLine, Process};
pub use program::Program;
use reply::Reply;
pub use spec::PlayerSpec;

/// An engine that has ignored a greeting for this long gets the next dialect's.
const GREETING_TIME: Duration = Duration::from_secs(1);
/// Under `--movetime` a move may take this many times the request before the timeout starts to run.
const OVERSHOOT: u32 = 5;

/// A running player.
pub struct Player<'a> {
    pub spec: &'a PlayerSpec,
    pub process: Process,
    pub dialect: Dialect,
    /// The simplest Hub engines do not, because pydraughts never asks.
    answers_ping: bool,
    /// The names of the options that it listed.
    options: Vec<String>,
    /// What a Hub engine that plays several games calls ours.
    variant: Option<String>,
    /// What it calls itself.
    name: Option<String>,
    /// The house rules that it could not be told.
    unknown_rules: Vec<Setting>,
}

impl<'a> Player<'a> {
    /// Starts the process, greets it in `first` or a later dialect, and sets its options.
    ///
    /// Every wait, now and later, ends soon after an interrupt.
    pub fn start(spec: &'a PlayerSpec, first: Dialect, rules: Rules, log: &Log) -> Result<Self> {
        loop {
            let started = Self::launch(spec, first, log).and_then(|player| player.configure(rules));
            if !started.as_ref().is_err_and(Error::is::<Interrupted>) || is_interrupted() {
                return started;
            }
        }
    }

    pub fn new_game(&mut self) -> Result<(), Failure> {
        self.process.send(&self.dialect.new_game());
        self.synchronise().map(drop).map_err(|cause| self.failure(cause, self.dialect.ping(), self.spec.timeout))
    }

    /// Asks for a legal move. A clock may be overstepped by `margin`.
    pub fn think(&mut self, game: &Game, limit: MoveLimit, margin: Duration) -> Result<(Move, MoveInfo), Failure> {
        let time_allowed = match limit {
            MoveLimit::MoveTime(time) => time * OVERSHOOT + self.spec.timeout,
            MoveLimit::Clocks { own, .. } => own.remaining + margin,
            MoveLimit::Nodes(_) | MoveLimit::Depth(_) => self.spec.timeout,
        };
        let request = self.dialect.search(game, limit);
        self.process.discard_output();
        let start = Instant::now();
        self.process.send(&request);
        let (mut info, mut error) = (MoveInfo::default(), None);
        loop {
            let Line { text, arrived, .. } = match (self.process.receive(start + time_allowed), limit) {
                (Err(NoLine::TimedOut), MoveLimit::Clocks { own, .. }) => {
                    let details = format!("no move in the {} ms that it had left", own.remaining.as_millis());
                    return Err(self.fault(Fault::FlagFall, details));
                }
                (line, _) => line.map_err(|cause| self.failure(cause, "go", time_allowed))?,
            };
            match Reply::read(&text, self.dialect) {
                Reply::Error(cause) => error = Some(cause.to_owned()),
                Reply::Info(words) => info.update(words),
                Reply::HubInfo(arguments) => info.update_from_hub(&arguments),
                Reply::Move(None) => {
                    return Err(self.fault(Fault::IllegalMove, error.unwrap_or("it gave no move".into())));
                }
                Reply::Move(Some(written)) => {
                    info.time = arrived.saturating_duration_since(start);
                    let legal = self.dialect.read_move(written, game);
                    return Ok((legal.map_err(|error| self.fault(Fault::IllegalMove, format!("{error:#}")))?, info));
                }
                _ => {}
            }
        }
    }

    /// Lets the player exit in its own way, which dropping it does not.
    pub fn quit(mut self) {
        self.process.send("quit");
        self.process.await_exit();
    }

    pub fn name(&self) -> String {
        Printable(self.spec.name.as_ref().or(self.name.as_ref()).unwrap_or(&self.spec.program.text)).to_string()
    }

    /// What a user should know before it plays.
    pub fn warnings(&self) -> Vec<String> {
        let unknown = |rule: &Setting| format!("has no option {}, and plays without knowing that rule", rule.name);
        let of_library = self.spec.warnings(self.name.as_deref()).into_iter().map(str::to_owned);
        of_library.chain(self.unknown_rules.iter().map(unknown)).collect()
    }

    fn launch(spec: &'a PlayerSpec, dialect: Dialect, log: &Log) -> Result<Self> {
        let process = Process::spawn(spec.program.command()?, spec.id, log)?;
        let (options, variant, name, unknown_rules) = Default::default();
        let mut player = Self { spec, process, dialect, answers_ping: true, options, variant, name, unknown_rules };
        match (player.greet(), dialect.next()) {
            (Ok(()), _) => Ok(player),
            // Some engines exit at a word that they do not know.
            (Err(NoLine::Ended), Some(next)) => Self::launch(spec, next, log),
            (Err(NoLine::TimedOut), _) => {
                bail!(
                    "no answer to 'uci' or 'ugi' in {:.1} s, nor to 'hub' (see --timeout)",
                    spec.timeout.as_secs_f64()
                )
            }
            (Err(cause), _) => Err(player.cannot_start(cause, &dialect.to_string())),
        }
    }

    /// Sends one greeting after another, until the engine begins to answer.
    fn greet(&mut self) -> Result<(), NoLine> {
        let (deadline, interval) = (Instant::now() + self.spec.timeout, GREETING_TIME.min(self.spec.timeout / 3));
        let (mut untried, mut due) = (Some(self.dialect), Instant::now());
        loop {
            if let Some(dialect) = untried.filter(|_| Instant::now() >= due) {
                self.process.send(&dialect.to_string());
                (self.dialect, untried, due) = (dialect, dialect.next(), Instant::now() + interval);
            }
            let text = match self.process.receive(if untried.is_some() { due } else { deadline }) {
                Err(NoLine::TimedOut) if untried.is_some() => continue,
                line => line?.text,
            };
            match Reply::read_any(&text) {
                Reply::Greeted(Dialect::Hub) if self.dialect != Dialect::Hub && self.name.is_none() => {}
                Reply::Greeted(dialect) => {
                    self.dialect = dialect;
                    return Ok(());
                }
                Reply::Name(name) => (self.name, untried) = (Some(format!("{:.60}", name.trim())), None),
                Reply::Option(name, values) => {
                    let ours =
                        values.split(' ').find(|&value| name == "variant" && ["english", "american"].contains(&value));
                    self.variant = ours.map(str::to_owned).or(self.variant.take());
                    self.options.push(name.to_owned());
                }
                // Hub's form of a refusal shows what to send.
                Reply::Error(_) if text.starts_with("error message=") && untried.is_some() => {
                    (untried, due) = (Some(Dialect::Hub), Instant::now());
                }
                _ => {}
            }
        }
    }

    fn configure(mut self, rules: Rules) -> Result<Self> {
        if self.dialect == Dialect::Hub {
            // Whether it answers is known when it has answered `init`.
            self.answers_ping = false;
            self.process.send(self.dialect.ping());
        }
        self.synchronise().map_err(|cause| self.cannot_start(cause, "isready"))?;
        if let Some(value) = self.variant.take() {
            self.set(&Setting::new("variant", value))?;
        }
        // Libraries take a time as an average too. The user's own settings come later, and overrule this.
        let average = Setting::new("AverageMoveTime", true);
        if matches!(self.spec.limit, Limit::MoveTime(_)) && self.listed(&average.name).is_some() {
            self.set(&average)?;
        }
        // Databases load slowly, so their folder comes after the options that say how.
        let mut settings = Vec::from_iter(&self.spec.settings);
        settings.sort_by_key(|setting| setting.is_path());
        for setting in settings {
            if let Some(refusal) = self.set(setting)? {
                bail!("cannot set {setting}: {refusal}");
            }
        }
        for rule in Setting::for_rules(rules) {
            if self.set(&rule)?.is_some() {
                self.unknown_rules.push(rule);
            }
        }
        if self.dialect == Dialect::Hub {
            self.process.send("init");
            let refusal =
                self.await_reply(|it| matches!(it, Reply::Ready)).map_err(|cause| self.cannot_start(cause, "init"))?;
            // Without a pong, the error may be about the ping.
            if let Some(refusal) = refusal.filter(|_| self.answers_ping) {
                bail!("cannot set its options: {refusal}");
            }
        }
        Ok(self)
    }

    fn listed(&self, name: &str) -> Option<&str> {
        let key = self.dialect.option_key(name);
        self.options.iter().map(String::as_str).find(|option| self.dialect.option_key(option) == key)
    }

    /// Returns the reason if the player does not take the option.
    fn set(&mut self, Setting { name, value }: &Setting) -> Result<Option<String>> {
        // A library lists no options, but says which it does not take.
        let listed = self.listed(name);
        if listed.is_none() && !self.spec.program.is_library() {
            return Ok(Some(match self.options.join(", ") {
                options if options.is_empty() => "it lists no options".to_owned(),
                options => format!("its options are {options}"),
            }));
        }
        let command = self.dialect.set_option(listed.unwrap_or(name), value);
        self.process.send(&command);
        self.synchronise().map_err(|cause| self.cannot_start(cause, &format!("setoption name {name}")))
    }

    /// Waits until the player has dealt with all that it was sent, and returns the first error that it reported.
    fn synchronise(&mut self) -> Result<Option<String>, NoLine> {
        if !self.answers_ping {
            return Ok(None);
        }
        self.process.send(self.dialect.ping());
        self.await_reply(|reply| matches!(reply, Reply::Pong))
    }

    /// Returns the first error before the reply.
    fn await_reply(&mut self, is_awaited: fn(&Reply) -> bool) -> Result<Option<String>, NoLine> {
        let (deadline, mut error) = (Instant::now() + self.spec.timeout, None);
        loop {
            match Reply::read(&self.process.receive(deadline)?.text, self.dialect) {
                reply if is_awaited(&reply) => return Ok(error),
                // Errors before it were about the greetings.
                Reply::Pong => (self.answers_ping, error) = (true, None),
                // An engine that was slow to start may answer two greetings, and then speaks the later dialect.
                Reply::Greeted(dialect) => self.dialect = dialect,
                Reply::Error(cause) => error = error.or(Some(cause.to_owned())),
                _ => {}
            }
        }
    }

    fn fault(&self, fault: Fault, details: String) -> Failure {
        let place = self.process.place_in_log().map(|place| format!("; see {place}"));
        Failure::Fault(fault, details + &place.unwrap_or_default())
    }

    fn failure(&mut self, cause: NoLine, request: &str, waited: Duration) -> Failure {
        let (fault, details) = match cause {
            NoLine::Ended => (Fault::Crash, self.process.describe_exit()),
            NoLine::TimedOut => {
                (Fault::Hang, format!("no answer to '{request}' in {:.1} s (see --timeout)", waited.as_secs_f64()))
            }
            NoLine::Stopped | NoLine::Suspended => return Failure::Interrupted,
        };
        self.fault(fault, details)
    }

    fn cannot_start(&mut self, cause: NoLine, request: &str) -> Error {
        match self.failure(cause, request, self.spec.timeout) {
            Failure::Fault(_, details) => anyhow!(details),
            Failure::Interrupted => anyhow!(Interrupted),
        }
    }
}
