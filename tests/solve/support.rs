//! Running the solver, and positions to give it.

use std::path::Path;

use crownhead::notation::MoveText;
use crownhead::rules::{Color, Game, Piece, Position, Rank, Rules, Square};
use serde_json::Value;

use crate::common::{Run, crownhead};

/// Limits that the machine's load cannot affect: only the memory ends the work.
pub const PATIENT: [&str; 4] = ["--seconds", "3600", "--memory", "2"];
/// Leaves the solver work that the built-in databases can judge.
pub const FOUR_PIECES: [&str; 2] = ["--endgame-pieces", "4"];

pub fn solve(arguments: &[&str], input: &str) -> Run {
    crownhead(&[&["solve"], &PATIENT[..], arguments].concat(), input)
}

/// The JSON object of each problem of `input`.
pub fn reports(arguments: &[&str], input: &str) -> Vec<Value> {
    let output = solve(&[&["-", "--json"], arguments].concat(), input).success();
    output.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

pub fn report(input: &str) -> Value {
    reports(&[], input).remove(0)
}

pub fn verify(proof: &str) -> Run {
    crownhead(&["solve", "--verify", "-"], proof)
}

/// The reports on the problems of `input`, and their proofs.
pub fn prove(arguments: &[&str], input: &str) -> (Vec<Value>, String) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("proof.txt");
    let reports = reports(&[&["--proof", text(&path)], arguments].concat(), input);
    (reports, std::fs::read_to_string(path).unwrap())
}

pub fn text(path: &Path) -> &str {
    path.to_str().unwrap()
}

/// Seeded positions with `black` and `white` pieces, a third of them kings.
pub fn random_positions(seed: u64, black: usize, white: usize) -> impl Iterator<Item = Position> {
    let mut random = fastrand::Rng::with_seed(seed);
    let position = move || {
        let mut squares = Vec::from_iter(Square::all());
        random.shuffle(&mut squares);
        let turn = if random.bool() { Color::Black } else { Color::White };
        let colors = [vec![Color::Black; black], vec![Color::White; white]].concat();
        let rank = |draw| if draw == 0 { Rank::King } else { Rank::Man };
        let pieces = colors.into_iter().map(|color| Piece { color, rank: rank(random.u8(..3)) });
        Position::from_pieces(turn, squares.into_iter().zip(pieces)).ok()
    };
    std::iter::repeat_with(position).flatten()
}

pub fn lines<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| item.to_string() + "\n").collect()
}

pub fn after(position: Position, written: &str) -> Position {
    position.after(written.parse::<MoveText>().unwrap().resolve(&Game::new(position, Rules::STANDARD)).unwrap())
}

/// The position of a report, and that after each move of its line.
pub fn line_positions(report: &Value) -> Vec<Position> {
    let mut positions = vec![report["fen"].as_str().unwrap().parse().unwrap()];
    for written in report["line"].as_array().unwrap() {
        positions.push(after(positions[positions.len() - 1], written.as_str().unwrap()));
    }
    positions
}
