//! A folder of our own files.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::{env, fs};

use super::army::Placement;
use super::cache::Access;
use super::conversion_table::{self, ConversionTable};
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
    conversions: Option<ConversionTable>,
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
        let is_finished = !is_unfinished(path);
        let files = expected_materials(path)?.into_iter().map(|material| Ok((material, Slice::open(path, material)?)));
        let mut folder = Self::from_iter(files.filter(|it| is_finished || !matches!(it, Err(Error::Missing { .. }))));
        match ConversionTable::open(path, conversion_table::MATERIAL) {
            Ok(table) => folder.conversions = Some(table),
            // It only saves time.
            Err(Error::Missing { .. }) => {}
            Err(fault) => lock(&folder.faults).push(fault),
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

    /// The plies to conversion of a lost position, if a file has them.
    pub fn plies_to_conversion(&self, position: &Position) -> Option<u8> {
        self.conversions.as_ref()?.plies(position).map_err(|fault| lock(&self.faults).push(fault)).ok()?
    }

    pub fn take_faults(&self) -> Vec<Error> {
        std::mem::take(&mut lock(&self.faults))
    }
}

pub fn is_unfinished(folder: &Path) -> bool {
    folder.join(UNFINISHED_BUILD).exists()
}

/// An empty file, which says that `material` was built without the rest of its set.
pub fn choice_path(folder: &Path, material: Material) -> PathBuf {
    folder.join(format!("{material}.chosen"))
}

/// The materials that `folder` should have: all that a chosen one leads to, and the whole set of any other that it has.
/// While a build is unfinished, all that it has count as chosen. The fewest pieces come first.
pub fn expected_materials(folder: &Path) -> Result<Vec<Material>, Error> {
    let entries = fs::read_dir(folder).map_err(|cause| Error::Unreadable { path: folder.to_owned(), cause })?;
    let paths = HashSet::<_>::from_iter(entries.flatten().map(|entry| entry.path()));
    let having = |path: fn(&Path, Material) -> PathBuf| {
        Vec::from_iter(Material::up_to(MAX_DATABASE_PIECES).filter(|&material| paths.contains(&path(folder, material))))
    };
    let chosen = having(if is_unfinished(folder) { slice::path } else { choice_path });
    let present = having(slice::path);
    if present.is_empty() {
        return Err(Error::NoDatabases { path: folder.to_owned() });
    }
    let is_chosen = |material| chosen.iter().any(|choice| choice.leads_to(material));
    let pieces = present.into_iter().filter(|&it| !is_chosen(it)).filter_map(Material::set).max().unwrap_or(0);
    let expected = Material::up_to(MAX_DATABASE_PIECES).filter(|&it| it.is_endgame_of(pieces) || is_chosen(it));
    let mut materials = Vec::from_iter(expected);
    materials.sort_by_key(|material| material.pieces());
    Ok(materials)
}
