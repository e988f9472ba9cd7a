//! Turning solved segments into the bytes of their file.

pub mod census;
pub mod columns;
pub mod huffman;
pub mod scan;

use std::io::{self, Write};
use std::ops::Range;

use rayon::prelude::*;

use super::solver::Segment;
use super::tables::layout::Layout;
use crate::endgame::army::Order;
use crate::endgame::material::Material;
use crate::endgame::slice::{self, FORMAT};
use census::Tally;
use columns::Sample;
use huffman::Encoder;
use scan::Run;

/// With fewer runs a column than this, moving the columns saves less than their places take.
const RUNS_WORTH_A_PLACE: u64 = 40;

/// A file in the making.
pub struct Compressor {
    material: Material,
    layouts: [Layout; 2],
    tally: Tally,
    /// The head and the blocks of each segment, in the order of the file.
    segments: Vec<[Vec<u8>; 2]>,
}

impl Compressor {
    pub fn new(layouts @ [mover, waiter]: [Layout; 2]) -> Self {
        Self {
            material: Material { mover: mover.force, waiter: waiter.force },
            layouts,
            tally: Tally::default(),
            segments: vec![Default::default(); mover.division_count() * waiter.division_count()],
        }
    }

    pub fn add(&mut self, segment: &Segment) {
        self.tally = census::sum(self.tally, census::tally(segment));
        let &Segment { table, mover, waiter } = segment;
        let transposed = table.transposed(mover.blocks.clone(), waiter.blocks.clone());
        let [first, second] = Order::ALL.map(|order| {
            let ([rows, columns], [_, by_columns]) =
                (order.arrange([mover, waiter]), order.arrange([table, &transposed]));
            let sample = Sample::new(by_columns, rows, columns);
            (sample.runs(), order, sample)
        });
        let (runs, order, sample) = if first.0 <= second.0 { first } else { second };
        let ([rows, columns], [by_rows, _]) = (order.arrange([mover, waiter]), order.arrange([table, &transposed]));

        let is_worth_sorting = runs > RUNS_WORTH_A_PLACE * columns.armies().count() as u64;
        let scan = |window: Range<usize>| {
            let (mut armies, mut places) = (Vec::from_iter(columns.graph.armies(window.clone())), Vec::new());
            if is_worth_sorting {
                let best_order = sample.best_order(window);
                places.resize(armies.len(), 0);
                best_order.iter().zip(0..).for_each(|(&column, place)| places[column] = place);
                armies = best_order.into_iter().map(|column| armies[column]).collect();
            }
            (places, scan::blocks(by_rows, rows, &armies))
        };
        let (places, blocks): (Vec<_>, Vec<_>) = columns.windows().into_par_iter().map(scan).unzip();
        let number = mover.number * self.layouts[1].division_count() + waiter.number;
        self.segments[number] = pack(order, &places.concat(), &Vec::from_iter(blocks.into_iter().flatten()));
    }

    /// Writes the file, once it has every segment.
    pub fn write(&self, mut output: impl Write) -> io::Result<()> {
        let mut directory = Vec::from_iter(self.tally.as_flattened().iter().flat_map(|count| count.to_le_bytes()));
        let axes = self.layouts.map(|layout| [layout.division_armies() as u32, layout.group_armies as u32]);
        let entries =
            self.segments.iter().map(|[head, blocks]| [head.len() as u32, crc32fast::hash(head), blocks.len() as u32]);
        directory.extend(axes.into_iter().flatten().chain(entries.flatten()).flat_map(u32::to_le_bytes));
        output.write_all(&FORMAT.seal(slice::shape(self.material), &directory))?;
        self.segments.as_flattened().iter().try_for_each(|bytes| output.write_all(bytes))
    }
}

/// A segment's head, and its blocks.
fn pack(order: Order, places: &[u16], blocks: &[Vec<Run>]) -> [Vec<u8>; 2] {
    let encoder = Encoder::fitted_to(blocks);
    let blocks = Vec::from_par_iter(blocks.par_iter().map(|runs| encoder.encode(runs)));
    let mut head = [&[order as u8], encoder.lengths.as_flattened()].concat();
    head.extend(
        blocks.iter().flat_map(|block| [block.len() as u32, crc32fast::hash(block)]).flat_map(u32::to_le_bytes),
    );
    head.extend(places.iter().flat_map(|place| place.to_le_bytes()));
    [head, blocks.concat()]
}
