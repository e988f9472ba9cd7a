//! A folder of our own files.

use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::{env, fs};

use super::army::Placement;
use super::cache::Access;
use super::error::Error;
use super::material::{ByMaterial, MAX_DATABASE_PIECES, Material};
use super::slice::{self, Slice};
use super::value::Value;
use crate::rules::Position;
use crate::system::cpu::accelerated;
use crate::system::lock;

/// Names the default folder; if it is empty, there is none.
pub const FOLDER_VARIABLE: &str = "CROWNHEAD_ENDGAMES";

/// The folder within a folder that has the work in progress.
pub const UNFINISHED_BUILD: &str = "unfinished-build";

/// Where databases are built and looked for if no folder is named: in `CROWNHEAD_ENDGAMES`, or else in the user's data
/// folder. It need not exist.
pub fn default_folder() -> Option<PathBuf> {
    match env::var_os(FOLDER_VARIABLE) {
        Some(named) => (!named.is_empty()).then(|| named.into()),
        None => Some(dirs::data_local_dir()?.join("crownhead").join("endgames")),
    }
}

#[derive(Default)]
pub struct Folder {
    slices: ByMaterial<Slice>,
    /// Of the largest file that could be opened.
    pub pieces: u32,
    faults: Mutex<Vec<Error>>,
}

impl FromIterator<Result<(Material, Slice), Error>> for Folder {
    fn from_iter<T: IntoIterator<Item = Result<(Material, Slice), Error>>>(files: T) -> Self {
        let mut folder = Self::default();
        for file in files {
            match file {
                Ok((material, slice)) => {
                    folder.slices.insert(material, slice);
                    folder.pieces = folder.pieces.max(material.pieces());
                }
                Err(fault) => lock(&folder.faults).push(fault),
            }
        }
        folder
    }
}

impl Folder {
    /// Opens every usable file, and keeps a fault for each of the others. A build that has not ended lacks none yet.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let is_finished = !path.join(UNFINISHED_BUILD).exists();
        let files = expected_materials(path)?.into_iter().map(|material| Ok((material, Slice::open(path, material)?)));
        Ok(files.filter(|file| is_finished || !matches!(file, Err(Error::Missing { .. }))).collect())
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
