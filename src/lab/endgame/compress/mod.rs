//! Turning solved segments into the bytes of their file.

pub mod census;
pub mod columns;
pub mod huffman;
pub mod scan;

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use bytemuck::{Pod, Zeroable};
use rayon::prelude::*;

use super::solver::Segment;
use super::tables::layout::Layout;
use super::work::Spoilt;
use crate::endgame::army::Order;
use crate::endgame::material::Material;
use crate::endgame::slice::{self, FORMAT};
use crate::support::outputs::AtomicFile;
use crate::system::container::{Format, Sealed};
use census::Tally;
use columns::Sample;
use huffman::Encoder;
use scan::Run;

/// With fewer runs a column than this, moving the columns saves less than their places take.
const RUNS_WORTH_A_PLACE: u64 = 40;

/// A compressed segment, as it waits for the others of its file.
const SEGMENT: Format = Format { name: "endgame segment", magic: *b"CRWNSEG\n", version: 1 };

/// What a file's directory needs to know of a segment.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Summary {
    tally: Tally,
    /// The length and the checksum of its head, and the length of its blocks.
    entry: [u32; 3],
    padding: u32,
}

/// The bytes that [`join`] takes.
pub fn compress(segment: &Segment) -> Vec<u8> {
    let &Segment { table, mover, waiter } = segment;
    let transposed = table.transposed(mover.blocks.clone(), waiter.blocks.clone());
    let [first, second] = Order::ALL.map(|order| {
        let ([rows, columns], [_, by_columns]) = (order.arrange([mover, waiter]), order.arrange([table, &transposed]));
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
    let [head, blocks] = pack(order, &places.concat(), &Vec::from_iter(blocks.into_iter().flatten()));
    let entry = [head.len() as u32, crc32fast::hash(&head), blocks.len() as u32];
    let summary = Summary { tally: census::tally(segment), entry, padding: 0 };
    SEGMENT.seal(slice::shape(segment.material()), &[bytemuck::bytes_of(&summary), &head, &blocks].concat())
}

/// Writes the file of `material`. `segments` are the paths of what [`compress`] gave, by the mover's span and then by the
/// waiter's.
pub fn join(material: Material, layouts: [Layout; 2], segments: &[PathBuf], output: &mut AtomicFile) -> Result<()> {
    let (mut tally, mut entries) = (Tally::default(), Vec::new());
    for path in segments {
        let (summary, _) = read(path, material)?;
        tally = census::sum(tally, summary.tally);
        entries.extend(summary.entry);
    }
    let mut directory = Vec::from_iter(tally.as_flattened().iter().flat_map(|count| count.to_le_bytes()));
    let axes = layouts.map(|layout| [layout.span_armies() as u32, layout.group_armies as u32]);
    directory.extend(axes.into_iter().flatten().chain(entries).flat_map(u32::to_le_bytes));
    output.append(&FORMAT.seal(slice::shape(material), &directory))?;
    segments.iter().try_for_each(|path| output.append(&read(path, material)?.1))
}

fn read(path: &Path, material: Material) -> Result<(Summary, Vec<u8>), Spoilt> {
    let read = || {
        let bytes = fs::read(path)?;
        let Sealed { shape, payload, .. } = SEGMENT.open(&bytes)?;
        let parts = payload.split_at_checked(size_of::<Summary>()).filter(|_| shape == slice::shape(material));
        let (summary, rest) = parts.context("it holds another segment")?;
        Ok((bytemuck::pod_read_unaligned(summary), rest.to_vec()))
    };
    read().map_err(|cause| Spoilt { path: path.to_owned(), cause })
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
