//! Where things go in a window of a given size.

use ratatui::layout::Constraint::Length;
use ratatui::layout::{Position, Rect};

use crate::commands::play::session::Session;
use crate::commands::play::view::square_at;
use crate::rules::{Color, Square};

/// One size of square, with the shape of a piece on it. `@` is the middle, where a crown goes.
///
/// Partial blocks exist only from the bottom up, so below the middle row they stand for what is left out.
pub type Tile = &'static [&'static str];

/// Largest first. The first two columns of the first row are kept free for the square's number.
const TILES: [Tile; 4] = [
    &["   ▂▃▄▃▂   ", "  ▆█████▆  ", " ▐███@███▌ ", "  ▂█████▂  ", "   ▆▅▄▅▆   "],
    &["  ▃▄▃  ", " ▐█@█▌ ", "  ▅▄▅  "],
    &["     ", " ▐@▌ "],
    &["  @ "],
];

const BUTTONS: [&str; 9] = ["hint", "undo", "resign", "flip", "save", "new", "draw", "help", "quit"];
const STUDY_BUTTONS: [&str; 9] = ["hint", "undo", "redo", "flip", "save", "new", "fen", "help", "quit"];
const ANSWERS: [&str; 2] = ["no", "yes"];
const GAP: u16 = 2;
const NARROWEST_PANEL: u16 = 22;
const WIDEST_PANEL: u16 = 34;
const LOWEST_PANEL: u16 = 8;
/// Below this height the panel has no room for buttons.
const ROOMY_PANEL: u16 = 14;

pub struct Layout {
    pub tile: Tile,
    pub near_side: Color,
    board: Rect,
    /// The part above the buttons.
    pub panel: Rect,
    /// Commands to click. Each has a space on either side.
    pub buttons: Vec<(Rect, &'static str)>,
}

impl Layout {
    /// The largest board that leaves room for the panel, beside it or else below.
    pub fn fitting(window: Rect, session: &Session) -> Option<Self> {
        TILES.into_iter().find_map(|tile| {
            let (width, height) = (8 * tile[0].chars().count() as u16, 8 * tile.len() as u16);
            let (spare_width, spare_height) = (window.width.checked_sub(width)?, window.height.checked_sub(height)?);
            let (whole, mut panel) = if spare_width >= GAP + NARROWEST_PANEL {
                let whole = window.centered(Length(width + GAP + WIDEST_PANEL), Length(height.max(ROOMY_PANEL)));
                (whole, Rect { x: whole.x + width + GAP, width: whole.width - width - GAP, ..whole })
            } else if spare_height >= LOWEST_PANEL {
                let whole = window.centered(Length(width), Length(height + ROOMY_PANEL));
                (whole, Rect { y: whole.y + height, height: whole.height - height, ..whole })
            } else {
                return None;
            };
            let commands = if session.contest().is_study() { &STUDY_BUTTONS } else { &BUTTONS };
            let buttons = take_buttons(&mut panel, if session.is_asking() { &ANSWERS } else { commands });
            Some(Self { tile, near_side: session.near_side(), board: Rect { width, height, ..whole }, panel, buttons })
        })
    }

    /// All 64 places of the board, the dark ones with their square.
    pub fn places(&self) -> impl Iterator<Item = (Rect, Option<Square>)> {
        let (width, height) = (self.board.width / 8, self.board.height / 8);
        (0..64).map(move |place: u8| {
            let (row, column) = (place / 8, place % 8);
            let (x, y) = (self.board.x + u16::from(column) * width, self.board.y + u16::from(row) * height);
            (Rect { x, y, width, height }, square_at(row, column, self.near_side))
        })
    }

    pub fn square_under(&self, point: Position) -> Option<Square> {
        self.places().find(|(area, _)| area.contains(point))?.1
    }

    pub fn button_under(&self, point: Position) -> Option<&'static str> {
        self.buttons.iter().find_map(|&(area, name)| area.contains(point).then_some(name))
    }
}

/// Places buttons in rows at the foot of `panel`, and shortens it to leave a blank line above them.
fn take_buttons(panel: &mut Rect, names: &[&'static str]) -> Vec<(Rect, &'static str)> {
    let (mut buttons, mut x, mut row) = (Vec::new(), 0, 0);
    if panel.height >= ROOMY_PANEL {
        for &name in names {
            let width = name.len() as u16 + 2;
            if x + width > panel.width {
                (x, row) = (0, row + 1);
            }
            buttons.push((Rect::new(panel.x + x, row, width, 1), name));
            x += width + 1;
        }
        panel.height -= row + 2;
        buttons.iter_mut().for_each(|(area, _)| area.y += panel.bottom() + 1);
    }
    buttons
}
