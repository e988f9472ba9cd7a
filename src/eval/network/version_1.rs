//! Networks of version 1. The value and the policy share their blocks. There are four stages, by the number of pieces,
//! which may share them too.

use anyhow::{Result, ensure};
use bytemuck::{Pod, Zeroable, cast, pod_read_unaligned};

use super::features::{BUCKETS, HEADS, STEP_SLOTS};
use super::weights::*;
use crate::system::container::Sealed;

const STAGES: usize = 4;
/// No bucket lies in two stages.
const STAGE_OF_BUCKET: [usize; BUCKETS] = [0, 1, 1, 2, 2, 2, 3, 3];
/// No step has this output, so it gives the doubt.
const DOUBT_SLOT: usize = 31;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct SharedBlock {
    transformer: Transformer,
    first: [FirstWeights; STAGES],
    policy: [LinearWeights; STEP_SLOTS],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct SharedOutputs {
    heads: [ValueHead; STAGES],
    policy_bias: [i32; STEP_SLOTS],
}

pub fn read(&Sealed { shape, payload, .. }: &Sealed) -> Result<Network> {
    let (width, is_split) = (usize::from(shape[0]), shape[5] == 1);
    let expected = [width, BLOCK_WIDTH, FIRST_HIDDEN, SECOND_HIDDEN, STAGES, is_split.into(), 0, 0];
    let length = size_of::<SharedOutputs>() + width * if is_split { STAGES } else { 1 } * size_of::<SharedBlock>();
    let is_known = BLOCK_COUNTS.contains(&width) && shape.map(usize::from) == expected && payload.len() == length;
    ensure!(is_known, "its shape {shape:?} is unknown");

    let (outputs, blocks) = payload.split_at(size_of::<SharedOutputs>());
    let SharedOutputs { heads, policy_bias } = pod_read_unaligned(outputs);
    let mut network = Network::zeroed(width);
    for (index, stage) in STAGE_OF_BUCKET.into_iter().enumerate() {
        let bucket = network.bucket_mut(index);
        bucket.outputs.heads = [heads[stage]; HEADS];
        bucket.outputs.policy_bias = cast([policy_bias; 2]);
        bucket.outputs.doubt_bias = [policy_bias[DOUBT_SLOT]; HEADS];
        let blocks = blocks.chunks_exact(size_of::<SharedBlock>()).skip(if is_split { stage * width } else { 0 });
        for (index, block) in blocks.take(width).enumerate() {
            let SharedBlock { transformer, first, policy } = pod_read_unaligned(block);
            bucket.blocks[index] = Block {
                value: transformer,
                first: [first[stage]; HEADS],
                doubt: [policy[DOUBT_SLOT]; HEADS],
                policy: transformer,
                steps: cast([policy; 2]),
            };
        }
    }
    Ok(network)
}
