//! Seeded checks of the parts of the databases against the rules. `tests/endgame` checks the whole.

use std::fs::File;

use fastrand::Rng;
use tempfile::TempDir;

use super::build::plan;
use super::build::work_table;
use super::compress::Compressor;
use super::compress::huffman::Encoder;
use super::compress::scan::Run;
use super::inspect::verify::random_position;
use super::solver;
use super::tables::army_graph::ArmyGraph;
use super::tables::layout::{Grain, Layout};
use super::tables::lineup::{Lineup, Meeting};
use super::tables::table::Table;
use super::tables::tile::LANES;
use crate::endgame::army::{Army, Placement};
use crate::endgame::cache::Access;
use crate::endgame::look_ahead::{Gap, Store, is_stored, resolve};
use crate::endgame::material::{ByMaterial, Force, MAX_DATABASE_PIECES, Material};
use crate::endgame::runs::{Block, Decoder};
use crate::endgame::slice::{self, Slice};
use crate::endgame::window::Window;
use crate::endgame::{DISTANCE_PIECES, Distance, Value, distance};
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
        for number in (0..armies.len()).step_by(97) {
            assert!(force.armies_from(number).take(40).eq(armies[number..].iter().copied().take(40)), "{force:?}");
        }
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
fn the_masks_of_the_builder_and_the_ranks_of_a_probe_agree_with_the_rules() {
    let mut rng = Rng::with_seed(3);
    let [movers, waiters] = [Force { kings: 2, men: 2 }, Force { kings: 1, men: 3 }].map(Force::armies);
    for _ in 0..20 {
        let mut some =
            |armies: &[Army]| Vec::from_iter((0..rng.usize(1..=LANES)).map(|_| armies[rng.usize(..armies.len())]));
        let (rows, lanes) = (some(&movers), some(&waiters));
        let meeting = Meeting { rows: &Lineup::of(rows.clone()), lanes: &Lineup::of(lanes.clone()) };
        let (possible, stored, mut quiet) = (meeting.possible(), meeting.stored(), meeting.possible());
        meeting.remove_row_captures(&mut quiet);
        let window = Window::new((0..).step_by(8).zip(lanes.iter().copied()));
        for (row, lane) in (0..LANES).flat_map(|row| (0..LANES).map(move |lane| (row, lane))) {
            let armies = rows.get(row).zip(lanes.get(lane));
            let position = armies.and_then(|(&mover, &waiter)| Placement { mover, waiter }.position());
            let expected =
                position.map_or([false; 3], |position| [true, !position.has_capture(), is_stored(&position)]);
            assert_eq!([possible, quiet, stored].map(|mask| mask[row] >> lane & 1 == 1), expected, "{position:?}");
            if let Some(&army) = rows.get(row) {
                assert_eq!(window.rank(army, 8 * lane), (stored[row] & ((1 << lane) - 1)).count_ones());
            }
        }
    }
}

#[test]
fn runs_of_any_lengths_are_read_back() {
    let mut rng = Rng::with_seed(4);
    for (count, longest_bits) in [(1, 0), (1, 17), (50, 17), (20_000, 3), (20_000, 12)] {
        let mut value = 0;
        let runs = Vec::from_iter((0..count).map(|_| {
            // Most are short, so that Huffman's codes for the others would be too long.
            let bits = if count > 50 { rng.u32(..).trailing_zeros().min(longest_bits) } else { longest_bits };
            value = (value + rng.usize(1..3)) % 3;
            Run { value: Value::ALL[value], length: rng.u32(1..=1 << bits) }
        }));
        let encoder = Encoder::fitted_to(std::slice::from_ref(&runs));
        let (bytes, decoder) = (encoder.encode(&runs), Decoder::new(&encoder.lengths).unwrap());
        let values = Vec::from_iter(runs.iter().flat_map(|run| std::iter::repeat_n(run.value, run.length as usize)));
        let block = Block::new(&bytes, values.len().div_ceil(100));
        let value = |row, rank| block.value(&decoder, (row, rank), |first| first.., |_| 100);
        for index in (0..2000).map(|_| rng.usize(..values.len())) {
            assert_eq!(value(index / 100, index as u32 % 100), Some(values[index]));
        }
        assert_eq!(value(0, values.len() as u32 + (1 << 24)), None);
    }
}

