//! A search on behalf of `getmove`.

use std::panic::{self, AssertUnwindSafe};
use std::sync::Mutex;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};

use super::abi::{Claim, TimeArguments, TimeMode};
use super::instance::with;
use super::session::Session;
use super::status;
use crate::engine::{Analysis, Clock, Control, Engine, Goal, Limits};
use crate::notation::Printable;
use crate::rules::{Game, Move, Position, QUIET_PLY_LIMIT};
use crate::system::lock;
use crate::system::memory;

/// How often `playnow` is read.
const POLL_PERIOD: Duration = Duration::from_millis(2);

/// A search this short reads `playnow` only between depths.
const SHORT_TIME: Duration = Duration::from_millis(100);
const SEARCH_STACK_BYTES: usize = 8 << 20;

/// What the GUI sends for analysis, in which even a forced move deserves a deep search.
const INFINITE_TIME: Duration = Duration::from_secs(8_600_000);

/// Held throughout a search, so that two calls of `getmove` take turns.
static SEARCH: Mutex<()> = Mutex::new(());

thread_local! {
    /// `std::thread` leaves a destructor in the caller's thread, which crashes if the library has been unloaded by
    /// then. A thread-local value with a destructor makes the C library put off the unloading.
    static KEEP_LOADED: Vec<u8> = const { Vec::new() };
}

/// The GUI, during a search. It is called only on the thread that called us.
pub struct Host<'a> {
    pub show: &'a dyn Fn(&str),
    pub wants_move_now: &'a dyn Fn() -> bool,
}

/// Finds a move, unless the side to move has lost.
pub fn think(position: Position, time: TimeArguments, host: &Host) -> Result<(Option<Move>, Claim)> {
    let control = Control::new();
    KEEP_LOADED.with(|_| ());
    let _turn = lock(&SEARCH);
    let (mut game, draw_plies, mut engine) =
        with(|session| (session.game_for(position, time.is_new_game()), session.draw_plies, session.lend_engine()));
    let mut judged = as_host_counts(&game, draw_plies.unwrap_or(QUIET_PLY_LIMIT));
    // The GUI has no way to give each game a seed.
    engine.luck = fastrand::u64(..);
    let report = search(&mut engine, &judged, time.mode(), &control, host);
    let announcement = engine.take_announcement().map(|text| Printable(text).to_string());
    with(|session| session.return_engine(engine));

    let report = report?.unwrap_or_else(|payload| panic::resume_unwind(payload));
    let Some(best) = report.best_move() else {
        (host.show)("no legal move: the game is lost");
        return Ok((None, Claim::Loss));
    };
    if let Some(news) = with(Session::next_failure).or(announcement) {
        (host.show)(&news);
    }
    game.play(best)?;
    judged.play(best)?;
    with(|session| session.history = game);
    Ok((Some(best), claim(&judged, &report)))
}

/// The end of `game`, with its count of quiet plies put forward so that the rules call a draw when the host does.
fn as_host_counts(game: &Game, draw_plies: usize) -> Game {
    // The book is only for a count of 0, from which the draw is far off.
    if game.quiet_plies() == 0 || draw_plies == QUIET_PLY_LIMIT {
        return game.clone();
    }
    let quiet_moves = &game.played()[game.positions().len() - game.repeatable_positions().len()..];
    let earlier = game.quiet_plies() - quiet_moves.len() + QUIET_PLY_LIMIT - draw_plies;
    let mut judged = Game::new(game.repeatable_positions()[0], game.rules()).with_quiet_plies(earlier);
    quiet_moves.iter().for_each(|&mv| judged.play(mv).expect("the game has played it"));
    judged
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
        let work = move || think(&|status| _ = sender.send(status));
        let searcher = memory::thread().and_then(|it| it.stack_size(SEARCH_STACK_BYTES).spawn_scoped(scope, work));
        let searcher = searcher.context("cannot start a thread")?;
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
