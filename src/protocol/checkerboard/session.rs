//! What the library keeps between calls, and a search on behalf of `getmove`.

use std::ffi::c_int;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{panic, thread};

use anyhow::{Context, Error, Result};

use super::abi::{Claim, TimeArguments, TimeMode};
use super::{commands, status};
use crate::engine::{Clock, Control, Engine, Limits, OPTIONS, Report, Score};
use crate::rules::{Game, Move, Position, Rules};

/// How often `playnow` is read.
const POLL_PERIOD: Duration = Duration::from_millis(2);

/// What the GUI sends for analysis, in which even a forced move deserves a deep search.
const INFINITE_TIME: Duration = Duration::from_secs(8_600_000);

/// A GUI may call from a thread with a small stack, so the search gets its own.
const SEARCH_STACK_BYTES: usize = 8 << 20;

/// Held throughout a search, so that two calls of `getmove` take turns.
static SEARCH: Mutex<()> = Mutex::new(());

/// Held only briefly: the GUI sends commands from its window's thread while a search runs.
static SESSION: Mutex<Option<Session>> = Mutex::new(None);

#[derive(Default)]
pub struct Session {
    /// Away during a search.
    engine: Option<Engine>,
    /// While the engine is away: its options as it left, then the changes asked for since.
    options: Vec<(&'static str, String)>,
    /// From `set gamehist`, or else as far as the calls so far show it.
    pub history: Game,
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
        for (name, value) in self.options.drain(..).skip(OPTIONS.len()) {
            if let Err(error) = engine.set_option(name, &value) {
                self.unreported.get_or_insert(error);
            }
        }
    }

    /// The known history if it leads to the request's position, perhaps by the opponent's one move.
    fn game_for(&self, request: &Request) -> Game {
        let mut game = self.history.clone();
        let last = game.position();
        let reply = game.legal_moves().into_iter().find(|&mv| last.after(mv) == request.position);
        let follows =
            last == request.position || (!request.time.is_new_game() && reply.is_some_and(|mv| game.play(mv).is_ok()));
        if follows && game.rules() == self.rules() { game } else { Game::new(request.position, self.rules()) }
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
    let _turn = lock(&SEARCH);
    let (mut game, mut engine) = with(|session| (session.game_for(&request), session.lend_engine()));
    let report = search(&mut engine, &game, request.time, &control, host);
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

/// Searches on a second thread while this one serves the GUI.
fn search(
    engine: &mut Engine,
    game: &Game,
    time: TimeArguments,
    control: &Control,
    host: &Host,
) -> Result<thread::Result<Report>> {
    let (sender, statuses) = mpsc::channel();
    let work = move || {
        if time.is_new_game() {
            engine.new_game();
        }
        engine.search(game, &limits(time.mode()), control, &mut |report| {
            sender.send(status::line(report, &game.position())).ok();
        })
    };
    thread::scope(|scope| {
        let builder = thread::Builder::new().stack_size(SEARCH_STACK_BYTES);
        let searcher = builder.spawn_scoped(scope, work).context("cannot start a thread")?;
        loop {
            if (host.wants_move_now)() {
                control.stop();
            }
            match statuses.recv_timeout(POLL_PERIOD) {
                Ok(status) => (host.show)(&status),
                Err(RecvTimeoutError::Timeout) => {}
                // Unlike the end of the scope, `join` waits until the thread has left the library's code.
                Err(RecvTimeoutError::Disconnected) => return Ok(searcher.join()),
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
fn claim(game: &Game, report: &Report) -> Claim {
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
