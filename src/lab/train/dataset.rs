//! From games to examples: what the network is asked to say about each position.
//!
//! A value is an expected result from -1 to 1, a little nearer zero for each ply that the result
//! is away, so that the network prefers progress in a won game.

use std::fs::File;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use rayon::slice::ParallelSliceMut;

use crate::endgame::Value;
use crate::lab::selfplay::games_file::{self, GameId, Sample};
use crate::rules::Position;
use crate::search::Score;

/// An evaluation of this much is a value of tanh(1).
pub const VALUE_SCALE: f32 = 120.0;
const DISCOUNT_PER_SAMPLE: f32 = 0.996;
const DISCOUNT_PER_PLY_TO_MATE: f32 = 0.998;
/// The databases keep such play free of blunders, so the time that it takes to win can be trusted.
const LOOKAHEAD_IN_WON_ENDINGS: f32 = 0.95;
/// No proven win has a lower value, however little the network sees in it.
const LEAST_WIN: f32 = 0.7;
/// One game in this many is kept out of training, to measure it.
const HELD_OUT_INTERVAL: u32 = 50;

#[derive(Clone, Copy)]
pub struct Example {
    /// With Black to move.
    pub position: Position,
    pub value: f32,
    pub best_slot: u8,
    pub is_held_out: bool,
}

pub struct Dataset {
    pub training: Vec<Example>,
    pub held_out: Vec<Example>,
}

impl Dataset {
    /// Reads each position once, with the mean of its values. The order of files and of games
    /// makes no difference. `lookahead` is the weight of later scores beside a position's own.
    pub fn load(paths: &[PathBuf], lookahead: f32) -> Result<Self> {
        let mut examples = Vec::new();
        for path in paths {
            let mut read =
                || games_file::read(File::open(path)?, |id, samples| label(id, samples, lookahead, &mut examples));
            read().with_context(|| format!("cannot read games from {}", path.display()))?;
        }
        examples.par_sort_unstable_by_key(|example| {
            (example.position.key(), example.value.to_bits(), example.best_slot, example.is_held_out)
        });
        let merged = examples.chunk_by(|a, b| a.position == b.position).map(|same| Example {
            value: same.iter().map(|example| example.value).sum::<f32>() / same.len() as f32,
            is_held_out: same.iter().all(|example| example.is_held_out),
            ..same[same.len() / 2]
        });
        let (held_out, training): (Vec<_>, Vec<_>) = merged.partition(|example| example.is_held_out);
        ensure!(!training.is_empty(), "the files have no positions to train on");
        Ok(Self { training, held_out })
    }
}

/// Works back from the end, blending each score with the value of the next sample: TD(λ).
fn label(id: GameId, samples: &[Sample], lookahead: f32, examples: &mut Vec<Example>) {
    let mut next: Option<(&Sample, f32)> = None;
    for sample in samples.iter().rev() {
        let own = value_of(sample.score);
        let blended = match next.filter(|_| !sample.strays && !sample.score.is_mate()) {
            Some((next, value)) => {
                let later = if next.position.turn() == sample.position.turn() { value } else { -value };
                let is_guided = sample.score.is_database_result() && next.score.is_proven();
                let lookahead = if is_guided { LOOKAHEAD_IN_WON_ENDINGS } else { lookahead };
                DISCOUNT_PER_SAMPLE * (own + lookahead * (later - own))
            }
            None => own,
        };
        let proven = sample
            .score
            .is_database_result()
            .then(|| if sample.score > Score::ZERO { Value::Win } else { Value::Loss });
        let value = match sample.result.or(proven) {
            Some(Value::Win) => blended.max(LEAST_WIN),
            Some(Value::Loss) => blended.min(-LEAST_WIN),
            Some(Value::Draw) => 0.0,
            None => blended,
        };
        examples.push(Example {
            position: sample.position.with_black_to_move(),
            value,
            best_slot: sample.best_slot,
            is_held_out: id.number % HELD_OUT_INTERVAL == HELD_OUT_INTERVAL - 1,
        });
        next = Some((sample, value));
    }
}

fn value_of(score: Score) -> f32 {
    match score.mate_in_plies() {
        Some(plies) => plies.signum() as f32 * DISCOUNT_PER_PLY_TO_MATE.powi(plies.abs()),
        None => (score.evaluation() as f32 / VALUE_SCALE).tanh(),
    }
}
