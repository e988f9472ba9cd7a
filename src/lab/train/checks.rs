//! What the tests of the value and of the policy share.

use fastrand::Rng;

use super::first_layer::{Activations, FirstLayer};
use super::labels::Example;
use super::model::{Block, Model, STEP_GAIN, Transformer, Weights};
use crate::eval::network::step_slot;
use crate::rules::{Color, Position, Rules};

/// Random ones, with none of the outputs at zero.
pub fn weights() -> Weights {
    let mut random = Rng::with_seed(1);
    let [mut weights, ..] = Model::random(2, &mut random).buckets;
    let outputs = weights.blocks.iter_mut().flat_map(|block| block.steps.iter_mut().chain(&mut block.doubt));
    outputs.flatten().for_each(|weight| *weight = (random.f32() - 0.5) / STEP_GAIN);
    weights
}

fn example(position: Position) -> Example {
    let best_slot = step_slot(Color::Black, position.moves(Rules::STANDARD)[0]) as u8;
    Example { position, value: 0.2, best_slot }
}

/// One for each head.
pub fn examples() -> [Example; 2] {
    ["B:W18,23,K26,30,31:B1,3,K20,11,12", "B:W18,23,K26,30,31:B1,3,K20,12,14"].map(|fen| example(fen.parse().unwrap()))
}

/// The positions of a random game that have no capture.
pub fn game() -> impl Iterator<Item = Example> {
    let mut random = Rng::with_seed(2);
    let next = move |position: &Position| Some(position.after(random.choice(position.moves(Rules::STANDARD))?));
    let positions = std::iter::successors(Some(Position::START), next);
    let played = positions.take_while(|position| position.occupied().count() > 4 && position.has_move());
    played.filter(|position| !position.has_capture()).map(|position| example(position.with_black_to_move()))
}

/// Those of the value or of the policy, as `transformer` chooses.
pub fn activations(weights: &Weights, transformer: fn(&Block) -> &Transformer, example: &Example) -> Activations {
    let (mut layer, mut activations) = (FirstLayer::new(weights.blocks.len()), Activations::ZERO);
    layer.forward(weights.blocks.iter().map(transformer), &[*example]);
    layer.activate(0, &mut activations);
    activations
}

pub fn assert_is_gradient(gradient: &Weights, mut model: Weights, mut loss: impl FnMut(&Weights) -> f64) {
    const STEP: f32 = 1.0 / 256.0;
    let (middle, mut steep) = (loss(&model), 0);
    for (part, slopes) in gradient.numbers().into_iter().enumerate() {
        for (index, &slope) in slopes.iter().enumerate().filter(|&(index, &slope)| slope != 0.0 || index % 7 == 0) {
            let weight = model.numbers()[part][index];
            let [left, right] = [-STEP, STEP].map(|step| {
                model.numbers_mut()[part][index] = weight + step;
                ((loss(&model) - middle) / f64::from(step)) as f32
            });
            model.numbers_mut()[part][index] = weight;
            // At the kink of a clipped unit the two sides differ, and the slope is that of one.
            let between = left.min(right) - 1e-5..left.max(right) + 1e-5;
            assert!(between.contains(&slope), "weight {index} of part {part}: {slope} against {left}, {right}");
            steep += usize::from(slope.abs() > 1e-2);
        }
    }
    assert!(steep > 1000, "{steep}");
}
