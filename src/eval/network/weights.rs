//! The weights, the units that they are in, and their file.

use std::io::Read;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use anyhow::{Context, Result, ensure};
use bytemuck::{Pod, Zeroable};

use super::features::{BUCKETS, FEATURES, STEP_SLOTS};
use super::version_1;
use crate::notation::Printable;
use crate::system::container::{Format, Shape, open_plain};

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

const FORMAT: Format = Format { name: "network", magic: *b"CROWNNET", version: 2 };
const _: () = assert!(cfg!(target_endian = "little"), "network files are read as little-endian memory");

/// The weights into and out of one block of accumulators.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Block {
    pub bias: [i16; BLOCK_WIDTH],
    pub features: [[i16; BLOCK_WIDTH]; FEATURES],
    pub first: FirstWeights,
    pub policy: [[i8; ACTIVATIONS]; STEP_SLOTS],
}

/// By group of four activations, then by output, then within the group.
pub type FirstWeights = [[[i8; 4]; FIRST_HIDDEN]; ACTIVATIONS / 4];

/// The layers that turn the first hidden layer into a value.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct ValueHead {
    pub first_bias: [i32; FIRST_HIDDEN],
    /// By pair of inputs, then by output, then within the pair.
    pub second: [[[i16; 2]; SECOND_HIDDEN]; FIRST_HIDDEN / 2],
    pub second_bias: [i32; SECOND_HIDDEN],
    pub output: [i16; SECOND_HIDDEN],
}

/// The weights of a bucket whose number does not depend on the width.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Head {
    pub value: ValueHead,
    pub policy_bias: [i32; STEP_SLOTS],
}

#[derive(Clone)]
pub struct Network {
    pub heads: [Head; BUCKETS],
    /// Those of each bucket in turn.
    pub blocks: Vec<Block>,
}

impl Network {
    /// The blocks that a bucket has.
    #[inline(always)]
    pub fn width(&self) -> usize {
        self.blocks.len() / BUCKETS
    }

    #[inline(always)]
    pub fn blocks_of(&self, bucket: usize) -> &[Block] {
        &self.blocks[bucket * self.width()..][..self.width()]
    }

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
            open_plain(path)?.take(2 * payload_length(MAX_BLOCKS) as u64).read_to_end(&mut bytes)?;
            Self::from_bytes(&bytes)
        };
        read().with_context(|| format!("cannot load the network {}", Printable(path.display())))
    }

    fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let sealed = FORMAT.open(bytes)?;
        let (found, width) = (sealed.shape, usize::from(sealed.shape[0]));
        ensure!((1..=MAX_BLOCKS).contains(&width), "its shape {found:?} is unknown");
        if sealed.version == 1 {
            return version_1::read(&sealed);
        }
        ensure!(
            found == shape(width) && sealed.payload.len() == payload_length(width),
            "its shape {found:?} is unknown"
        );
        let (heads, blocks) = sealed.payload.split_at(size_of::<[Head; BUCKETS]>());
        Ok(Self { heads: bytemuck::pod_read_unaligned(heads), blocks: bytemuck::pod_collect_to_vec(blocks) })
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let payload = [bytemuck::bytes_of(&self.heads), bytemuck::cast_slice(&self.blocks)].concat();
        FORMAT.seal(shape(self.width()), &payload)
    }
}

pub(super) fn shape(width: usize) -> Shape {
    [width, BLOCK_WIDTH, FIRST_HIDDEN, SECOND_HIDDEN, BUCKETS, 0, 0, 0].map(|size| size as u8)
}

fn payload_length(width: usize) -> usize {
    BUCKETS * (size_of::<Head>() + width * size_of::<Block>())
}
