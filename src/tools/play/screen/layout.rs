//! Where things go in a window of a given size.

use super::canvas::{Area, Point};
use crate::rules::{Color, Square};
use crate::tools::play::session::Session;
use crate::tools::play::view::square_at;

/// One size of square, with the shape of a piece on it. `@` is the middle, where a crown goes.
///
/// Partial blocks exist only from the bottom up, so below the middle row they stand for what is left out.
pub struct Tile {
    pub shape: &'static [&'static str],
}

/// Largest first. The first two columns of the first row are kept free for the square's number.
const TILES: [Tile; 4] = [
    Tile {
        shape: &["   ▂▃▄▃▂   ", "  ▆█████▆  ", " ▐███@███▌ ", "  ▂█████▂  ", "   ▆▅▄▅▆   "]
    },
    Tile { shape: &["  ▃▄▃  ", " ▐█@█▌ ", "  ▅▄▅  "] },
    Tile { shape: &["     ", " ▐@▌ "] },
    Tile { shape: &["  @ "] },
];

const BUTTONS: [&str; 8] = ["hint", "undo", "resign", "flip", "save", "new", "help", "quit"];
const ANSWERS: [&str; 2] = ["no", "yes"];
const GAP: usize = 2;
const NARROWEST_PANEL: usize = 22;
const WIDEST_PANEL: usize = 34;
const LOWEST_PANEL: usize = 8;
/// Below this height the panel has no room for buttons.
const ROOMY_PANEL: usize = 14;

impl Tile {
    fn width(&self) -> usize {
        self.shape[0].chars().count()
    }

    pub fn height(&self) -> usize {
        self.shape.len()
    }
}

pub struct Layout {
    pub tile: &'static Tile,
    pub near_side: Color,
    board: Area,
    pub panel: Area,
    labels: &'static [&'static str],
}

impl Layout {
    /// The largest board that leaves room for the panel, beside it or else below.
    pub fn fitting(window: Area, session: &Session) -> Option<Self> {
        let (near_side, labels) = (session.near_side(), if session.is_asking() { &ANSWERS[..] } else { &BUTTONS });
        TILES.iter().find_map(|tile| {
            let (width, height) = (8 * tile.width(), 8 * tile.height());
            let spare_width = window.width.checked_sub(width)?;
            let spare_height = window.height.checked_sub(height)?;
            let (whole, panel) = if spare_width >= GAP + NARROWEST_PANEL {
                let panel_width = WIDEST_PANEL.min(spare_width - GAP);
                let whole = window.centre(width + GAP + panel_width, height.max(window.height.min(ROOMY_PANEL)));
                (whole, Area { x: whole.x + width + GAP, width: panel_width, ..whole })
            } else if spare_height >= LOWEST_PANEL {
                let panel_height = spare_height.min(ROOMY_PANEL);
                let whole = window.centre(width, height + panel_height);
                (whole, Area { y: whole.y + height, height: panel_height, ..whole })
            } else {
                return None;
            };
            Some(Self { tile, near_side, board: Area { width, height, ..whole }, panel, labels })
        })
    }

    /// All 64 places of the board, the dark ones with their square.
    pub fn places(&self) -> impl Iterator<Item = (Area, Option<Square>)> {
        let (width, height) = (self.tile.width(), self.tile.height());
        (0..64).map(move |place: u8| {
            let (row, column) = (place / 8, place % 8);
            let Point { x, y } = self.board.point(usize::from(column) * width, usize::from(row) * height);
            (Area { x, y, width, height }, square_at(row, column, self.near_side))
        })
    }

    pub fn square_under(&self, point: Point) -> Option<Square> {
        self.places().find(|(area, _)| area.contains(point))?.1
    }

    /// Commands to click, in rows at the foot of the panel. Each has a space on either side.
    pub fn buttons(&self) -> Vec<(Area, &'static str)> {
        if self.panel.height < ROOMY_PANEL {
            return Vec::new();
        }
        let (mut x, mut row) = (0, 0);
        let placed = Vec::from_iter(self.labels.iter().map(|&name| {
            let width = name.len() + 2;
            if x + width > self.panel.width {
                (x, row) = (0, row + 1);
            }
            x += width + 1;
            (x - width - 1, row, width, name)
        }));
        let top = self.panel.y + self.panel.height - row - 1;
        placed
            .into_iter()
            .map(|(x, row, width, name)| (Area { x: self.panel.x + x, y: top + row, width, height: 1 }, name))
            .collect()
    }

    pub fn button_under(&self, point: Point) -> Option<&'static str> {
        self.buttons().into_iter().find_map(|(area, name)| area.contains(point).then_some(name))
    }
}
