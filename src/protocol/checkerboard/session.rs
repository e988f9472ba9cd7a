//! What the library keeps between calls, and a search on behalf of `getmove`.

use std::ffi::c_int;
use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{mem, thread};

use anyhow::{Context, Error, Result};

use super::abi::{Claim, TimeArguments, TimeMode};
use super::{commands, status};
use crate::engine::{Analysis, Clock, Control, Engine, Goal, Limits, OPTIONS, Score};
use crate::rules::{Game, Move, Position, Rules};

/// How often `playnow` is read.
const POLL_PERIOD: Duration = Duration::from_millis(2);

/// A search this short reads `playnow` only between depths.
const SHORT_TIME: Duration = Duration::from_millis(100);
const SEARCH_STACK_BYTES: usize = 8 << 20;

/// What the GUI sends for analysis, in which even a forced move deserves a deep search.
const INFINITE_TIME: Duration = Duration::from_secs(8_600_000);

/// Held throughout a search, so that two calls of `getmove` take turns.
static SEARCH: Mutex<()> = Mutex::new(());

/// Held only briefly: the GUI sends commands from its window's thread while a search runs.
static SESSION: Mutex<Option<Session>> = Mutex::new(None);

thread_local! {
    /// `std::thread` leaves a destructor in the caller's thread, which crashes if the library has been unloaded by
    /// then. A thread-local value with a destructor makes the C library put off the unloading.
    static KEEP_LOADED: Vec<u8> = const { Vec::new() };
}

#[derive(Default)]
pub struct Session {
    /// Away during a search.
    engine: Option<Engine>,
    /// While the engine is away: its options as it left, then the changes asked for since.
    options: Vec<(&'static str, String)>,
    /// The game up to our last move.
    history: Game,
    /// From a `set gamehist` since then.
    pub given: Option<Game>,
    /// The `EndgamePieces` to go back to, while `enable_wld` is off.
    pub suspended_endgame_pieces: Option<String>,
    /// The failure of a setting that had no reply to go in. The status line shows it after the next move.
    unreported: Option<Error>,
}

/// Runs `work` on the library's one session.
pub fn with<T>(work: impl FnOnce(&mut Session) -> T) -> T {
    work(lock(&SESSION).get_or_insert_with(Session::new))
}

/// A panic has been reported to the GUI already, and must not disable the library for good.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

unsafe extern "C" {
    safe fn atexit(callback: extern "C" fn()) -> c_int;
}

/// The C runtime calls this when the library is unloaded, as it is whenever the user picks engines.
extern "C" fn free_session() {
    if let Ok(mut session) = SESSION.try_lock() {
        *session = None;
    }
}

impl Session {
    fn new() -> Self {
        atexit(free_session);
        let mut session = Self { engine: Some(Engine::new()), ..Self::default() };
        session.unreported = commands::read_settings(&mut session).err();
        session
    }

    pub fn evaluate(&self, position: &Position) -> Result<Score> {
        Ok(self.engine.as_ref().context("the engine is searching")?.evaluate(position))
    }

    pub fn option(&self, name: &str) -> Option<String> {
        match &self.engine {
            Some(engine) => engine.option(name),
            None => self.options.iter().rfind(|(known, _)| *known == name).map(|(_, value)| value.clone()),
        }
    }

    /// Sets an option, or during a search notes it for afterwards. The result is the reply.
    pub fn set_option(&mut self, name: &'static str, value: &str) -> Result<String> {
        let Some(engine) = &mut self.engine else {
            self.options.push((name, value.to_owned()));
            return Ok(format!("{name} will be set to {value} after this search"));
        };
        engine.set_option(name, value)?;
        Ok(format!("{name} set to {value}"))
    }

    /// Does now, off the clock, what would slow the first searches: the first touch of each page of the table.
    pub fn claim_table(&mut self) {
        self.engine.iter_mut().for_each(Engine::prepare);
    }

    pub fn rules(&self) -> Rules {
        self.engine.as_ref().map_or(self.history.rules(), Engine::rules)
    }

    fn lend_engine(&mut self) -> Engine {
        let engine = self.engine.take().expect("searches take turns");
        self.options = OPTIONS.iter().map(|spec| (spec.name, engine.option(spec.name).unwrap_or_default())).collect();
        engine
    }

    fn return_engine(&mut self, engine: Engine) {
        let engine = self.engine.insert(engine);
        self.unreported = self.unreported.take().or(engine.take_warnings().pop().map(Error::msg));
        for (name, value) in self.options.drain(..).skip(OPTIONS.len()) {
            if let Err(error) = engine.set_option(name, &value) {
                self.unreported.get_or_insert(error);
            }
        }
    }

