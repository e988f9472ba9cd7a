//! A picture made of characters, drawn in memory. Whatever falls outside it is dropped.

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Point {
    pub x: usize,
    pub y: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Area {
    pub x: usize,
    pub y: usize,
    pub width: usize,
    pub height: usize,
}

impl Area {
    /// The point at this distance from the top left corner.
    pub fn point(self, x: usize, y: usize) -> Point {
        Point { x: self.x + x, y: self.y + y }
    }

    pub fn contains(self, point: Point) -> bool {
        (self.x..self.x + self.width).contains(&point.x) && (self.y..self.y + self.height).contains(&point.y)
    }

    /// An area of this size in the middle.
    pub fn centre(self, width: usize, height: usize) -> Self {
        let corner = self.point(self.width.saturating_sub(width) / 2, self.height.saturating_sub(height) / 2);
        Self { x: corner.x, y: corner.y, width, height }
    }
}

/// One of a terminal's 256 colours.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Ink(pub u8);

/// A colour of `None` is the terminal's own.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Style {
    pub front: Option<Ink>,
    pub back: Option<Ink>,
    pub emphasis: Emphasis,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Emphasis {
    None,
    Bold,
    Dim,
    Reverse,
}

impl Style {
    pub const PLAIN: Self = Self { front: None, back: None, emphasis: Emphasis::None };
    pub const BOLD: Self = Self { emphasis: Emphasis::Bold, ..Self::PLAIN };
    pub const DIM: Self = Self { emphasis: Emphasis::Dim, ..Self::PLAIN };
    pub const REVERSE: Self = Self { emphasis: Emphasis::Reverse, ..Self::PLAIN };

    pub const fn inked(front: Ink, back: Ink) -> Self {
        Self { front: Some(front), back: Some(back), ..Self::PLAIN }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Cell {
    pub character: char,
    pub style: Style,
}

#[derive(PartialEq, Eq, Debug)]
pub struct Canvas {
    pub rows: Vec<Vec<Cell>>,
    /// If false, colours will not be shown, so shapes must say everything.
    pub has_colour: bool,
    /// Where typing appears.
    pub caret: Option<Point>,
}

impl Canvas {
    pub fn new(width: usize, height: usize, has_colour: bool) -> Self {
        let blank = Cell { character: ' ', style: Style::PLAIN };
        Self { rows: vec![vec![blank; width]; height], has_colour, caret: None }
    }

    pub fn area(&self) -> Area {
        Area { x: 0, y: 0, width: self.rows.first().map_or(0, Vec::len), height: self.rows.len() }
    }

    pub fn put(&mut self, at: Point, character: char, style: Style) {
        if let Some(cell) = self.rows.get_mut(at.y).and_then(|row| row.get_mut(at.x)) {
            // A file's name must not be able to steer the terminal.
            *cell = Cell { character: if character.is_control() { '?' } else { character }, style };
        }
    }

    /// Returns the point after the text.
    pub fn write(&mut self, mut at: Point, text: &str, style: Style) -> Point {
        for character in text.chars() {
            self.put(at, character, style);
            at.x += 1;
        }
        at
    }

    pub fn fill(&mut self, area: Area, character: char, style: Style) {
        for y in 0..area.height {
            (0..area.width).for_each(|x| self.put(area.point(x, y), character, style));
        }
    }
}
