//! The full-screen board, for mouse and keys.

mod board;
mod canvas;
mod controls;
mod layout;
mod panel;
mod selection;
mod terminal;

use std::io::{self, Write};
use std::time::Duration;

use anyhow::Result;

use super::command;
use super::session::Session;
use super::signals::is_interrupted;
use canvas::{Canvas, Point, Style};
use controls::{Controls, Request};
use layout::Layout;
use terminal::{Input, Terminal};

const HELP_KEYS: [&str; 5] = [
    "mouse        click or drag a piece",
    "arrows, Tab  move the cursor",
    "Enter        choose its square",
    "Esc          let go of the piece",
    "",
];

pub fn run(session: &mut Session) -> Result<()> {
    let mut terminal = Terminal::open()?;
    let mut controls = Controls::new();
    while !is_interrupted() {
        if controls.has_shown_last_move()
            && let Some(reply) = session.hear_engine(Duration::ZERO)?
        {
            controls.show(reply);
        }
        let mut canvas = terminal.blank_canvas();
        let layout = Layout::fitting(canvas.area(), session);
        draw(&mut canvas, layout.as_ref(), session, &controls);
        terminal.show(canvas)?;

        let request = match terminal.next_input()? {
            Input::Event(event) => controls.handle(event, session, layout.as_ref()),
            Input::Idle => None,
            Input::HungUp => return Ok(()),
        };
        match request {
            Some(Request::Quit) => break,
            Some(Request::Redraw) => terminal.forget_picture(),
            Some(Request::Suspend) => terminal.suspend()?,
            None => {}
        }
    }
    drop(terminal);
    if let Some(verdict) = session.contest().verdict() {
        writeln!(io::stdout(), "{verdict}.")?;
    }
    Ok(())
}

fn draw(canvas: &mut Canvas, layout: Option<&Layout>, session: &Session, controls: &Controls) {
    match layout {
        _ if controls.shows_help => draw_help(canvas),
        Some(layout) => {
            board::draw(canvas, layout, session.contest(), controls);
            panel::draw(canvas, layout, session.contest(), controls);
        }
        None => {
            let area = canvas.area();
            let advice = "The window is too small for the board. Enlarge it, or press Ctrl-C and use --plain.";
            for (y, line) in panel::wrap(advice, area.width).iter().enumerate() {
                canvas.write(Point { x: 0, y }, line, Style::PLAIN);
            }
        }
    }
}

/// In a low window the keys give way to the commands.
fn draw_help(canvas: &mut Canvas) {
    let mut lines: Vec<String> = HELP_KEYS.map(str::to_owned).into_iter().chain(command::help()).collect();
    lines.extend([String::new(), "Commands may be shortened: h is hint.".to_owned(), "Any key goes back.".to_owned()]);
    let area = canvas.area();
    if lines.len() > area.height {
        lines.drain(..HELP_KEYS.len());
    }
    let place = area.centre(lines.iter().map(String::len).max().unwrap_or(0), lines.len());
    for (y, line) in lines.iter().enumerate() {
        canvas.write(place.point(0, y), line, Style::PLAIN);
    }
}