    /// The known history if it leads to the request's position, perhaps by the opponent's one move.
    fn game_for(&mut self, request: &Request) -> Game {
        let (rules, is_new_game) = (self.rules(), request.time.is_new_game());
        let follow = |mut game: Game| {
            let last = game.position();
            let reply = game.legal_moves().into_iter().find(|&mv| last.after(mv) == request.position);
            let follows = last == request.position || (!is_new_game && reply.is_some_and(|mv| game.play(mv).is_ok()));
            (follows && game.rules() == rules).then_some(game)
        };
        let own = follow(mem::take(&mut self.history));
        let Some(given) = self.given.take() else { return own.unwrap_or(Game::new(request.position, rules)) };
        let given = follow(given).unwrap_or(Game::new(request.position, rules));
        // A command has room for only some 35 plies, and the 40-move rule needs 80.
        let is_cut_short = |own: &Game| !given.played().is_empty() && own.positions().ends_with(given.positions());
        own.filter(|own| !is_new_game && is_cut_short(own)).unwrap_or(given)
    }
}

pub struct Request {
    pub position: Position,
    pub time: TimeArguments,
}

/// The GUI, during a search. It is called only on the thread that called us.
pub struct Host<'a> {
    pub show: &'a dyn Fn(&str),
    pub wants_move_now: &'a dyn Fn() -> bool,
}

/// Finds a move, unless the side to move has lost.
pub fn think(request: Request, host: &Host) -> Result<(Option<Move>, Claim)> {
    let control = Control::new();
    KEEP_LOADED.with(|_| ());
    let _turn = lock(&SEARCH);
    let (mut game, mut engine) = with(|session| (session.game_for(&request), session.lend_engine()));
    let report = search(&mut engine, &game, request.time.mode(), &control, host);
    with(|session| session.return_engine(engine));

    let report = report?.unwrap_or_else(|payload| panic::resume_unwind(payload));
    let Some(best) = report.best_move() else {
        (host.show)("no legal move: the game is lost");
        return Ok((None, Claim::Loss));
    };
    if let Some(error) = with(|session| session.unreported.take()) {
        (host.show)(&super::error_text(&error));
    }
    game.play(best)?;
    let claim = claim(&game, &report);
    with(|session| session.history = game);
    Ok((Some(best), claim))
}

/// A long search gets a thread, while this one serves the GUI. A short one cannot afford it: on a busy machine a new
/// thread waits milliseconds for its first turn.
///
/// A new game does not clear the table, which would use up the time of its first move.
fn search(
    engine: &mut Engine,
    game: &Game,
    mode: TimeMode,
    control: &Control,
    host: &Host,
) -> Result<thread::Result<Analysis>> {
    let mut think = |show: &dyn Fn(String)| {
        engine.think(game, Goal::Play, &limits(mode), control, |report| show(status::line(report, &game.position())))
    };
    let serve = |status: Option<String>| {
        status.inspect(|status| (host.show)(status));
        (host.wants_move_now)().then(|| control.stop());
    };
    let is_short = match mode {
        TimeMode::Average(time) | TimeMode::Exact(time) => time <= SHORT_TIME,
        TimeMode::Clock { remaining, .. } => remaining <= 10 * SHORT_TIME,
    };
    if is_short {
        return Ok(panic::catch_unwind(AssertUnwindSafe(|| think(&|status| serve(Some(status))))));
    }
    let (sender, statuses) = mpsc::channel();
    thread::scope(|scope| {
        let builder = thread::Builder::new().stack_size(SEARCH_STACK_BYTES);
        let work = move || think(&|status| _ = sender.send(status));
        let searcher = builder.spawn_scoped(scope, work).context("cannot start a thread")?;
        loop {
            match statuses.recv_timeout(POLL_PERIOD) {
                // Unlike the end of the scope, `join` waits until the thread has left the library's code.
                Err(RecvTimeoutError::Disconnected) => return Ok(searcher.join()),
                status => serve(status.ok()),
            }
        }
    })
}

fn limits(mode: TimeMode) -> Limits {
    match mode {
        TimeMode::Average(time) if time >= INFINITE_TIME => Limits::default(),
        TimeMode::Average(time) => Limits { average_time: Some(time), ..Limits::default() },
        TimeMode::Exact(time) => Limits { move_time: Some(time), ..Limits::default() },
        TimeMode::Clock { remaining, increment } => {
            Limits { clock: Some(Clock { remaining, increment, moves_to_go: None }), ..Limits::default() }
        }
    }
}

/// What is proven about `game` for the side that has just moved.
///
/// A database value is no proof, as it ignores repetition and the 40-move rule.
fn claim(game: &Game, report: &Analysis) -> Claim {
    let mover = !game.position().turn();
    match (game.outcome().map(|outcome| outcome.winner), report.lines[0].score.mate_in_plies()) {
        (Some(None), _) => Claim::Draw,
        (Some(Some(winner)), _) if winner == mover => Claim::Win,
        (Some(Some(_)), _) => Claim::Loss,
        (None, Some(plies)) if plies > 0 => Claim::Win,
        (None, Some(_)) => Claim::Loss,
        (None, None) => Claim::Unknown,
    }
}
