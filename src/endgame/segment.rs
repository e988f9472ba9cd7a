//! A segment of a file: some armies of the mover against some of the waiter, compressed in a way of its own.

use std::ops::Range;

use anyhow::{Result, anyhow};
use nom::Parser;
use nom::combinator::{all_consuming, map_res, opt, verify};
use nom::multi::count;
use nom::number::complete::{le_u16, le_u32, u8};

use super::army::{Army, Order};
use super::material::Force;
use super::runs::{Block, Decoder, SYMBOLS};
use super::source::{Extent, Source};
use super::value::Value;
use super::window::{MAX_COLUMNS, Window};
use crate::system::cpu::accelerated;

/// A block has so many rows of one window.
pub const BLOCK_ROWS: usize = 256;

/// One side of a segment.
#[derive(Clone)]
pub struct Side {
    pub force: Force,
    /// The numbers of its armies.
    pub armies: Range<usize>,
    /// As columns they come in groups of so many, and each group starts a new window.
    pub group: usize,
}

impl Side {
    fn windows_a_group(&self) -> usize {
        self.group.div_ceil(MAX_COLUMNS)
    }

    /// Columns are counted from the side's first.
    #[inline(always)]
    fn window_of(&self, column: usize) -> usize {
        column / self.group * self.windows_a_group() + column % self.group / MAX_COLUMNS
    }

    fn columns_of(&self, window: usize) -> Range<usize> {
        let group_start = window / self.windows_a_group() * self.group;
        let start = group_start + window % self.windows_a_group() * MAX_COLUMNS;
        start..(start + MAX_COLUMNS).min(group_start + self.group).min(self.armies.len())
    }
}

/// Where a position's value is.
pub struct Address {
    row_army: Army,
    pub window: usize,
    /// The column's place in its window.
    place: usize,
    pub block: usize,
    /// The row within the block.
    row: usize,
    /// Of the army in the block's first row.
    first_row_number: usize,
}

/// What it takes to find and read any block of a segment.
pub struct Segment {
    order: Order,
    rows: Side,
    columns: Side,
    decoder: Decoder,
    /// Where each column stands in its window; `None` if they are in order.
    places: Option<Vec<u16>>,
    /// By window, then by rows.
    pub blocks: Vec<Extent>,
}

impl Segment {
    /// Reads a segment's head. `sides` are the mover's and the waiter's, and its blocks start at `offset`.
    pub fn new(head: &[u8], sides: [Side; 2], mut offset: u64) -> Result<Self> {
        let malformed = |_| anyhow!("the head of a segment is malformed");
        let (head, order) = Order::parse(head).map_err(malformed)?;
        let [rows, columns] = order.arrange(sides);
        let block_count = (columns.window_of(columns.armies.len() - 1) + 1) * rows.armies.len().div_ceil(BLOCK_ROWS);
        let lengths = map_res(count(map_res(count(u8, SYMBOLS), TryInto::try_into), 3), TryInto::try_into);
        let places = opt(count(verify(le_u16, |&place| usize::from(place) < MAX_COLUMNS), columns.armies.len()));
        let (_, (lengths, entries, places)) =
            all_consuming((lengths, count((le_u32, le_u32), block_count), places)).parse(head).map_err(malformed)?;
        let extent = |(length, checksum)| {
            let extent = Extent { offset, length, checksum };
            offset = extent.end();
            extent
        };
        let blocks = entries.into_iter().map(extent).collect();
        Ok(Self { order, rows, columns, decoder: Decoder::new(&lengths)?, places, blocks })
    }

    /// `armies` are the mover's and the waiter's, each with its number.
    #[inline(always)]
    pub fn locate(&self, armies: [(Army, usize); 2]) -> Address {
        let [(row_army, number), (_, column)] = self.order.arrange(armies);
        let (row, column) = (number - self.rows.armies.start, column - self.columns.armies.start);
        let window = self.columns.window_of(column);
        let block = window * self.blocks_a_window() + row / BLOCK_ROWS;
        let row = row % BLOCK_ROWS;
        Address { row_army, window, place: self.place_of(column), block, row, first_row_number: number - row }
    }

    pub fn window(&self, window: usize) -> Window {
        let columns = self.columns.columns_of(window);
        let armies = self.columns.force.armies_from(self.columns.armies.start + columns.start);
        Window::new(columns.map(|column| self.place_of(column)).zip(armies))
    }

    /// `window` and `block` are those at the address.
    #[inline(always)]
    pub fn value(&self, at: &Address, window: &Window, block: &Block) -> Option<Value> {
        block.value(
            &self.decoder,
            (at.row, window.rank(at.row_army, at.place)),
            |row| self.rows.force.armies_from(at.first_row_number + row),
            #[inline(always)]
            |army| window.rank(army, MAX_COLUMNS),
        )
    }

    /// Decodes every block to its end, which a probe has no time for.
    pub fn check_runs(&self, source: &Source) -> Result<()> {
        let rows = Vec::from_iter(self.rows.force.armies_from(self.rows.armies.start).take(self.rows.armies.len()));
        for (number, extents) in self.blocks.chunks(self.blocks_a_window()).enumerate() {
            let window = self.window(number);
            for (&extent, rows) in extents.iter().zip(rows.chunks(BLOCK_ROWS)) {
                let (block, mut positions) = (Block::new(&source.read(extent)?, 0), 0);
                accelerated!(for &army in rows {
                    positions += window.rank(army, MAX_COLUMNS);
                });
                let is_whole = accelerated!(block.has_exactly(positions, &self.decoder));
                anyhow::ensure!(is_whole, "the runs of a block do not fit its rows");
            }
        }
        Ok(())
    }

    pub fn memory_bytes(&self) -> usize {
        let places = self.places.as_ref().map_or(0, Vec::capacity);
        size_of::<Self>() + places * size_of::<u16>() + self.blocks.capacity() * size_of::<Extent>()
    }

    fn blocks_a_window(&self) -> usize {
        self.rows.armies.len().div_ceil(BLOCK_ROWS)
    }

    #[inline(always)]
    fn place_of(&self, column: usize) -> usize {
        self.places.as_ref().map_or_else(|| column % self.columns.group % MAX_COLUMNS, |places| places[column].into())
    }
}
