//! The full-screen board, for mouse and keys.

mod board;
mod controls;
mod layout;
mod panel;
mod selection;
mod terminal;

use std::io::{self, Write};
use std::time::Duration;

use anyhow::Result;
use ratatui::Frame;
use ratatui::layout::Constraint::Length;
use ratatui::style::Color;
use ratatui::text::Text;
use ratatui::widgets::{Paragraph, Wrap};

use super::command;
use super::session::Session;
use crate::support::signals::{TICK, is_interrupted};
use controls::{Controls, Request};
use layout::Layout;
use terminal::{Input, Terminal};

const HELP_KEYS: [&str; 5] = [
    "mouse        click or drag a piece",
    "arrows, Tab  move the cursor",
    "Enter        choose its square",
    "Esc          let go of the piece",
    "PgUp, PgDn   undo and redo",
];

pub fn run(session: &mut Session) -> Result<()> {
    let mut terminal = Terminal::open()?;
    let (mut controls, mut is_stale) = (Controls::new(), true);
    while !is_interrupted() {
        if (controls.has_shown_last_move() || session.contest().is_study())
            && let Some(reply) = session.hear_engine(Duration::ZERO)?
        {
            controls.show(reply);
            controls.message.extend(session.opponent.take_warnings().iter().map(|warning| format!("\n{warning}")));
            is_stale = true;
        }
        let layout = Layout::fitting(terminal.area(), session);
        let event = match terminal.next_input(if is_stale { Duration::ZERO } else { TICK })? {
            Input::Event(event) => event,
            Input::HungUp => return Ok(()),
            Input::Idle => {
                if std::mem::take(&mut is_stale) {
                    terminal.draw(|frame| draw(frame, layout.as_ref(), session, &controls))?;
                }
                continue;
            }
        };
        is_stale = true;
        match controls.handle(event, session, layout.as_ref()) {
            Some(Request::Quit) => break,
            Some(Request::Redraw) => terminal.clear()?,
            Some(Request::Suspend) => terminal.suspend()?,
            None => {}
        }
    }
    drop(terminal);
    if let Some(verdict) = session.contest().verdict() {
        writeln!(io::stdout(), "{verdict}.")?;
    }
    // The board has the mouse, so this is where a FEN can be copied from.
    if session.contest().is_study() {
        writeln!(io::stdout(), "{}", session.contest().game.position())?;
    }
    Ok(())
}

fn draw(frame: &mut Frame, layout: Option<&Layout>, session: &Session, controls: &Controls) {
    frame.set_cursor_position((0, 0));
    match layout {
        _ if controls.shows_help => draw_help(frame),
        Some(layout) => {
            board::draw(frame.buffer_mut(), layout, session.contest(), controls);
            panel::draw(frame, layout, session, controls);
        }
        None => {
            let advice = "The window is too small for the board. Enlarge it, or press Ctrl-C and use --plain.";
            frame.render_widget(Paragraph::new(advice).wrap(Wrap { trim: true }), frame.area());
        }
    }
    if !board::has_colour() {
        frame.buffer_mut().content.iter_mut().for_each(|cell| (cell.fg, cell.bg) = (Color::Reset, Color::Reset));
    }
}

/// In a low window the keys give way to the commands.
fn draw_help(frame: &mut Frame) {
    let ending = ["", "Commands may be shortened: h is hint.", "Any key goes back."].map(str::to_owned);
    let mut text = Text::from_iter(HELP_KEYS.map(str::to_owned).into_iter().chain(command::help()).chain(ending));
    if text.height() > frame.area().height.into() {
        text.lines.drain(..HELP_KEYS.len());
    }
    let area = frame.area().centered(Length(text.width() as u16), Length(text.height() as u16));
    frame.render_widget(text, area);
    frame.set_cursor_position((area.right().saturating_sub(1), area.bottom().saturating_sub(1)));
}
