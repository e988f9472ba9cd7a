//! A child process as lines in and lines out. Nothing that it does can block the caller past a deadline.

use std::collections::VecDeque;
use std::io::{self, BufReader, Read, Write};
use std::process::{Child, Command, ExitStatus};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use std::{mem, thread};

use super::log::{LineNumber, Log};
use super::process_group::ProcessGroup;
use crate::endgame::folder::FOLDER_VARIABLE;
use crate::notation::Lines;
use crate::referee::schedule::PlayerId;
use crate::support::signals::{TICK, is_interrupted};
use crate::system::lock;
use crate::system::memory;

/// The rest of a longer line is dropped.
const MAX_LINE_LENGTH: usize = 1 << 14;
/// A process that writes faster than it is read has to wait.
const MAX_WAITING_LINES: usize = 1024;
/// This many lines of standard error are quoted after a crash.
const STDERR_TAIL_LINES: usize = 3;
/// A poll that takes this long means that the runner itself was not running.
const SUSPENSION: Duration = Duration::from_secs(2);
/// The time that a process gets to exit by itself.
const GRACE: Duration = Duration::from_millis(500);

pub struct Line {
    pub text: String,
    pub arrived: Instant,
    logged: Option<LineNumber>,
}

/// Why a wait brought no line.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum NoLine {
    Ended,
    TimedOut,
    /// The match is being stopped.
    Stopped,
    /// The runner was suspended, so the time that passed is nobody's fault.
    Suspended,
}

/// Dropping it kills the process and all that it started.
pub struct Process {
    child: Child,
    input: Sender<String>,
    output: Receiver<Line>,
    /// The latest lines on its standard error.
    stderr_tail: Arc<Mutex<VecDeque<String>>>,
    /// Disconnects when its standard error has been read to the end.
    stderr_end: Receiver<()>,
    /// When the runner was last known to be running.
    last_awake: Instant,
    group: Option<ProcessGroup>,
    log: Log,
    /// Its name in the log: the player's letter and the process's id.
    pub label: String,
    /// The last line that was sent or received.
    last_logged: Option<LineNumber>,
}

impl Process {
    /// Every wait ends soon after an interrupt.
    pub fn spawn(mut command: Command, player: PlayerId, log: &Log) -> io::Result<Self> {
        // A player has only the databases that its options name, since the match's record must tell all that it had.
        command.env(FOLDER_VARIABLE, "");
        let [(far_input, mut stdin), (stdout, far_output), (stderr, far_errors)] =
            [io::pipe()?, io::pipe()?, io::pipe()?];
        let (child, group) = ProcessGroup::spawn(command.stdin(far_input).stdout(far_output).stderr(far_errors))?;
        let (input, to_write) = mpsc::channel::<String>();
        let (read, output) = mpsc::sync_channel(MAX_WAITING_LINES);
        let (stderr_open, stderr_end) = mpsc::channel();
        let stderr_tail = Arc::<Mutex<VecDeque<String>>>::default();
        let (tail, label) = (Arc::clone(&stderr_tail), format!("{player}.{}", child.id()));
        let logger = |mark: char| {
            let (log, label) = (log.clone(), label.clone());
            move |text: String| Line {
                arrived: Instant::now(),
                logged: log.write(format_args!("{label} {mark} {text}")),
                text,
            }
        };
        let (answers, errors) = (lines(stdout).map(logger('<')), lines(stderr).map(logger('!')));
        let (last_awake, group, log) = (Instant::now(), Some(group), log.clone());
        let process =
            Self { child, input, output, stderr_tail, stderr_end, last_awake, group, log, label, last_logged: None };

        let helper = || memory::thread().map(|thread| thread.stack_size(128 << 10));
        helper()?.spawn(move || to_write.iter().try_for_each(|text| stdin.write_all(text.as_bytes())))?;
        helper()?.spawn(move || answers.into_iter().try_for_each(|line| read.send(line)))?;
        helper()?.spawn(move || {
            errors.for_each(|line| remember(&tail, &line.text));
            drop(stderr_open);
        })?;
        Ok(process)
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// Sends one or more lines. If the process has ended, the next `receive` says so.
    pub fn send(&mut self, text: &str) {
        for line in text.lines() {
            self.last_logged = self.log.write(format_args!("{} > {line}", self.label));
        }
        self.last_awake = Instant::now();
        self.input.send(format!("{text}\n")).ok();
    }

    /// The next line, if it arrives by `deadline`.
    pub fn receive(&mut self, deadline: Instant) -> Result<Line, NoLine> {
        let mut has_exited = false;
        while !is_interrupted() {
            let start = Instant::now();
            let received = self.output.recv_timeout(deadline.saturating_duration_since(start).min(TICK));
            let was_awake = mem::replace(&mut self.last_awake, Instant::now());
            match received {
                _ if self.last_awake - was_awake > SUSPENSION => return Err(NoLine::Suspended),
                Ok(line) if line.arrived <= deadline => {
                    self.last_logged = line.logged;
                    return Ok(line);
                }
                Ok(_) => return Err(NoLine::TimedOut),
                Err(RecvTimeoutError::Disconnected) => return Err(NoLine::Ended),
                // Something that the process started can hold the pipe open after it.
                Err(RecvTimeoutError::Timeout) if has_exited => return Err(NoLine::Ended),
                Err(RecvTimeoutError::Timeout) if start >= deadline => return Err(NoLine::TimedOut),
                Err(RecvTimeoutError::Timeout) => has_exited = matches!(self.child.try_wait(), Ok(Some(_))),
            }
        }
        Err(NoLine::Stopped)
    }

    /// Where the log has the last line that was sent or received.
    pub fn place_in_log(&self) -> Option<String> {
        self.log.place(self.last_logged?)
    }

    /// Forgets lines that nobody asked for.
    pub fn discard_output(&self) {
        self.output.try_iter().take(MAX_WAITING_LINES).for_each(drop);
    }

    /// Gives the process a moment to exit.
    pub fn await_exit(&mut self) -> Option<ExitStatus> {
        let start = Instant::now();
        loop {
            match self.child.try_wait() {
                Ok(None) if start.elapsed() < GRACE => thread::sleep(Duration::from_millis(2)),
                status => return status.ok().flatten(),
            }
        }
    }

    /// The exit status of a process whose output has ended, and the last that it wrote to standard error.
    pub fn describe_exit(&mut self) -> String {
        let end =
            self.await_exit().map_or("it closed its output".to_owned(), |status| format!("it ended with {status}"));
        self.stderr_end.recv_timeout(GRACE).ok();
        let words = lock(&self.stderr_tail).make_contiguous().join(" / ");
        if words.is_empty() { end } else { format!("{end} after writing: {words}") }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.group = None;
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

fn remember(stderr_tail: &Mutex<VecDeque<String>>, line: &str) {
    let mut words = lock(stderr_tail);
    if words.len() == STDERR_TAIL_LINES {
        words.pop_front();
    }
    words.push_back(format!("{line:.300}"));
}

/// The lines of `source` that hold something, as printable text.
fn lines(source: impl Read) -> impl Iterator<Item = String> {
    let lines = Lines::new(BufReader::new(source)).map_while(Result::ok);
    let printable = lines.map(|line| format!("{:.MAX_LINE_LENGTH$}", line.lossy()).replace(char::is_control, " "));
    printable.map(|text| text.trim().to_owned()).filter(|text| !text.is_empty())
}
