//! Taking over the terminal, and giving it back as it was.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Duration;
use std::{iter, panic};

use anyhow::{Context, Result};
use crossterm::cursor::{Hide, Show};
use crossterm::event::{self, DisableMouseCapture, EnableMouseCapture, Event};
use crossterm::terminal::{self, Clear, ClearType, DisableLineWrap, EnableLineWrap, EnterAlternateScreen};
use crossterm::{execute, queue};
use ratatui::layout::Rect;
use ratatui::{DefaultTerminal, Frame, TerminalOptions, Viewport};

use crate::support::signals;

/// For a terminal that does not tell its size.
const USUAL_SIZE: (u16, u16) = (80, 24);
const WAITING_EVENTS: usize = 4096;

/// Dropping it restores the terminal, and so does a panic on any thread.
pub struct Terminal {
    screen: DefaultTerminal,
    events: Receiver<io::Result<Event>>,
}

pub enum Input {
    Event(Event),
    Idle,
    HungUp,
}

impl Terminal {
    pub fn open() -> Result<Self> {
        let screen = take_over().inspect_err(|_| give_back()).context("cannot set up the terminal; try --plain")?;
        let events =
            signals::read_apart(iter::repeat_with(event::read), WAITING_EVENTS).inspect_err(|_| give_back())?;
        Ok(Self { screen, events })
    }

    pub fn area(&mut self) -> Rect {
        self.screen.get_frame().area()
    }

    pub fn next_input(&mut self, patience: Duration) -> Result<Input> {
        match self.events.recv_timeout(patience) {
            _ if !io::stdin().is_terminal() => Ok(Input::HungUp),
            Ok(event) => event.map(Input::Event).context("cannot read the terminal"),
            Err(RecvTimeoutError::Timeout) => Ok(Input::Idle),
            Err(RecvTimeoutError::Disconnected) => Ok(Input::HungUp),
        }
    }

    /// `render` must place the caret, which is hidden only while it would be seen to wander.
    pub fn draw(&mut self, render: impl FnOnce(&mut Frame)) -> io::Result<()> {
        queue!(io::stdout(), Hide)?;
        self.screen.draw(render).map(drop)
    }

    /// Makes the next `draw` start afresh, at the window's present size.
    pub fn clear(&mut self) -> io::Result<()> {
        self.screen.resize(window())
    }

    /// Ctrl-Z: hands the terminal to the shell until the job is continued.
    pub fn suspend(&mut self) -> io::Result<()> {
        give_back();
        // SAFETY: `kill` takes no pointers. Process 0 is this job, which is whom the terminal would signal.
        #[cfg(unix)]
        unsafe {
            libc::kill(0, libc::SIGTSTP);
        }
        self.screen = take_over()?;
        Ok(())
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        give_back();
    }
}

fn window() -> Rect {
    let (width, height) = terminal::size().ok().filter(|&(width, height)| width.min(height) > 0).unwrap_or(USUAL_SIZE);
    Rect::new(0, 0, width, height)
}

fn take_over() -> io::Result<DefaultTerminal> {
    #[cfg(windows)]
    if !crossterm::ansi_support::supports_ansi() {
        return Err(io::Error::other("this console has no escape sequences"));
    }
    let screen = ratatui::try_init_with_options(TerminalOptions { viewport: Viewport::Fixed(window()) })?;
    // The hook that ratatui has set knows nothing of the mouse.
    let report_panic = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        give_back();
        report_panic(panic);
    }));
    execute!(io::stdout(), EnterAlternateScreen, Clear(ClearType::All), DisableLineWrap, EnableMouseCapture)?;
    Ok(screen)
}

/// Does nothing the second time. A terminal that refuses has gone, so errors are ignored.
fn give_back() {
    if terminal::is_raw_mode_enabled().unwrap_or(true) {
        execute!(io::stdout(), DisableMouseCapture, EnableLineWrap, Show).ok();
        ratatui::try_restore().ok();
    }
}
