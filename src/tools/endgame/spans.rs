//! A table as the stretches in which all stored positions have one value.

use rayon::prelude::*;

use super::roster::Roster;
use super::table::{LANES, Table};
use crate::endgame::Value;

/// Rows are scanned, and later encoded, in independent bands of about this many positions.
const BAND_POSITIONS: usize = 1 << 16;

/// Positions of a band that have one value, as far as they are stored.
#[derive(Clone, Copy, Debug)]
pub struct Span {
    pub value: Value,
    /// Just after its last stored position.
    pub end: u32,
    /// The next stored position, or the end of the band. The value may change anywhere from `end` to here.
    pub limit: u32,
}

/// The spans of some whole rows; there is at least one.
pub type Band = Vec<Span>;

/// A table, read row after row.
pub struct Scan<'a> {
    pub table: &'a Table,
    pub rows: &'a Roster,
    pub lanes: &'a Roster,
}

impl Scan<'_> {
    /// Every `stride`th band.
    pub fn bands(&self, stride: usize) -> Vec<Band> {
        let (rows, band_rows) = (self.rows.force.army_count(), BAND_POSITIONS.div_ceil(self.lanes.force.army_count()));
        let firsts = (0..rows).into_par_iter().step_by(band_rows * stride);
        firsts.map(|first| self.band(first..rows.min(first + band_rows))).collect()
    }

    fn band(&self, rows: impl Iterator<Item = usize>) -> Band {
        let mut spans = Vec::new();
        let (mut value, mut end, mut offset) = (Value::Draw, 0, 0);
        for row in rows {
            let army = self.rows.army(row);
            for (number, block) in self.lanes.blocks.iter().enumerate() {
                let cell = self.table.strip(number)[row];
                let mut stored = block.fitting(army) & !block.attacked_by(army) & !block.attacking(army);
                while stored != 0 {
                    let others = stored & !cell.lanes_with(value);
                    let same = stored & others.wrapping_sub(1) & !others;
                    if same != 0 {
                        end = offset + LANES as u32 - same.leading_zeros();
                    }
                    if others != 0 {
                        spans.extend((end > 0).then_some(Span { value, end, limit: offset + others.trailing_zeros() }));
                        value = cell.value(others.trailing_zeros() as usize);
                    }
                    stored ^= same;
                }
                offset += block.armies.len() as u32;
            }
        }
        spans.push(Span { value, end: offset, limit: offset });
        spans.shrink_to_fit();
        spans
    }
}
