//! The way between the model's floats and the network's integers. One description serves both directions.

use super::model::{self, Model, STEP_GAIN, Weights};
use crate::eval::network::*;

impl Model {
    pub fn of(network: &Network) -> Self {
        let mut model = Self::zeroed(network.blocks());
        Conversion::ToFloats.whole(&mut model, &mut network.clone());
        model
    }

    pub fn quantised(&self) -> Network {
        let mut network = Network::zeroed(self.blocks());
        Conversion::ToIntegers.whole(&mut self.clone(), &mut network);
        network
    }
}

trait Integer: Copy + Into<i32> + TryFrom<i32> {}

impl<I: Copy + Into<i32> + TryFrom<i32>> Integer for I {}

#[derive(Clone, Copy)]
enum Conversion {
    ToFloats,
    ToIntegers,
}

impl Conversion {
    /// `unit` is the integer that stands for 1.0. A weight that [`Weights::clip`] has seen fits its integer.
    fn one<I: Integer>(self, float: &mut f32, integer: &mut I, unit: i32) {
        match self {
            Self::ToFloats => *float = (*integer).into() as f32 / unit as f32,
            Self::ToIntegers => *integer = I::try_from((*float * unit as f32).round() as i32).unwrap_or(*integer),
        }
    }

    fn all<I: Integer>(self, floats: &mut [f32], integers: &mut [I], unit: i32) {
        floats.iter_mut().zip(integers).for_each(|(float, integer)| self.one(float, integer, unit));
    }

    fn transformer(self, halves: &mut model::Transformer, twin: &mut Transformer) {
        for (side, half) in halves.iter_mut().enumerate() {
            let rows = half.features.iter_mut().zip(&mut twin.features).chain([(&mut half.bias, &mut twin.bias)]);
            rows.for_each(|(row, twin)| self.all(row, &mut twin[side * ACTIVATIONS..], ACCUMULATOR_UNIT));
        }
    }

    fn head(self, head: &mut model::ValueHead, twin: &mut ValueHead) {
        self.all(&mut head.first_bias, &mut twin.first_bias, HIDDEN_UNIT);
        self.all(&mut head.second_bias, &mut twin.second_bias, HIDDEN_UNIT * HEAD_WEIGHT_UNIT);
        self.all(&mut head.output, &mut twin.output, HEAD_WEIGHT_UNIT);
        self.grouped(&mut head.second, &mut twin.second, HEAD_WEIGHT_UNIT);
    }

    /// The integers of a few inputs lie together for each output.
    fn grouped<I: Integer, const OUTPUTS: usize, const GROUP: usize>(
        self,
        rows: &mut [[f32; OUTPUTS]],
        groups: &mut [[[I; GROUP]; OUTPUTS]],
        unit: i32,
    ) {
        for (input, row) in rows.iter_mut().enumerate() {
            for (weight, group) in row.iter_mut().zip(&mut groups[input / GROUP]) {
                self.one(weight, &mut group[input % GROUP], unit);
            }
        }
    }

    fn bucket(self, weights: &mut Weights, twin: BucketMut) {
        for (block, twin) in weights.blocks.iter_mut().zip(twin.blocks) {
            self.transformer(&mut block.value, &mut twin.value);
            self.all(block.doubt.as_flattened_mut(), twin.doubt.as_flattened_mut(), LINEAR_WEIGHT_UNIT);
            self.grouped(block.first.as_flattened_mut(), twin.first.as_flattened_mut(), FIRST_WEIGHT_UNIT);
            self.transformer(&mut block.policy, &mut twin.policy);
            self.all(
                block.steps.as_flattened_mut(),
                twin.steps.as_flattened_mut(),
                STEP_GAIN as i32 * LINEAR_WEIGHT_UNIT,
            );
        }
        let (outputs, twin) = (&mut weights.outputs, twin.outputs);
        self.all(&mut outputs.policy_bias, &mut twin.policy_bias, ACTIVATION_UNIT * LINEAR_WEIGHT_UNIT);
        self.all(&mut outputs.doubt_bias, &mut twin.doubt_bias, ACTIVATION_UNIT * LINEAR_WEIGHT_UNIT);
        outputs.heads.iter_mut().zip(&mut twin.heads).for_each(|(head, twin)| self.head(head, twin));
    }

    fn whole(self, model: &mut Model, network: &mut Network) {
        (0..BUCKETS).for_each(|index| self.bucket(&mut model.buckets[index], network.bucket_mut(index)));
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;
    use crate::rules::{Position, Rules};
    use crate::system::cpu::Portable;

    #[test]
    fn a_network_that_is_silently_widened_says_what_it_said() {
        let mut random = Rng::with_seed(1);
        let model = Model::random(1, &mut random);
        let networks = [model.quantised(), model.widened(3, 0.0, &mut random).quantised()];
        let mut position = Position::START;
        while let Some(mv) = random.choice(position.moves(Rules::STANDARD)) {
            let values = networks.each_ref().map(|network| Accumulators::new(network).evaluate(Portable, &position));
            assert_eq!(values, [values[0]; 2], "{position}");
            position = position.after(mv);
        }
    }

    #[test]
    fn a_network_survives_the_round_trip_through_floats() {
        let network = Network::built_in();
        assert!(Model::of(&network).quantised().to_bytes() == network.to_bytes());
    }
}
