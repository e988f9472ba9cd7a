//! The file in which a table waits for the later steps of a build.
//!
//! It is a sealed item for each segment, and an empty one at the end. An item has, for each tile, a heading
//! and then those of its rows that are kept and not clear.

use std::io::{self, BufReader, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use bytemuck::{Pod, Zeroable, pod_read_unaligned};

use crate::endgame::material::Material;
use crate::endgame::slice;
use crate::lab::endgame::solver::Segment;
use crate::lab::endgame::tables::layout::Layout;
use crate::lab::endgame::tables::table::Table;
use crate::lab::endgame::tables::tile::{CLEAR_TILE, Cell, ones};
use crate::rules::Color;
use crate::system::container::{Format, Shape, open_plain};

const FORMAT: Format = Format { name: "endgame work table", magic: *b"CRWNTBL\n", version: 2 };

/// No segment is this large.
const MAX_ITEM_BYTES: u64 = 1 << 30;

/// The rows of a table that later steps read.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Rows {
    /// Only crownings lead to it, so the waiter has a king on the far row.
    JustCrowned = 1,
    All,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Heading {
    lane_block: u32,
    row_block: u32,
    rows: u64,
}

fn shape(material: Material, rows: Rows) -> Shape {
    let mut shape = slice::shape(material);
    shape[4] = rows as u8;
    shape
}

pub fn append(mut output: impl Write, segment: &Segment, kept: Rows) -> io::Result<()> {
    let mut payload = Vec::new();
    for row_block in segment.waiter.blocks.clone() {
        let lineup = &segment.waiter.graph.blocks[row_block].lineup;
        let kept = if kept == Rows::All { lineup.present } else { lineup.on_any(Color::Black.crowning_row()) };
        for lane_block in segment.mover.blocks.clone() {
            let tile = segment.table.tile(lane_block, row_block);
            let rows = ones(kept).fold(0, |rows, row| rows | u64::from(tile[row] != Cell::CLEAR) << row);
            if rows != 0 {
                let heading = Heading { lane_block: lane_block as u32, row_block: row_block as u32, rows };
                payload.extend(bytemuck::bytes_of(&heading));
                ones(rows).for_each(|row| payload.extend(bytemuck::bytes_of(&tile[row])));
            }
        }
    }
    if payload.is_empty() { Ok(()) } else { output.write_all(&FORMAT.seal(shape(segment.material(), kept), &payload)) }
}

pub fn end(mut output: impl Write, material: Material, kept: Rows) -> io::Result<()> {
    output.write_all(&FORMAT.seal(shape(material, kept), &[]))
}

/// Whether the file is whole, and has these rows.
pub fn holds(path: &Path, material: Material, rows: Rows) -> bool {
    for_each_item(path, material, rows, |_| Ok(())).is_ok()
}

/// Reads a table that has at least these rows. `layouts` are the mover's and the waiter's.
pub fn load(path: &Path, layouts: [Layout; 2], rows: Rows) -> Result<Table> {
    let [lane_blocks, row_blocks] = layouts.map(|layout| layout.block_count());
    let mut table = Table::blank(0..lane_blocks, 0..row_blocks);
    let read_item = |payload: &[u8]| {
        let mut chunks = payload.chunks_exact(size_of::<Cell>());
        while let Some(Heading { lane_block, row_block, rows }) = chunks.next().map(pod_read_unaligned) {
            let (lane_block, row_block, mut tile) = (lane_block as usize, row_block as usize, Box::new(CLEAR_TILE));
            ensure!(lane_block < lane_blocks && row_block < row_blocks, "it is malformed");
            ones(rows).zip(&mut chunks).for_each(|(row, bytes)| tile[row] = pod_read_unaligned(bytes));
            table.set(lane_block, row_block, Some(tile));
        }
        Ok(())
    };
    let material = Material { mover: layouts[0].force, waiter: layouts[1].force };
    for_each_item(path, material, rows, read_item).with_context(|| format!("cannot use {}", path.display()))?;
    Ok(table)
}

fn for_each_item(
    path: &Path,
    material: Material,
    rows: Rows,
    mut visit: impl FnMut(&[u8]) -> Result<()>,
) -> Result<()> {
    let (mut input, mut bytes) = (BufReader::new(open_plain(path)?), Vec::new());
    loop {
        let item = FORMAT.read(&mut input, MAX_ITEM_BYTES, &mut bytes)?;
        ensure!([rows, Rows::All].map(|rows| shape(material, rows)).contains(&item.shape), "it holds another table");
        if item.payload.is_empty() {
            return Ok(());
        }
        visit(item.payload)?;
    }
}
