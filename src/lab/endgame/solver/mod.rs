//! Solving a division of one side against a division of the other, with either to move.

mod captures;
mod drafts;
mod kings;
mod retrograde;
mod sweep;

use anyhow::Result;

use super::conversions::Recorder;
use super::tables::army_graph::{Division, Span};
use super::tables::grid::Grid;
use super::tables::table::Table;
use super::work::Shelf;
use crate::endgame::material::Material;

/// A span of the mover against one of the waiter, solved.
pub struct Segment<'a> {
    pub table: &'a Table,
    pub mover: &'a Span<'a>,
    pub waiter: &'a Span<'a>,
}

impl Segment<'_> {
    pub fn material(&self) -> Material {
        Material { mover: self.mover.graph.layout.force, waiter: self.waiter.graph.layout.force }
    }
}

/// The divisions with one side to move.
#[derive(Clone, Copy)]
struct Turn<'a> {
    mover: &'a Division<'a>,
    waiter: &'a Division<'a>,
}

impl Turn<'_> {
    fn material(self) -> Material {
        Material { mover: self.mover.graph.layout.force, waiter: self.waiter.graph.layout.force }
    }

    fn blank<T>(self) -> Grid<T> {
        Grid::blank(self.mover.blocks.clone(), self.waiter.blocks.clone())
    }
}

/// Visits each segment of the two divisions once. `shelf` has all that a move out of them can lead to.
pub fn solve(
    [first, second]: [&Division; 2],
    shelf: &mut Shelf,
    recorder: Option<&mut Recorder>,
    visit: impl FnMut(&Segment) -> Result<()>,
) -> Result<()> {
    let turns = [Turn { mover: first, waiter: second }, Turn { mover: second, waiter: first }];
    let Material { mover, waiter } = turns[0].material();
    // Against itself, a division is the same with either side to move.
    let turns = if mover == waiter && first.number == second.number { &turns[..1] } else { &turns };
    match mover.men + waiter.men {
        0 => kings::solve(turns, shelf, recorder, visit),
        _ => retrograde::solve(turns, shelf, visit),
    }
}
