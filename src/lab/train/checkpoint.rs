//! A run of training on disk, in full precision.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::model::Model;
use super::optimiser::Adam;
use crate::eval::network::{Layout, MAX_BLOCKS};
use crate::support::outputs;
use crate::system::container::{Format, open_plain};

const FORMAT: Format = Format { name: "training checkpoint", magic: *b"CROWNCKP", version: 1 };
const MAX_BYTES: u64 = 64 << 20;

pub struct Checkpoint {
    /// Tells one run from another.
    pub recipe: u32,
    /// Over all epochs.
    pub piles_done: u64,
    pub model: Model,
    pub adam: Adam,
}

pub fn path_beside(network: &Path) -> PathBuf {
    outputs::with_suffix(network, ".checkpoint")
}

impl Checkpoint {
    pub fn save(&self, path: &Path) -> Result<()> {
        let Layout { width, is_split } = self.model.layout;
        let shape = bytemuck::cast([[width as u8, is_split.into(), 0, 0], self.recipe.to_le_bytes()]);
        let mut payload = bytemuck::bytes_of(&[self.piles_done, self.adam.steps as u64]).to_vec();
        for numbers in [&self.model, &self.adam.momentum, &self.adam.variance].into_iter().flat_map(Model::numbers) {
            payload.extend(bytemuck::cast_slice::<_, u8>(numbers));
        }
        outputs::write(path, &FORMAT.seal(shape, &payload))
    }

    /// `None` if there is no such file.
    pub fn load(path: &Path) -> Result<Option<Self>> {
        path.exists().then(|| Self::read(path)).transpose().with_context(|| format!("cannot read {}", path.display()))
    }

    fn read(path: &Path) -> Result<Self> {
        let mut bytes = Vec::new();
        let sealed = FORMAT.read(open_plain(path)?, MAX_BYTES, &mut bytes)?;
        let [[width, is_split, ..], recipe]: [[u8; 4]; 2] = bytemuck::cast(sealed.shape);
        ensure!((1..=MAX_BLOCKS).contains(&width.into()), "its shape {:?} is unknown", sealed.shape);
        let mut model = Model::zeroed(Layout { width: width.into(), is_split: is_split != 0 });
        let (mut adam, mut counts, mut rest) = (Adam::new(&model), [0_u64; 2], sealed.payload);
        let numbers = [&mut model, &mut adam.momentum, &mut adam.variance].into_iter().flat_map(Model::numbers_mut);
        for part in [bytemuck::bytes_of_mut(&mut counts)].into_iter().chain(numbers.map(bytemuck::cast_slice_mut)) {
            part.copy_from_slice(rest.split_off(..part.len()).context("it is too short for its shape")?);
        }
        adam.steps = counts[1].try_into()?;
        Ok(Self { recipe: u32::from_le_bytes(recipe), piles_done: counts[0], model, adam })
    }
}
