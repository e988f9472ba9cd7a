//! Taking over the terminal, and giving it back as it was.

use std::io::{self, IsTerminal, Write};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::{env, iter, panic, thread};

use anyhow::{Context, Result};
use crossterm::cursor::{Hide, MoveTo, Show};
use crossterm::event::{self, DisableMouseCapture, EnableMouseCapture, Event};
use crossterm::style::{Attribute, Color, Print, SetAttribute, SetBackgroundColor, SetForegroundColor};
use crossterm::terminal::{self, DisableLineWrap, EnableLineWrap, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{execute, queue};

use super::canvas::{Canvas, Cell, Emphasis};
use crate::tools::play::signals::TICK;

/// For a terminal that does not tell its size.
const USUAL_SIZE: (u16, u16) = (80, 24);

/// Dropping it restores the terminal, and so does a panic on any thread.
pub struct Terminal {
    events: Receiver<io::Result<Event>>,
    size: (u16, u16),
    has_colour: bool,
    /// What the terminal shows, if that is known.
    picture: Option<Canvas>,
}

pub enum Input {
    Event(Event),
    Idle,
    HungUp,
}

impl Terminal {
    pub fn open() -> Result<Self> {
        let report_panic = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            give_back();
            report_panic(panic);
        }));
        let (sender, events) = mpsc::sync_channel(0);
        let has_colour = env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
        let mut terminal = Self { events, size: USUAL_SIZE, has_colour, picture: None };
        terminal.take_over().context("cannot set up the terminal; try --plain")?;
        // On a thread, because the read does not return once the terminal has hung up.
        let read = move || iter::repeat_with(event::read).try_for_each(|event| sender.send(event)).ok();
        thread::Builder::new().spawn(read).context("cannot start a thread")?;
        Ok(terminal)
    }

    pub fn blank_canvas(&self) -> Canvas {
        Canvas::new(self.size.0.into(), self.size.1.into(), self.has_colour)
    }

    /// Waits for one tick at most.
    pub fn next_input(&mut self) -> Result<Input> {
        match self.events.recv_timeout(TICK) {
            _ if !io::stdin().is_terminal() => Ok(Input::HungUp),
            Ok(Ok(Event::Resize(..))) => {
                self.forget_picture();
                Ok(Input::Idle)
            }
            Ok(event) => event.map(Input::Event).context("cannot read the terminal"),
            Err(RecvTimeoutError::Timeout) => Ok(Input::Idle),
            Err(RecvTimeoutError::Disconnected) => Ok(Input::HungUp),
        }
    }

    /// Sends the rows that have changed, in one write so that nothing flickers.
    pub fn show(&mut self, canvas: Canvas) -> io::Result<()> {
        if self.picture.as_ref() == Some(&canvas) {
            return Ok(());
        }
        let mut bytes = Vec::new();
        queue!(bytes, Hide)?;
        for (y, row) in canvas.rows.iter().enumerate() {
            if self.picture.as_ref().and_then(|picture| picture.rows.get(y)) != Some(row) {
                queue!(bytes, MoveTo(0, y as u16))?;
                self.queue_row(&mut bytes, row)?;
            }
        }
        if let Some(caret) = canvas.caret {
            queue!(bytes, MoveTo(caret.x as u16, caret.y as u16), Show)?;
        }
        self.picture = Some(canvas);
        io::stdout().write_all(&bytes)?;
        io::stdout().flush()
    }

    /// Makes the next `show` draw everything, at the window's present size.
    pub fn forget_picture(&mut self) {
        self.size = terminal::size().ok().filter(|&(width, height)| width > 0 && height > 0).unwrap_or(USUAL_SIZE);
        self.picture = None;
    }

    /// Ctrl-Z: hands the terminal to the shell until the job is continued.
    pub fn suspend(&mut self) -> io::Result<()> {
        give_back();
        // SAFETY: `kill` takes no pointers. Process 0 is this job, which is whom the terminal would signal.
        #[cfg(unix)]
        unsafe {
            libc::kill(0, libc::SIGTSTP);
        }
        self.take_over()
    }

    fn take_over(&mut self) -> io::Result<()> {
        #[cfg(windows)]
        if !crossterm::ansi_support::supports_ansi() {
            return Err(io::Error::other("this console has no escape sequences"));
        }
        terminal::enable_raw_mode()?;
        self.forget_picture();
        execute!(io::stdout(), EnterAlternateScreen, DisableLineWrap, EnableMouseCapture)
    }

    fn queue_row(&self, bytes: &mut Vec<u8>, row: &[Cell]) -> io::Result<()> {
        for run in row.chunk_by(|a, b| a.style == b.style) {
            let style = run[0].style;
            queue!(bytes, SetAttribute(Attribute::Reset))?;
            match style.emphasis {
                Emphasis::None => {}
                Emphasis::Bold => queue!(bytes, SetAttribute(Attribute::Bold))?,
                Emphasis::Dim => queue!(bytes, SetAttribute(Attribute::Dim))?,
                Emphasis::Reverse => queue!(bytes, SetAttribute(Attribute::Reverse))?,
            }
            if let Some(ink) = style.front.filter(|_| self.has_colour) {
                queue!(bytes, SetForegroundColor(Color::AnsiValue(ink.0)))?;
            }
            if let Some(ink) = style.back.filter(|_| self.has_colour) {
                queue!(bytes, SetBackgroundColor(Color::AnsiValue(ink.0)))?;
            }
            queue!(bytes, Print(run.iter().map(|cell| cell.character).collect::<String>()))?;
        }
        Ok(())
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        give_back();
    }
}

/// Does nothing the second time. A terminal that refuses has gone, so errors are ignored.
fn give_back() {
    if terminal::is_raw_mode_enabled().unwrap_or(true) {
        let reset = SetAttribute(Attribute::Reset);
        execute!(io::stdout(), DisableMouseCapture, reset, EnableLineWrap, Show, LeaveAlternateScreen).ok();
        terminal::disable_raw_mode().ok();
    }
}
