//! Probing a folder of databases together with the built-in table.

use std::fs;
use std::path::Path;

use anyhow::{Context, Error, Result};

use super::army::Placement;
use super::look_ahead::{self, Store};
use super::material::{ByMaterial, MAX_DATABASE_PIECES, Material};
use super::slice::{self, Slice};
use super::{BUILT_IN_PIECES, Distance, Value, distance};
use crate::cpu::{Instructions, with_best_cpu};
use crate::rules::Position;

/// The most bytes of files that are ever held in memory.
pub const MEMORY_LIMIT: u64 = 1 << 30;

/// How many pieces beyond the databases a probe may have. On a crowded board the tree of captures is huge.
const CAPTURES_FOLLOWED: u32 = 4;

/// Everything that can be probed. It never changes, so threads share it without locks.
/// The default has only the built-in table.
#[derive(Default)]
pub struct Databases {
    slices: ByMaterial<Slice>,
    pieces_in_files: u32,
}

impl Databases {
    /// Reads every usable file of `folder`, and gives an error for each that is missing or bad.
    pub fn open(folder: &Path) -> (Self, Vec<Error>) {
        let (mut databases, mut errors) = (Self::default(), Vec::new());
        let mut bytes_allowed = MEMORY_LIMIT;
        for material in expected_materials(folder).map_err(|error| errors.push(error)).unwrap_or_default() {
            match Slice::read(folder, material, &mut bytes_allowed) {
                Ok((slice, _)) => {
                    databases.slices.insert(material, slice);
                    databases.pieces_in_files = material.pieces();
                }
                Err(error) => errors.push(error),
            }
        }
        (databases, errors)
    }

    /// No position with more pieces than this is stored.
    pub fn max_pieces(&self) -> u32 {
        self.pieces_in_files.max(BUILT_IN_PIECES)
    }

    /// The value if one look-up gives it. Beyond four pieces, that is where neither side could capture.
    #[inline(always)]
    pub fn probe_stored(&self, position: &Position) -> Option<Value> {
        if position.occupied().count() <= self.pieces_in_files && slice::is_stored(position) {
            let placement = Placement::of(position);
            if let Some(slice) = self.slices.get(placement.material()) {
                return slice.value(placement);
            }
        }
        distance(position).map(Distance::value)
    }

    /// The value of any position that the databases decide, looking ahead through captures and threats.
    pub fn probe(&self, position: &Position) -> Option<Value> {
        if position.occupied().count() > self.max_pieces() + CAPTURES_FOLLOWED && position.has_capture() {
            return None;
        }
        look_ahead::resolve(self, position)
    }
}

impl Store for Databases {
    fn stored(&self, position: &Position) -> Option<Value> {
        with_best_cpu!(|cpu| cpu.run(
            #[inline(always)]
            || self.probe_stored(position)
        ))
    }

    fn has_material_of(&self, position: &Position) -> bool {
        position.occupied().count() <= self.pieces_in_files
            && self.slices.get(Placement::of(position).material()).is_some()
    }
}

/// The materials that `folder` should have, going by the largest that it has; the fewest pieces come first.
pub fn expected_materials(folder: &Path) -> Result<Vec<Material>> {
    fs::read_dir(folder).with_context(|| format!("cannot read the folder {}", folder.display()))?;
    let present = Material::up_to(MAX_DATABASE_PIECES).filter(|&material| slice::path(folder, material).exists());
    let pieces = present.map(Material::pieces).max().with_context(|| {
        format!("{} has no endgame databases; `crownhead endgame build` makes them", folder.display())
    })?;
    let mut materials = Vec::from_iter(Material::up_to(pieces));
    materials.sort_by_key(|material| material.pieces());
    Ok(materials)
}
