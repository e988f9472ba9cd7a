//! Commands waiting their turn, and the signals that overtake them.
//!
//! A signal applies to every search sent before it, whether that is running or still waiting. So
//! each line is stamped with the signals counted so far, and a search that finds a higher count
//! when its turn comes knows what it has missed.

use std::collections::VecDeque;
use std::sync::{Condvar, Mutex, MutexGuard};

use scopeguard::ScopeGuard;

use crate::endgame::Value;
use crate::engine::{Analysis, Control, Engine, Goal, Limits};
use crate::notation::{Line, Printable};
use crate::rules::Game;
use crate::system::HAS_THREADS;

/// Reading pauses while this many bytes of commands wait.
const CAPACITY: usize = 4 << 20;

/// What a waiting command costs besides its text, with room for the queue's and the allocator's slack.
const OVERHEAD: usize = 128;

/// A command that cannot wait for a search to end.
#[derive(Clone, Copy)]
pub enum Signal {
    Ping,
    PonderHit,
    Stop,
    Quit,
}

/// How much of each kind had arrived at some moment.
#[derive(Clone, Copy, Default)]
struct Stamp {
    lines: u64,
    stops: u64,
    ponder_hits: u64,
}

/// When a search may give its answer.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Mode {
    /// When it is done.
    #[default]
    Think,
    /// After a ponder hit or a stop.
    Ponder,
    /// After a stop.
    Infinite,
}

/// A search that a client has asked for.
#[derive(Default)]
pub struct Request {
    pub goal: Goal,
    pub limits: Limits,
    pub mode: Mode,
}

impl Request {
    /// Whether the search is sure to end by itself.
    pub fn has_limit(&self) -> bool {
        self.limits.is_finite() || matches!(self.goal, Goal::Mate(_))
    }
}

/// The search in progress.
struct Running {
    control: Control,
    mode: Mode,
    has_limit: bool,
}

impl Running {
    fn withholds_answer(&self) -> bool {
        !self.control.is_stopped() && (self.mode == Mode::Infinite || self.control.is_pondering())
    }
}

#[derive(Default)]
struct State {
    arrived: Stamp,
    lines: VecDeque<(Line, Stamp)>,
    pings: VecDeque<Stamp>,
    text_bytes: usize,
    running: Option<Running>,
    is_closed: bool,
}

impl State {
    fn is_full(&self) -> bool {
        self.text_bytes + OVERHEAD * (self.lines.len() + self.pings.len()) > CAPACITY
    }

    /// Once nothing more can be read, a search that only a signal would end must end now.
    fn prevent_deadlock(&self) {
        if let Some(running) = &self.running
            && (self.is_closed || self.is_full())
            && (running.withholds_answer() || !running.has_limit)
        {
            running.control.stop();
        }
    }

    /// Takes the first waiting ping, if it is due.
    fn take_ping(&mut self, is_due: impl Fn(&Stamp) -> bool) -> bool {
        self.pings.front().is_some_and(is_due) && self.pings.pop_front().is_some()
    }
}

/// Sends an answer to the client.
pub type Say = Box<dyn Fn(&str) + Send + Sync>;

/// Shared by the thread that reads and the thread that works.
pub struct Inbox {
    state: Mutex<State>,
    changed: Condvar,
    pong: &'static str,
    say: Say,
}

impl Inbox {
    pub fn new(pong: &'static str, say: Say) -> Self {
        Self { state: Mutex::default(), changed: Condvar::new(), pong, say }
    }

    /// Adds a line to those that wait.
    pub fn post(&self, line: Line) {
        let mut state = self.lock();
        let stamp = state.arrived;
        state.arrived.lines += 1;
        state.text_bytes += line.lossy().len();
        state.lines.push_back((line, stamp));
        self.announce(state);
    }

    /// Answers at once during a search that goes on, and otherwise after all that came before.
    pub fn ping(&self) {
        let mut state = self.lock();
        if state.running.as_ref().is_some_and(|running| !running.control.is_stopped()) {
            drop(state);
            (self.say)(self.pong);
        } else {
            let stamp = state.arrived;
            state.pings.push_back(stamp);
            self.announce(state);
        }
    }

    /// Ends every search posted so far.
    pub fn stop(&self) {
        let mut state = self.lock();
        state.arrived.stops += 1;
        if let Some(running) = &state.running {
            running.control.stop();
        }
        self.announce(state);
    }

    /// Starts the clock of every pondering search posted so far.
    pub fn ponder_hit(&self) {
        let mut state = self.lock();
        state.arrived.ponder_hits += 1;
        if let Some(running) = &state.running {
            running.control.ponder_hit();
        }
        self.announce(state);
    }

    /// Marks the end of input.
    pub fn close(&self) {
        let mut state = self.lock();
        state.is_closed = true;
        self.announce(state);
    }

