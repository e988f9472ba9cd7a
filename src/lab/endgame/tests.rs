//! Seeded checks of the parts of the databases against the rules. `tests/endgame` checks the whole.

use std::fs;

use fastrand::Rng;
use tempfile::TempDir;

use super::build::builder::Builder;
use super::build::folder::BuildFolder;
use super::build::plan::Product;
use super::compress::huffman::Encoder;
use super::compress::scan::Run;
use super::conversions::Recorder;
use super::inspect::verify::random_position;
use super::solver;
use super::tables::army_graph::ArmyGraph;
use super::tables::layout::Grain;
use super::tables::lineup::{Lineup, Meeting};
use super::tables::tile::LANES;
use super::work::{self, Content, Rows, Shelf, WorkFile};
use crate::endgame::army::{Army, Placement};
use crate::endgame::cache::Access;
use crate::endgame::conversion::Conversions;
use crate::endgame::conversion_table::{self, ConversionTable};
use crate::endgame::look_ahead::{Gap, Store, is_stored, resolve};
use crate::endgame::material::{Force, MAX_DATABASE_PIECES, Material};
use crate::endgame::runs::{Block, Decoder};
use crate::endgame::slice::Slice;
use crate::endgame::window::Window;
use crate::endgame::{DISTANCE_PIECES, Databases, Distance, Value, distance};
use crate::rules::{Position, Rules};
use crate::support::progress::Progress;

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
        assert!(sequels.iter().all(|&it| place(it) < place(material) && material.leads_to(it)), "{material}");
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

/// Makes `products` in a new folder, in as many segments as only large materials have.
fn build_finely(products: impl Iterator<Item = Product>) -> TempDir {
    let path = TempDir::new().unwrap();
    let folder = BuildFolder::open(path.path(), false).unwrap();
    let grain = Grain { group: 40, division: 100 };
    let mut builder = Builder { folder: &folder, grain, memory: 0, missing: products.collect() };
    builder.build(|_| true, &Progress::new(0, 0)).unwrap();
    assert_eq!(Vec::from_iter(folder.work().unwrap()), ["lock"]);
    path
}

#[test]
fn a_build_in_many_segments_agrees_with_the_built_in_table() {
    let materials = || Material::up_to(DISTANCE_PIECES).filter(|it| it.forces().map(Force::pieces) == [2, 2]);
    let (folder, mut rng) = (build_finely(materials().map(Product::Database)), Rng::with_seed(5));
    for material in materials() {
        let slice = Slice::open(folder.path(), material).unwrap();
        slice.check_runs().unwrap();
        for position in (0..5000).map(|_| random_position(material, &mut rng)).filter(is_stored) {
            let value = slice.value(Placement::of(&position), Access::Disk).unwrap();
            assert_eq!(value, distance(&position).map(Distance::value), "{position}");
        }
    }
}

/// In some random positions, of which one takes more than 20 plies.
fn assert_agrees_with_the_search(table: &ConversionTable, material: Material) {
    let (databases, mut search, mut rng) = (Databases::default(), Conversions::default(), Rng::with_seed(6));
    let mut longest = 0;
    for position in (0..300).map(|_| random_position(material, &mut rng).with_black_to_move()) {
        let is_lost = databases.probe(&position) == Some(Value::Loss);
        let plies =
            is_lost.then(|| search.solver(&position, &[], &databases, &|| true).plies(&position, false).unwrap());
        assert_eq!(table.plies(&position).unwrap(), plies, "{position}");
        longest = longest.max(plies.unwrap_or(0));
    }
    assert!(longest > 20, "{longest}");
}

#[test]
fn a_stored_table_of_conversions_still_opens() {
    let material = Material { mover: Force { kings: 1, men: 0 }, waiter: Force { kings: 2, men: 0 } };
    let table = ConversionTable::open("tests/data/conversions-1".as_ref(), material).unwrap();
    assert_agrees_with_the_search(&table, material);
}

#[test]
fn a_table_of_conversions_agrees_with_the_search() {
    let material = Material { mover: Force { kings: 2, men: 0 }, waiter: Force { kings: 3, men: 0 } };
    let (folder, mut recorder) = (TempDir::new().unwrap(), Recorder::new(material));
    for step in Material::in_solving_order(5).into_iter().filter(|&step| material.leads_to(step)) {
        let graphs = Grain::USUAL.layouts(step).map(ArmyGraph::new);
        let mut shelf = Shelf::new(folder.path(), step, Grain::USUAL, 0);
        let save = |segment: &solver::Segment| {
            let file = WorkFile { material: segment.material(), spans: [0, 0], content: Content::Table(Rows::All) };
            Ok(fs::write(file.path(folder.path()), work::encode(segment, Rows::All))?)
        };
        let divisions = graphs.each_ref().map(|graph| graph.division(0));
        solver::solve(divisions.each_ref(), &mut shelf, Some(&mut recorder), save).unwrap();
    }
    let (path, mut bytes) = (conversion_table::path(folder.path(), material), recorder.into_bytes());
    fs::write(&path, &bytes).unwrap();
    let table = ConversionTable::open(folder.path(), material).unwrap();
    assert_agrees_with_the_search(&table, material);

    bytes[1000..].iter_mut().for_each(|byte| *byte ^= 1);
    fs::write(&path, &bytes).unwrap();
    let position = random_position(material, &mut Rng::with_seed(6));
    assert!(table.plies(&position).unwrap_err().to_string().contains("wrong checksum"));
    assert!(table.plies(&position).unwrap().is_none() && table.check().is_err());
}

#[test]
fn every_step_of_a_man_stays_within_reach() {
    for force in [Force { kings: 0, men: 3 }, Force { kings: 1, men: 2 }, Force { kings: 2, men: 1 }] {
        let [layout, _] = Grain { group: 40, division: 100 }.layouts(Material { mover: force, waiter: force });
        let graph = ArmyGraph::new(layout);
        for division in 0..layout.division_count() {
            let exits = graph.blocks[layout.blocks_of_division(division)].iter().flat_map(|block| &block.exits.bundles);
            let end = layout.reach(division).end * layout.span_blocks();
            assert!(exits.map(|exit| exit.block).all(|block| block < end), "{force} {division}");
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
