//! A work table, read from its files a chunk at a time as the solver comes to it.
//!
//! A segment's file starts with the length and the checksum of each chunk, by rows and then by lanes.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Mutex, OnceLock};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;

use super::chunk::{Chunk, SIDE};
use super::coding::Coder;
use super::{Content, Rows, Spoilt, WorkFile};
use crate::endgame::material::Material;
use crate::endgame::slice;
use crate::endgame::source::{Extent, Source};
use crate::lab::endgame::solver::Segment;
use crate::lab::endgame::tables::layout::{Layout, cut};
use crate::lab::endgame::tables::lineup::{Lineup, Meeting};
use crate::lab::endgame::tables::tile::{CLEAR_TILE, Cell, LANES, Tile};
use crate::rules::Color;
use crate::system::container::{Format, HEADER_BYTES, Shape};
use crate::system::cpu::accelerated;
use crate::system::lock;

const FORMAT: Format = Format { name: "endgame work table", magic: *b"CRWNTBL\n", version: 3 };
const MAX_DIRECTORY_BYTES: u64 = 1 << 20;

impl Rows {
    fn of(self, waiters: &Lineup) -> u64 {
        if self == Self::All { waiters.present } else { waiters.on_any(Color::Black.crowning_row()) }
    }

    fn shape(self, material: Material) -> Shape {
        let mut shape = slice::shape(material);
        shape[4] = self as u8;
        shape
    }
}

/// The file of a segment, with only these rows.
pub fn encode(segment: &Segment, rows: Rows) -> Vec<u8> {
    let &Segment { table, mover, waiter } = segment;
    let chunk = |(lane_blocks, row_blocks): (Range<usize>, Range<usize>)| {
        let mut bytes = Vec::new();
        accelerated!(for lane_block in lane_blocks {
            let mut coder = Coder::NEW;
            for row_block in row_blocks.clone() {
                let (lanes, waiters) = (&mover.graph.blocks[lane_block].lineup, &waiter.graph.blocks[row_block].lineup);
                if let rows @ 1.. = rows.of(waiters) {
                    coder.encode(Meeting { rows: waiters, lanes }, rows, table.tile(lane_block, row_block), &mut bytes);
                }
            }
        });
        bytes.extend([0; 8]);
        bytes
    };
    let strip = |rows: Range<usize>| cut(mover.blocks.clone(), SIDE).map(move |lanes| (lanes, rows.clone()));
    let places = Vec::from_iter(cut(waiter.blocks.clone(), SIDE).flat_map(strip));
    let mut parts = Vec::from_par_iter(places.into_par_iter().map(chunk));
    let entries = parts.iter().flat_map(|chunk| [chunk.len() as u32, crc32fast::hash(chunk)]);
    parts.insert(0, FORMAT.seal(rows.shape(segment.material()), &Vec::from_iter(entries.flat_map(u32::to_le_bytes))));
    parts.concat()
}

/// One side's blocks, with gaps so that each span starts a chunk.
struct Axis {
    layout: Layout,
    /// By block.
    places: Vec<u32>,
    /// The span and the blocks of each chunk.
    chunks: Vec<(usize, Range<usize>)>,
}

impl Axis {
    fn new(layout: Layout) -> Self {
        let of_span = |span| cut(layout.blocks_of_span(span), SIDE).map(move |blocks| (span, blocks));
        let chunks = Vec::from_iter((0..layout.span_count()).flat_map(of_span));
        let places =
            chunks.iter().zip((0..).step_by(SIDE)).flat_map(|((_, blocks), start)| (start..).take(blocks.len()));
        Self { layout, places: places.collect(), chunks }
    }

    /// A chunk's place among those of its span, and their number.
    fn within_span(&self, chunk: usize) -> (usize, usize) {
        let (span, blocks) = &self.chunks[chunk];
        let all = self.layout.blocks_of_span(*span);
        ((blocks.start - all.start) / SIDE, all.len().div_ceil(SIDE))
    }
}

struct OpenFile {
    source: Source,
    chunks: Vec<Extent>,
}

pub struct WorkTable {
    scratch: PathBuf,
    material: Material,
    rows: Rows,
    /// The mover's and the waiter's.
    axes: [Axis; 2],
    /// By the waiter's span or chunk, then by the mover's.
    files: Vec<OnceLock<OpenFile>>,
    chunks: Vec<OnceLock<Box<Chunk>>>,
    /// Since it was last asked: the number and the bytes of each chunk that was read, or why it could not be.
    news: Mutex<Vec<Result<(usize, usize), Spoilt>>>,
}