    /// Waits for the next line; `None` once the input has ended and all is done. Each ping before it is answered, after
    /// `get_ready`.
    pub fn next(&self, mut get_ready: impl FnMut(&Turn)) -> Option<(Line, Turn<'_>)> {
        let is_idle = |state: &mut State| state.lines.is_empty() && state.pings.is_empty() && !state.is_closed;
        loop {
            let mut state = self.wait_while(self.lock(), is_idle);
            self.changed.notify_all();
            let lines_done = state.arrived.lines - state.lines.len() as u64;
            if !state.take_ping(|ping| ping.lines <= lines_done) {
                let (line, stamp) = state.lines.pop_front()?;
                state.text_bytes -= line.lossy().len();
                return Some((line, Turn { inbox: self, stamp }));
            }
            let turn = Turn { inbox: self, stamp: state.arrived };
            drop(state);
            get_ready(&turn);
            turn.say(self.pong);
        }
    }

    /// Wakes the worker after a change, and holds the reader back while there is no room, if it has a thread.
    fn announce(&self, state: MutexGuard<State>) {
        state.prevent_deadlock();
        self.changed.notify_all();
        if HAS_THREADS {
            drop(self.wait_while(state, |state| state.is_full()));
        }
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("no thread panics while it holds the inbox")
    }

    #[cfg(target_family = "wasm")]
    fn wait_while<'a>(
        &'a self,
        mut state: MutexGuard<'a, State>,
        mut test: impl FnMut(&mut State) -> bool,
    ) -> MutexGuard<'a, State> {
        while test(&mut state) {
            drop(state);
            crate::system::await_input();
            state = self.lock();
        }
        state
    }

    #[cfg(not(target_family = "wasm"))]
    fn wait_while<'a>(
        &self,
        state: MutexGuard<'a, State>,
        test: impl FnMut(&mut State) -> bool,
    ) -> MutexGuard<'a, State> {
        self.changed.wait_while(state, test).expect("no thread panics while it holds the inbox")
    }
}

/// A line's turn to be carried out.
pub struct Turn<'a> {
    inbox: &'a Inbox,
    stamp: Stamp,
}

impl Turn<'_> {
    pub fn say(&self, answer: impl AsRef<str>) {
        (self.inbox.say)(answer.as_ref());
    }

    /// Searches under the signals sent after this line, and returns when the answer is due.
    ///
    /// `note` gets the warnings, and once what a score cannot tell: that the value is proven, or the move is from the book.
    pub fn search(
        &self,
        engine: &mut Engine,
        game: &Game,
        request: &Request,
        note: &dyn Fn(&str),
        progress: &dyn Fn(&Analysis),
    ) -> Analysis {
        let search = self.begin(request.mode, request.has_limit());
        engine.take_announcement().iter().for_each(|text| note(&Printable(text).to_string()));
        let mut is_told = false;
        let report = engine.think(game, request.goal, &request.limits, &search, |report| {
            let draw = report.lines.first().filter(|best| best.is_proven_draw).map(|_| Value::Draw);
            let proof = report.proven.or(draw).map(|value| format!("proven {value}"));
            if let Some(notice) = proof.as_deref().or(report.is_from_book.then_some("book move")).filter(|_| !is_told) {
                note(notice);
                if report.lines[0].is_win_too_late {
                    note("the win comes too late: the 40-move rule or a repetition draws");
                }
                is_told = true;
            }
            progress(report);
        });
        let is_early = |state: &mut State| state.running.as_ref().is_some_and(Running::withholds_answer);
        drop(self.inbox.wait_while(self.inbox.lock(), is_early));
        drop(search);
        engine.take_warnings().iter().for_each(|warning| note(&format!("warning: {}", Printable(warning))));
        report
    }

    /// Starts the clock of a search, and lets signals reach it until the result is dropped.
    pub fn begin(&self, mode: Mode, has_limit: bool) -> ScopeGuard<Control, impl FnOnce(Control)> {
        let mut state = self.inbox.lock();
        let is_pondering = mode == Mode::Ponder && state.arrived.ponder_hits == self.stamp.ponder_hits;
        let control = if is_pondering { Control::pondering() } else { Control::new() };
        if state.arrived.stops > self.stamp.stops {
            control.stop();
        }
        let mut pings = 0;
        while state.take_ping(|ping| ping.stops == self.stamp.stops) {
            pings += 1;
        }
        state.running = Some(Running { control: control.clone(), mode, has_limit });
        state.prevent_deadlock();
        self.inbox.changed.notify_all();
        drop(state);
        (0..pings).for_each(|_| self.say(self.inbox.pong));
        scopeguard::guard(control, |_| self.inbox.lock().running = None)
    }
}
