//! Seeded checks of the parts of the databases against the rules. `tests/endgame.rs` checks the whole.

use fastrand::Rng;

use super::encoder::Encoder;
use super::roster::Roster;
use super::spans::{Band, Span};
use super::table::LANES;
use super::verify::random_position;
use crate::endgame::army::Placement;
use crate::endgame::look_ahead::{Store, resolve};
use crate::endgame::material::{Force, MAX_DATABASE_PIECES, Material};
use crate::endgame::phrases::Sequence;
use crate::endgame::slice::is_stored;
use crate::endgame::{BUILT_IN_PIECES, Distance, Value, distance};
use crate::rules::{Position, Rules};

fn sample(pieces: u32, each: usize) -> impl Iterator<Item = Position> {
    let mut rng = Rng::with_seed(1);
    let materials = Material::up_to(pieces).flat_map(move |material| std::iter::repeat_n(material, each));
    materials.map(move |material| random_position(material, &mut rng))
}

#[test]
fn armies_are_numbered_in_order_without_gaps() {
    for force in (0..=4).flat_map(|kings| (0..=4 - kings).map(move |men| Force { kings, men })) {
        let armies = force.armies();
        assert!(armies.iter().all(|army| army.force() == force));
        assert!(armies.iter().map(|army| army.number()).eq(0..force.army_count()), "{force:?}");
    }
}

/// Chinook's totals include the positions in which one side has every piece.
#[test]
fn positions_add_up_to_the_published_totals() {
    for (pieces, total) in [(4, 7_092_774), (5, 148_688_232), (6, 2_503_611_964), (7, 34_779_531_480_u64)] {
        let materials = (0..Material::SLOTS).map(Material::from_slot).filter(|material| material.pieces() == pieces);
        assert_eq!(materials.map(Material::position_count).sum::<u64>(), total);
    }
}

#[test]
fn every_change_of_material_leads_to_one_that_is_solved_earlier() {
    let order = Material::in_solving_order(MAX_DATABASE_PIECES);
    let place = |material: Material| order.iter().position(|other| other.both_turns().contains(&material)).unwrap();
    let mut rng = Rng::with_seed(2);
    for &material in &order {
        let sequels = material.sequels();
        assert!(sequels.iter().all(|&sequel| place(sequel) < place(material)), "{material}");
        for turn in material.both_turns().repeat(200) {
            let position = random_position(turn, &mut rng);
            for mv in position.moves(Rules::STANDARD) {
                let after = Placement::of(&position.after(mv)).material();
                assert!(after == turn.passed() || after.mover.pieces() == 0 || sequels.contains(&after), "{position}");
            }
        }
    }
}

#[test]
fn the_masks_of_a_block_agree_with_the_rules() {
    let roster = Roster::new(Force { kings: 1, men: 2 });
    let (movers, mut rng) = (Force { kings: 2, men: 2 }.armies(), Rng::with_seed(3));
    for _ in 0..50_000 {
        let (mover, number) = (movers[rng.usize(..movers.len())], rng.usize(..roster.force.army_count()));
        let (block, has_lane) = (&roster.blocks[number / LANES], |mask: u64| mask >> (number % LANES) & 1 == 1);
        let position = Placement { mover, waiter: roster.army(number) }.position();
        assert_eq!(has_lane(block.fitting(mover)), position.is_some());
        if let Some(position) = position {
            assert_eq!(has_lane(block.attacked_by(mover)), position.has_capture(), "{position}");
            assert_eq!(has_lane(block.attacking(mover)), position.is_threatened(), "{position}");
        }
    }
}

fn random_band(longest_bits: u32, rng: &mut Rng) -> Band {
    let (mut value, mut limit) = (0, 0);
    let spans = (0..rng.usize(1..500)).map(|_| {
        let bits = rng.u32(0..=longest_bits);
        let end = limit + rng.u32(1..=1 << bits);
        (value, limit) = ((value + rng.usize(1..3)) % 3, end + rng.u32(0..4));
        Span { value: Value::ALL[value], end, limit }
    });
    let mut band = Vec::from_iter(spans);
    band.last_mut().unwrap().end = limit;
    band
}

#[test]
fn encoded_values_are_read_back_even_if_unlike_the_training_sample() {
    let mut rng = Rng::with_seed(4);
    for (trained_bits, encoded_bits) in [(0, 0), (3, 3), (2, 18), (18, 2), (12, 12)] {
        let encoder = Encoder::trained_on(&[random_band(trained_bits, &mut rng)]);
        let band = random_band(encoded_bits, &mut rng);
        let (bytes, length) = (encoder.encode(&band), u64::from(band.last().unwrap().limit));
        assert!(Sequence::new(encoder.dictionary(), bytes.clone(), length + 1).is_err());
        let sequence = Sequence::new(encoder.dictionary(), bytes, length).unwrap();
        let mut start = 0;
        for span in band {
            for index in [start, rng.u32(start..span.end), span.end - 1] {
                assert_eq!(sequence.get(u64::from(index)), Some(span.value));
            }
            start = span.limit;
        }
        assert_eq!([length, u64::MAX].map(|index| sequence.get(index)), [None; 2]);
    }
}

#[test]
fn each_built_in_distance_follows_from_the_best_move() {
    for position in sample(BUILT_IN_PIECES, 5_000) {
        let moves = position.moves(Rules::STANDARD).into_iter();
        let worths = moves.map(|mv| distance(&position.after(mv)).unwrap().before_move());
        assert_eq!(distance(&position), Some(worths.fold(Distance::Loss(0), Distance::better)), "{position}");
    }
}

/// The built-in values with the gaps that files have, and without the materials that fail a test.
struct AsInFiles(fn(Material) -> bool);

impl Store for AsInFiles {
    fn stored(&self, position: &Position) -> Option<Value> {
        distance(position).filter(|_| is_stored(position) && self.has_material_of(position)).map(Distance::value)
    }

    fn has_material_of(&self, position: &Position) -> bool {
        self.0(Placement::of(position).material())
    }
}

#[test]
fn looking_ahead_fills_the_gaps_and_never_guesses() {
    let mut unknown = 0;
    for position in sample(BUILT_IN_PIECES, 10_000).filter(|position| !is_stored(position)) {
        let value = distance(&position).map(Distance::value);
        assert_eq!(resolve(&AsInFiles(|_| true), &position), value, "{position}");
        match resolve(&AsInFiles(|material| material.mover.men != 1), &position) {
            None => unknown += 1,
            found => assert_eq!(found, value, "{position}"),
        }
    }
    assert!(unknown > 0);
}
