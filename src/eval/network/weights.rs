//! The weights, the units that they are in, and their file.

use std::io::Read;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use anyhow::{Context, Result, ensure};
use bytemuck::{Pod, Zeroable};

use super::features::{FEATURES, HEADS, STEP_SLOTS};
use super::layout::Layout;
use crate::notation::Printable;
use crate::system::container::{Format, open_plain};

/// Accumulators in a block; the network's width is a multiple of this.
pub const BLOCK_WIDTH: usize = 128;
pub const MAX_BLOCKS: usize = 8;
/// Activations from a block.
pub const ACTIVATIONS: usize = BLOCK_WIDTH / 2;
pub const FIRST_HIDDEN: usize = 16;
pub const SECOND_HIDDEN: usize = 32;

// The integer that stands for 1.0 at each stage.
pub const ACCUMULATOR_UNIT: i32 = 512;
pub const ACTIVATION_UNIT: i32 = 128;
pub const FIRST_WEIGHT_UNIT: i32 = 64;
pub const HIDDEN_UNIT: i32 = ACTIVATION_UNIT * FIRST_WEIGHT_UNIT;
pub const HEAD_WEIGHT_UNIT: i32 = 1024;
pub const POLICY_WEIGHT_UNIT: i32 = 32;
/// The prior of a step that is e times as likely as another is this much higher.
pub const PRIOR_UNIT: i32 = 256;
/// The evaluation that an output of 1.0 adds to the material.
pub const OUTPUT_UNIT: i32 = 256;
/// Where accumulators are clipped, so that a product of two fits seven bits.
pub const ACCUMULATOR_CEILING: i16 = 510;

const FORMAT: Format = Format { name: "network", magic: *b"CROWNNET", version: 1 };
const _: () = assert!(cfg!(target_endian = "little"), "network files are read as little-endian memory");

/// The weights into and out of one block of accumulators.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Block {
    pub bias: [i16; BLOCK_WIDTH],
    pub features: [[i16; BLOCK_WIDTH]; FEATURES],
    /// For each head.
    pub first: [FirstWeights; HEADS],
    pub policy: [[i8; ACTIVATIONS]; STEP_SLOTS],
}

/// By group of four activations, then by output, then within the group.
pub type FirstWeights = [[[i8; 4]; FIRST_HIDDEN]; ACTIVATIONS / 4];

/// The layers that turn the first hidden layer into a value.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Head {
    pub first_bias: [i32; FIRST_HIDDEN],
    /// By pair of inputs, then by output, then within the pair.
    pub second: [[[i16; 2]; SECOND_HIDDEN]; FIRST_HIDDEN / 2],
    pub second_bias: [i32; SECOND_HIDDEN],
    pub output: [i16; SECOND_HIDDEN],
}

/// The weights whose number does not depend on the width.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Outputs {
    pub heads: [Head; HEADS],
    pub policy_bias: [i32; STEP_SLOTS],
}

#[derive(Clone)]
pub struct Network {
    pub layout: Layout,
    pub blocks: Vec<Block>,
    pub outputs: Outputs,
}

impl Network {
    pub fn built_in() -> Arc<Self> {
        static BUILT_IN: LazyLock<Arc<Network>> = LazyLock::new(|| {
            Arc::new(Network::from_bytes(include_bytes!("built-in.net")).expect("the built-in network is valid"))
        });
        Arc::clone(&BUILT_IN)
    }

    /// The network in the file at `path`, or without one the built-in network.
    pub fn chosen(path: Option<&Path>) -> Result<Arc<Self>> {
        path.map_or_else(|| Ok(Self::built_in()), |path| Self::load(path).map(Arc::new))
    }

    pub fn load(path: &Path) -> Result<Self> {
        let read = || {
            // A wrong file could be huge.
            let mut bytes = Vec::new();
            open_plain(path)?
                .take(2 * payload_length(Layout { width: MAX_BLOCKS, is_split: true }) as u64)
                .read_to_end(&mut bytes)?;
            Self::from_bytes(&bytes)
        };
        read().with_context(|| format!("cannot load the network {}", Printable(path.display())))
    }

    fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let sealed = FORMAT.open(bytes)?;
        let layout = Layout { width: sealed.shape[0].into(), is_split: sealed.shape[5] != 0 };
        let is_known = (1..=MAX_BLOCKS).contains(&layout.width) && sealed.shape == shape(layout);
        ensure!(is_known && sealed.payload.len() == payload_length(layout), "its shape {:?} is unknown", sealed.shape);
        let (outputs, blocks) = sealed.payload.split_at(size_of::<Outputs>());
        Ok(Self {
            layout,
            blocks: blocks.chunks_exact(size_of::<Block>()).map(bytemuck::pod_read_unaligned).collect(),
            outputs: bytemuck::pod_read_unaligned(outputs),
        })
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let payload = [bytemuck::bytes_of(&self.outputs), bytemuck::cast_slice(&self.blocks)].concat();
        FORMAT.seal(shape(self.layout), &payload)
    }
}

fn shape(layout: Layout) -> [u8; 8] {
    [layout.width, BLOCK_WIDTH, FIRST_HIDDEN, SECOND_HIDDEN, HEADS, layout.is_split.into(), 0, 0].map(|size| size as u8)
}

fn payload_length(layout: Layout) -> usize {
    size_of::<Outputs>() + layout.blocks() * size_of::<Block>()
}
