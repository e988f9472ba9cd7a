//! The file of the plies to conversion for the one ending in which a search is too slow. `docs/makers/formats.md`
//! describes its format.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::{Result, ensure};

use super::army::{Army, Placement};
use super::error::Error;
use super::material::{Force, Material};
use super::slice::shape;
use super::source::{Extent, Source};
use super::symmetry::least_image;
use crate::rules::{Color, Position};
use crate::system::container::{Format, HEADER_BYTES};

pub const FORMAT: Format = Format { name: "conversion table", magic: *b"CRWNDTC\n", version: 1 };

/// Nearly all of it is won, slowly, so the databases rule out few moves.
pub const MATERIAL: Material = Material { mover: Force { kings: 3, men: 0 }, waiter: Force { kings: 4, men: 0 } };

pub const BLOCK_BYTES: usize = 4096;

pub fn path(folder: &Path, material: Material) -> PathBuf {
    folder.join(format!("{material}.dtc"))
}

pub struct ConversionTable {
    material: Material,
    path: PathBuf,
    source: Source,
    /// The numbers of the mover's least armies.
    rows: OnceLock<Vec<usize>>,
    blocks: Vec<Extent>,
    is_damaged: AtomicBool,
}

impl ConversionTable {
    pub fn open(folder: &Path, material: Material) -> Result<Self, Error> {
        let path = path(folder, material);
        let opened = Source::open(&path, |file, source| {
            let mut bytes = Vec::new();
            let sealed = FORMAT.read(file, 1 << 20, &mut bytes)?;
            ensure!(sealed.shape == shape(material), "it holds other pieces than its name says");
            let mut end = (HEADER_BYTES + sealed.payload.len()) as u64;
            let blocks = Vec::from_iter(sealed.payload.as_chunks().0.iter().map(|&checksum| {
                let extent = Extent { offset: end, length: BLOCK_BYTES as u32, checksum: u32::from_le_bytes(checksum) };
                end = extent.end();
                extent
            }));
            Ok(((source, blocks), end))
        });
        let (source, blocks) = opened.map_err(|cause| Error::unopened(&path, &cause))?;
        Ok(Self { material, path, source, rows: OnceLock::new(), blocks, is_damaged: AtomicBool::new(false) })
    }

    /// For a position of this material that is lost. Damage is an error once, and then the file is left alone.
    pub fn plies(&self, position: &Position) -> Result<Option<u8>, Error> {
        let Some((block, place)) = self.locate(position).filter(|_| !self.is_damaged.load(Relaxed)) else {
            return Ok(None);
        };
        let bytes = self.source.read(block).inspect_err(|_| self.is_damaged.store(true, Relaxed));
        Ok(Some(bytes.map_err(|error| Error::damaged(&self.path, &error))?[place]).filter(|&plies| plies > 0))
    }

    /// Checks every checksum.
    pub fn check(&self) -> Result<(), Error> {
        let result = self.blocks.iter().try_for_each(|&block| self.source.read(block).map(drop));
        result.map_err(|error| Error::damaged(&self.path, &error))
    }

    fn locate(&self, position: &Position) -> Option<(Extent, usize)> {
        if position.kings() != position.occupied() || Placement::of(position).material() != self.material {
            return None;
        }
        let [own, opponent] = least_image([position.own(), position.opponent()]);
        let [mover, waiter] =
            Placement::of(&Position::from_mover(Color::Black, own, opponent, own | opponent)).numbers();
        let rows = self.rows.get_or_init(|| self.material.mover.least_armies().map(Army::number).collect());
        let index = rows.binary_search(&mover).ok()? * self.material.waiter.army_count() + waiter;
        Some((*self.blocks.get(index / BLOCK_BYTES)?, index % BLOCK_BYTES))
    }
}
