//! Networks of version 1. They have four heads, chosen by the number of pieces, which may share their blocks.

use anyhow::{Result, ensure};
use bytemuck::{Pod, Zeroable, pod_read_unaligned};

use super::features::{BUCKETS, FEATURES, STEP_SLOTS};
use super::weights::*;
use crate::system::container::Sealed;

const HEADS: usize = 4;

/// No bucket lies in two heads.
const HEAD_OF_BUCKET: [usize; BUCKETS] = [0, 1, 1, 2, 2, 2, 3, 3];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct SharedBlock {
    bias: [i16; BLOCK_WIDTH],
    features: [[i16; BLOCK_WIDTH]; FEATURES],
    first: [FirstWeights; HEADS],
    policy: [[i8; ACTIVATIONS]; STEP_SLOTS],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Outputs {
    values: [ValueHead; HEADS],
    policy_bias: [i32; STEP_SLOTS],
}

pub fn read(&Sealed { shape: found, payload, .. }: &Sealed) -> Result<Network> {
    let (width, is_split) = (usize::from(found[0]), found[5] == 1);
    let mut expected = shape(width);
    (expected[4], expected[5]) = (HEADS as u8, is_split.into());
    let length = size_of::<Outputs>() + width * if is_split { HEADS } else { 1 } * size_of::<SharedBlock>();
    ensure!(found == expected && payload.len() == length, "its shape {found:?} is unknown");

    let (outputs, blocks) = payload.split_at(size_of::<Outputs>());
    let Outputs { values, policy_bias } = pod_read_unaligned(outputs);
    let blocks_of = |head: usize| {
        let blocks = blocks.chunks_exact(size_of::<SharedBlock>()).skip(if is_split { head * width } else { 0 });
        let own =
            move |SharedBlock { bias, features, first, policy }| Block { bias, features, first: first[head], policy };
        blocks.take(width).map(pod_read_unaligned).map(own)
    };
    Ok(Network {
        heads: HEAD_OF_BUCKET.map(|head| Head { value: values[head], policy_bias }),
        blocks: HEAD_OF_BUCKET.into_iter().flat_map(blocks_of).collect(),
    })
}
