//! From games to examples: what the network is asked to say about each position.
//!
//! A value is an expected result from -1 to 1, a little nearer zero for each ply that the result
//! is away, so that the network prefers progress in a won game.

use crate::endgame::Value;
use crate::lab::selfplay::games_file::Sample;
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

#[derive(Clone, Copy)]
pub struct Example {
    /// With Black to move.
    pub position: Position,
    pub value: f32,
    pub best_slot: u8,
}

/// Works back from the end, blending each score with the value of the next sample: TD(λ), where λ is `lookahead`.
pub fn label(samples: &[Sample], lookahead: f32) -> impl Iterator<Item = Example> {
    let mut next: Option<(&Sample, f32)> = None;
    samples.iter().rev().map(move |sample| {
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
        next = Some((sample, value));
        Example { position: sample.position.with_black_to_move(), value, best_slot: sample.best_slot }
    })
}

fn value_of(score: Score) -> f32 {
    match score.mate_in_plies() {
        Some(plies) => plies.signum() as f32 * DISCOUNT_PER_PLY_TO_MATE.powi(plies.abs()),
        None => (score.evaluation() as f32 / VALUE_SCALE).tanh(),
    }
}
