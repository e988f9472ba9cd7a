//! Turning a solved table into the bytes of its file.

use rayon::prelude::*;

use super::encoder::Encoder;
use super::roster::Roster;
use super::spans::{Band, Scan};
use super::table::Table;
use crate::endgame::army::Order;
use crate::endgame::material::Material;
use crate::endgame::slice::{self, FORMAT, Preamble};

/// The two orders are compared on every so many bands.
const ORDER_SAMPLE_STRIDE: usize = 23;

/// About how many spans a dictionary is trained on.
const TRAINING_SPANS: usize = 50_000;

pub fn file_bytes(table: &Table, mover: &Roster, waiter: &Roster) -> Vec<u8> {
    let material = Material { mover: mover.force, waiter: waiter.force };
    let (order, bands) = bands_in_best_order(table, mover, waiter);
    let stride = span_count(&bands).div_ceil(TRAINING_SPANS);
    let encoder = Encoder::trained_on(&Vec::from_iter(bands.iter().step_by(stride).cloned()));
    let mut payload = Preamble { counts: table.counts(material), order, dictionary: encoder.dictionary() }.to_bytes();
    payload.par_extend(bands.par_iter().flat_map_iter(|band| encoder.encode(band)));
    FORMAT.seal(slice::shape(material), &payload)
}

fn bands_in_best_order(table: &Table, mover: &Roster, waiter: &Roster) -> (Order, Vec<Band>) {
    let transposed = table.transposed();
    let scan = |order| match order {
        Order::MoverFirst => Scan { table: &transposed, rows: mover, lanes: waiter },
        Order::WaiterFirst => Scan { table, rows: waiter, lanes: mover },
    };
    let [first, second] = Order::ALL.map(|order| {
        let sample = scan(order).bands(ORDER_SAMPLE_STRIDE);
        let positions = sample.iter().filter_map(|band| band.last()).map(|span| f64::from(span.limit)).sum::<f64>();
        (order, span_count(&sample) as f64 / positions)
    });
    let (order, _) = if first.1 <= second.1 { first } else { second };
    (order, scan(order).bands(1))
}

fn span_count(bands: &[Band]) -> usize {
    bands.iter().map(Vec::len).sum()
}

impl Preamble {
    fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::from_iter(self.counts.into_iter().flat_map(u64::to_le_bytes));
        bytes.push(self.order as u8);
        for run in self.dictionary.iter().flat_map(|phrase| [phrase.head, phrase.tail]) {
            bytes.push(run.value as u8);
            bytes.extend(run.length.to_le_bytes());
        }
        bytes
    }
}
