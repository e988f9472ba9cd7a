//! Turning keys and clicks into commands, and what the screen remembers between them.

use std::time::{Duration, Instant};

use anyhow::Result;
use crossterm::event::{Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::Position;

use super::layout::Layout;
use super::selection::Selection;
use crate::commands::play::command::Command;
use crate::commands::play::contest::Contest;
use crate::commands::play::session::{Reply, Session};
use crate::commands::play::view::{alternatives, as_seen};
use crate::notation::Printable;
use crate::rules::{Color, Square};

/// The engine holds back its move this long, so that the eye can follow one move at a time.
const PAUSE: Duration = Duration::from_millis(500);
const MAX_TYPED_BYTES: usize = 1024;
const WELCOME: &str = "Click a piece, use the arrow keys, or type a move such as 11-15.";

/// What only the owner of the terminal can do.
pub enum Request {
    Quit,
    Redraw,
    Suspend,
}

#[derive(Default)]
pub struct Controls {
    pub typed: String,
    pub message: String,
    pub is_refusal: bool,
    /// `None` while the mouse or typing is in use.
    pub cursor: Option<Square>,
    pub shows_help: bool,
    selection: Selection,
    /// Where the mouse button went down, while it is held.
    grabbed: Option<Square>,
    last_change: Option<Instant>,
}

impl Controls {
    pub fn new() -> Self {
        Self { message: WELCOME.to_owned(), last_change: Some(Instant::now()), ..Self::default() }
    }

    pub fn has_shown_last_move(&self) -> bool {
        self.last_change.is_none_or(|change| change.elapsed() >= PAUSE)
    }

    /// The squares to mark: those of a move that is being typed, or else the chosen ones.
    pub fn selection(&self, contest: &Contest) -> Selection {
        let is_move = self.typed.starts_with(|first: char| first.is_ascii_digit());
        let typed = Some(Selection::of_typing(&self.typed, contest)).filter(|typed| !typed.path().is_empty());
        typed.filter(|_| is_move).unwrap_or_else(|| self.selection.clone())
    }

    pub fn show(&mut self, reply: Reply) -> Option<Request> {
        match reply {
            Reply::Changed(text) => {
                (self.selection, self.last_change) = (Selection::default(), Some(Instant::now()));
                self.say(text);
            }
            Reply::Said(text) => self.say(text),
            Reply::Hint(route) => {
                let (&last, earlier) = route.squares().split_last()?;
                (self.selection, self.cursor) = (Selection::of_path(earlier), Some(last));
                self.say(format!("Hint: {route}. Enter plays it."));
            }
            Reply::Lines => {}
            Reply::Help => self.shows_help = true,
            Reply::Quit => return Some(Request::Quit),
        }
        None
    }

    /// `layout` is `None` while the window is too small to show the board.
    pub fn handle(&mut self, event: Event, session: &mut Session, layout: Option<&Layout>) -> Option<Request> {
        let handled = match (event, layout) {
            (Event::Key(key), _) if key.kind != KeyEventKind::Release => self.press(key, session),
            (Event::Mouse(mouse), Some(layout)) => self.point(mouse, session, layout),
            (Event::Resize(..), _) => Ok(Some(Request::Redraw)),
            _ => Ok(None),
        };
        handled.unwrap_or_else(|error| {
            (self.message, self.is_refusal) = (format!("{:#}", Printable(error)), true);
            None
        })
    }

    fn press(&mut self, key: KeyEvent, session: &mut Session) -> Result<Option<Request>> {
        // Windows reports AltGr, which types characters, as Ctrl and Alt together.
        if key.modifiers.contains(KeyModifiers::CONTROL) && !key.modifiers.contains(KeyModifiers::ALT) {
            match key.code {
                KeyCode::Char('c' | 'd') => return Ok(Some(Request::Quit)),
                KeyCode::Char('l') => return Ok(Some(Request::Redraw)),
                KeyCode::Char('z') => return Ok(Some(Request::Suspend)),
                KeyCode::Char('j') => return self.press(KeyCode::Enter.into(), session),
                KeyCode::Char('h') => return self.press(KeyCode::Backspace.into(), session),
                KeyCode::Char('u') => self.typed.clear(),
                _ => {}
            }
            return Ok(None);
        }
        if std::mem::take(&mut self.shows_help) {
            return Ok(None);
        }
        match key.code {
            KeyCode::Enter if !self.typed.is_empty() => {
                let line = std::mem::take(&mut self.typed);
                return self.obey(session.read(&line)?, session);
            }
            KeyCode::Enter | KeyCode::Char(' ') if self.typed.is_empty() => return self.choose_at_cursor(session),
            KeyCode::Char('?') | KeyCode::F(1) if self.typed.is_empty() => self.shows_help = true,
            KeyCode::Char(character) if self.typed.len() < MAX_TYPED_BYTES => {
                self.typed.push(character);
                self.cursor = None;
            }
            KeyCode::Backspace => drop(self.typed.pop()),
            KeyCode::PageUp => return self.obey(Command::Undo, session),
            KeyCode::PageDown => return self.obey(Command::Redo, session),
            KeyCode::Esc => self.let_go(),
            KeyCode::Tab | KeyCode::BackTab => self.cycle(session, key.code == KeyCode::BackTab),
            KeyCode::Up | KeyCode::Down | KeyCode::Left | KeyCode::Right => match self.cursor {
                Some(cursor) => self.cursor = Some(neighbour(cursor, key.code, session.near_side())),
                None => self.cycle(session, false),
            },
            _ => {}
        }
        Ok(None)
    }

    fn point(&mut self, mouse: MouseEvent, session: &mut Session, layout: &Layout) -> Result<Option<Request>> {
        let point = Position::new(mouse.column, mouse.row);
        let square = layout.square_under(point);
        match mouse.kind {
            MouseEventKind::Down(_) if self.shows_help => self.shows_help = false,
            MouseEventKind::Down(MouseButton::Left) => {
                (self.cursor, self.grabbed) = (None, square);
                self.typed.clear();
                match (square, layout.button_under(point)) {
                    (Some(square), _) => return self.choose(square, session),
                    (None, Some(name)) => return self.obey(session.read(name)?, session),
                    (None, None) => self.let_go(),
                }
            }
            MouseEventKind::Up(MouseButton::Left) => {
                let held = self.grabbed.take().filter(|grabbed| self.selection.path().last() == Some(grabbed));
                if let Some(dropped) = square.filter(|&square| held.is_some_and(|held| held != square)) {
                    return self.choose(dropped, session);
                }
            }
            MouseEventKind::Down(_) => self.let_go(),
            _ => {}
        }
        Ok(None)
    }

    fn obey(&mut self, command: Command, session: &mut Session) -> Result<Option<Request>> {
        match command {
            Command::Square(square) => self.choose(square, session),
            command => Ok(self.show(session.obey(command)?)),
        }
    }

    fn choose(&mut self, square: Square, session: &mut Session) -> Result<Option<Request>> {
        if let Some(text) = self.selection.choose(square, session.contest())? {
            return self.obey(Command::Move(text), session);
        }
        self.say(format!("You can play {}.", alternatives(self.selection.routes(session.contest()))));
        Ok(None)
    }

    /// After a piece is chosen the cursor goes on to a landing square, so that Enter alone can finish the move.
    fn choose_at_cursor(&mut self, session: &mut Session) -> Result<Option<Request>> {
        let request = self.cursor.map(|cursor| self.choose(cursor, session)).transpose()?.flatten();
        if self.cursor.is_none() || !self.selection.path().is_empty() {
            self.cursor = None;
            self.cycle(session, false);
        }
        Ok(request)
    }

    /// Moves the cursor to the next square that can be chosen, in reading order.
    fn cycle(&mut self, session: &Session, is_backwards: bool) {
        let mut options: Vec<Square> = self.selection.options(session.contest()).into_iter().collect();
        if is_backwards != (session.near_side() == Color::Black) {
            options.reverse();
        }
        let next = options.iter().skip_while(|&&option| Some(option) != self.cursor).nth(1);
        self.cursor = next.or(options.first()).copied();
    }

    fn let_go(&mut self) {
        self.cursor = self.cursor.map(|cursor| self.selection.path().first().copied().unwrap_or(cursor));
        self.selection = Selection::default();
        self.typed.clear();
        self.say(String::new());
    }

    fn say(&mut self, message: String) {
        (self.message, self.is_refusal) = (message, false);
    }
}

/// The dark square that an arrow key leads to on the screen; up and down go in a zigzag.
fn neighbour(square: Square, arrow: KeyCode, near_side: Color) -> Square {
    let seen = as_seen(square, near_side);
    let (row, column) = (seen.row(), seen.column());
    let next = match arrow {
        KeyCode::Up => Square::at(row.wrapping_sub(1), column ^ 1),
        KeyCode::Down => Square::at(row + 1, column ^ 1),
        KeyCode::Left => Square::at(row, column.wrapping_sub(2)),
        _ => Square::at(row, column + 2),
    };
    next.map_or(square, |next| as_seen(next, near_side))
}