/// Only eight pieces divide both sides of a material, so here small ones are divided as finely.
#[test]
fn a_build_in_many_segments_agrees_with_the_built_in_table() {
    let (folder, mut rng) = (TempDir::new().unwrap(), Rng::with_seed(5));
    let layouts =
        |material: Material| material.forces().map(|force| Layout::new(force, Grain { group: 40, division: 150 }));
    let table_path = |material: Material| folder.path().join(material.to_string());
    let steps = plan::steps(
        DISTANCE_PIECES,
        |material| material.mover.pieces() != 2 || material.waiter.pieces() != 2,
        |_, _| false,
    );
    for step in steps {
        let mut sequels = ByMaterial::<Table>::default();
        for &(sequel, rows) in &step.sequels {
            sequels.insert(sequel, work_table::load(&table_path(sequel), layouts(sequel), rows).unwrap());
        }
        let turns = step.material.both_turns();
        let mut compressors = Vec::from_iter(turns.iter().map(|&turn| Compressor::new(layouts(turn))));
        let tables =
            Vec::from_iter(step.kept.iter().map(|&(turn, rows)| (turn, rows, File::create(table_path(turn)).unwrap())));
        let visit = |segment: &solver::Segment| {
            compressors[usize::from(segment.material() != step.material)].add(segment);
            let table = tables.iter().find(|table| table.0 == segment.material());
            Ok(table.map_or(Ok(()), |(_, rows, file)| work_table::append(file, segment, *rows))?)
        };
        solver::solve(layouts(step.material).map(ArmyGraph::new).each_ref(), &sequels, visit).unwrap();
        tables.iter().for_each(|(turn, rows, file)| work_table::end(file, *turn, *rows).unwrap());
        for (turn, compressor) in turns.into_iter().zip(compressors) {
            compressor.write(File::create(slice::path(folder.path(), turn)).unwrap()).unwrap();
            let slice = Slice::open(folder.path(), turn).unwrap();
            for position in (0..5000).map(|_| random_position(turn, &mut rng)).filter(is_stored) {
                let value = slice.value(Placement::of(&position), Access::Disk).unwrap();
                assert_eq!(value, distance(&position).map(Distance::value), "{position}");
            }
        }
    }
}

#[test]
fn each_built_in_distance_follows_from_the_best_move() {
    for position in sample(DISTANCE_PIECES, 5_000) {
        let moves = position.moves(Rules::STANDARD).into_iter();
        let worths = moves.map(|mv| distance(&position.after(mv)).unwrap().before_move());
        assert_eq!(distance(&position), Some(worths.fold(Distance::Loss(0), Distance::better)), "{position}");
    }
}

/// The built-in values with the gaps that files have, and without the materials that fail a test.
struct AsInFiles(fn(Material) -> bool);

impl Store for AsInFiles {
    fn stored(&self, position: &Position) -> Result<Value, Gap> {
        let known = distance(position).filter(|_| is_stored(position) && self.has_material_of(position));
        known.map(Distance::value).ok_or(Gap::Other)
    }

    fn has_material_of(&self, position: &Position) -> bool {
        self.0(Placement::of(position).material())
    }
}

#[test]
fn looking_ahead_fills_the_gaps_and_never_guesses() {
    let mut unknown = 0;
    for position in sample(DISTANCE_PIECES, 10_000).filter(|position| !is_stored(position)) {
        let value = distance(&position).map(Distance::value);
        assert_eq!(resolve(&AsInFiles(|_| true), &position), value, "{position}");
        match resolve(&AsInFiles(|material| material.mover.men != 1), &position) {
            None => unknown += 1,
            found => assert_eq!(found, value, "{position}"),
        }
    }
    assert!(unknown > 0);
}

/// The same, with only Black to move.
struct OneSided;

impl Store for OneSided {
    fn stored(&self, position: &Position) -> Result<Value, Gap> {
        let value = AsInFiles(|_| true).stored(position)?;
        if position.turn() == crate::rules::Color::Black { Ok(value) } else { Err(Gap::SideToMove) }
    }

    fn has_material_of(&self, _: &Position) -> bool {
        true
    }
}

#[test]
fn a_side_to_move_that_is_left_out_is_found_from_its_moves() {
    let positions = Vec::from_iter(sample(DISTANCE_PIECES, 1_000));
    let found = Vec::from_iter(positions.iter().filter_map(|position| Some((position, resolve(&OneSided, position)?))));
    for &(position, value) in &found {
        assert_eq!(Some(value), distance(position).map(Distance::value), "{position}");
    }
    println!("{} of {}", found.len(), positions.len());
    assert!(found.len() > positions.len() * 9 / 10, "{} of {}", found.len(), positions.len());
}
