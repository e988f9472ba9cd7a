//! A folder of our own files.

use std::fs;
use std::path::Path;
use std::sync::Mutex;

use super::army::Placement;
use super::cache::Access;
use super::error::Error;
use super::material::{ByMaterial, MAX_DATABASE_PIECES, Material};
use super::slice::{self, Slice};
use super::value::Value;
use crate::rules::Position;
use crate::system::cpu::accelerated;
use crate::system::lock;

#[derive(Default)]
pub struct Folder {
    slices: ByMaterial<Slice>,
    /// Of the largest file that could be opened.
    pub pieces: u32,
    faults: Mutex<Vec<Error>>,
}

impl Folder {
    /// Opens every usable file, and keeps a fault for each of the others.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let mut folder = Self::default();
        for material in expected_materials(path)? {
            match Slice::open(path, material) {
                Ok(slice) => {
                    folder.slices.insert(material, slice);
                    folder.pieces = material.pieces();
                }
                Err(fault) => lock(&folder.faults).push(fault),
            }
        }
        Ok(folder)
    }

    pub fn has_material_of(&self, position: &Position) -> bool {
        position.occupied().count() <= self.pieces && self.slices.get(Placement::of(position).material()).is_some()
    }

    /// The value of a position in which neither side could capture.
    pub fn value(&self, position: &Position, access: Access) -> Option<Value> {
        let value = accelerated!({
            let placement = (position.occupied().count() <= self.pieces).then(|| Placement::of(position))?;
            Some(self.slices.get(placement.material())?.value(placement, access))
        });
        value?.map_err(|fault| lock(&self.faults).push(fault)).ok()?
    }

    pub fn take_faults(&self) -> Vec<Error> {
        std::mem::take(&mut lock(&self.faults))
    }
}

/// The materials that `folder` should have, going by the largest that it has; the fewest pieces come first.
pub fn expected_materials(folder: &Path) -> Result<Vec<Material>, Error> {
    fs::read_dir(folder).map_err(|cause| Error::Unreadable { path: folder.to_owned(), cause })?;
    let present = Material::up_to(MAX_DATABASE_PIECES).filter(|&material| slice::path(folder, material).exists());
    let pieces = present.map(Material::pieces).max().ok_or_else(|| Error::NoDatabases { path: folder.to_owned() })?;
    let mut materials = Vec::from_iter(Material::up_to(pieces));
    materials.sort_by_key(|material| material.pieces());
    Ok(materials)
}
