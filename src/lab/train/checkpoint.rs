//! A run of training on disk, in full precision.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::model::Model;
use super::trainer::Trainer;
use crate::eval::network::BLOCK_COUNTS;
use crate::support::outputs;
use crate::system::container::{Format, open_plain};

const FORMAT: Format = Format { name: "training checkpoint", magic: *b"CROWNCKP", version: 1 };
const MAX_BYTES: u64 = 64 << 20;

pub struct Checkpoint {
    /// Tells one run from another.
    pub recipe: u32,
    /// Over all epochs.
    pub piles_done: u64,
    pub trainer: Trainer,
}

pub fn path_beside(network: &Path) -> PathBuf {
    outputs::with_suffix(network, ".checkpoint")
}

impl Checkpoint {
    pub fn save(&mut self, path: &Path) -> Result<()> {
        let shape = bytemuck::cast([self.trainer.model.blocks() as u32, self.recipe]);
        let mut payload = bytemuck::bytes_of(&[self.piles_done, self.trainer.steps]).to_vec();
        self.trainer.state_mut().for_each(|numbers| payload.extend(bytemuck::cast_slice::<_, u8>(numbers)));
        outputs::write(path, &FORMAT.seal(shape, &payload))
    }

    /// `None` if there is no such file.
    pub fn load(path: &Path) -> Result<Option<Self>> {
        path.exists().then(|| Self::read(path)).transpose().with_context(|| format!("cannot read {}", path.display()))
    }

    fn read(path: &Path) -> Result<Self> {
        let mut bytes = Vec::new();
        let sealed = FORMAT.read(open_plain(path)?, MAX_BYTES, &mut bytes)?;
        let [blocks, recipe]: [u32; 2] = bytemuck::cast(sealed.shape);
        let blocks = blocks as usize;
        ensure!(BLOCK_COUNTS.contains(&blocks), "its shape {:?} is unknown", sealed.shape);
        let (mut trainer, mut counts, mut rest) = (Trainer::new(Model::zeroed(blocks)), [0; 2], sealed.payload);
        let state = trainer.state_mut().map(bytemuck::cast_slice_mut);
        for part in [bytemuck::bytes_of_mut(&mut counts)].into_iter().chain(state) {
            part.copy_from_slice(rest.split_off(..part.len()).context("it is too short for its shape")?);
        }
        let [piles_done, steps] = counts;
        trainer.steps = steps;
        Ok(Self { recipe, piles_done, trainer })
    }
}