impl WorkTable {
    pub fn new(scratch: PathBuf, layouts @ [mover, waiter]: [Layout; 2], rows: Rows) -> Self {
        let (axes, material) = (layouts.map(Axis::new), Material { mover: mover.force, waiter: waiter.force });
        let files = (0..mover.span_count() * waiter.span_count()).map(|_| OnceLock::new()).collect();
        let chunks = (0..axes[0].chunks.len() * axes[1].chunks.len()).map(|_| OnceLock::new()).collect();
        Self { scratch, material, rows, axes, files, chunks, news: Mutex::default() }
    }

    /// `None` is clear. So is what cannot be read, until [`Self::take_news`] tells of it.
    #[inline(always)]
    pub fn tile(&self, lane_block: usize, row_block: usize) -> Option<&Tile> {
        let (lanes, rows) = (self.axes[0].places[lane_block] as usize, self.axes[1].places[row_block] as usize);
        let number = rows / SIDE * self.axes[0].chunks.len() + lanes / SIDE;
        self.chunks[number].get_or_init(|| self.load(number)).tile(lanes % SIDE, rows % SIDE)
    }

    #[inline(always)]
    pub fn cell(&self, lane_block: usize, row: usize) -> Cell {
        self.tile(lane_block, row / LANES).unwrap_or(&CLEAR_TILE)[row % LANES]
    }

    pub fn take_news(&mut self) -> Vec<Result<(usize, usize), Spoilt>> {
        std::mem::take(&mut lock(&self.news))
    }

    pub fn forget(&mut self, chunk: usize) {
        self.chunks[chunk].take();
    }

    #[cold]
    fn load(&self, number: usize) -> Box<Chunk> {
        let places = [number % self.axes[0].chunks.len(), number / self.axes[0].chunks.len()];
        let spans = [0, 1].map(|side| self.axes[side].chunks[places[side]].0);
        let file = WorkFile { material: self.material, spans, content: Content::Table(self.rows) };
        let file = file.or_whole(|file| file.path(&self.scratch).exists());
        let mut chunk = Box::new(Chunk::new());
        let read =
            self.read(file, places, &mut chunk).map_err(|cause| Spoilt { path: file.path(&self.scratch), cause });
        lock(&self.news).push(read.map(|()| (number, chunk.bytes())));
        chunk
    }

    fn read(&self, file: WorkFile, places: [usize; 2], chunk: &mut Chunk) -> Result<()> {
        let rows = if file.content == Content::Table(Rows::All) { Rows::All } else { Rows::JustCrowned };
        let open = &self.files[file.spans[1] * self.axes[0].layout.span_count() + file.spans[0]];
        let OpenFile { source, chunks } = match open.get() {
            Some(open) => open,
            None => self.open(file, rows).map(|opened| open.get_or_init(|| opened))?,
        };
        let [(column, width), (row, _)] = [0, 1].map(|side| self.axes[side].within_span(places[side]));
        let bytes = source.read(*chunks.get(row * width + column).context("it has too few chunks")?)?;
        let [movers, waiters] = [0, 1].map(|side| {
            let Axis { layout, chunks, .. } = &self.axes[side];
            Vec::from_iter(chunks[places[side]].1.clone().map(|block| accelerated!(Lineup::of(layout.armies(block)))))
        });
        let mut bytes = &bytes[..];
        accelerated!({
            for (column, lanes) in movers.iter().enumerate() {
                let mut coder = Coder::NEW;
                for (row, waiters) in waiters.iter().enumerate() {
                    if let rows @ 1.. = rows.of(waiters) {
                        let tile = coder.decode(Meeting { rows: waiters, lanes }, rows, &mut bytes);
                        chunk.insert(column, row, &tile.context("it is malformed")?);
                    }
                }
            }
            Ok(())
        })
    }

    fn open(&self, file: WorkFile, rows: Rows) -> Result<OpenFile> {
        Source::open(&file.path(&self.scratch), |file, source| {
            let mut bytes = Vec::new();
            let sealed = FORMAT.read(file, MAX_DIRECTORY_BYTES, &mut bytes)?;
            ensure!(sealed.shape == rows.shape(self.material), "it holds another table");
            let mut offset = (HEADER_BYTES + sealed.payload.len()) as u64;
            let chunks = Vec::from_iter(sealed.payload.as_chunks::<4>().0.as_chunks().0.iter().map(|entry| {
                let [length, checksum] = entry.map(u32::from_le_bytes);
                offset += u64::from(length);
                Extent { offset: offset - u64::from(length), length, checksum }
            }));
            Ok((OpenFile { source, chunks }, offset))
        })
    }
}
