//! Telling won positions apart where nothing gives their distance. The network's evaluation is too flat there, so
//! these terms are added to it, in hundredths of a man.

use crate::rules::{Color, Position, Square};
use crate::search::path::Node;

/// The range of `progress`, which keeps its scores among the database results.
pub const MOST_PROGRESS: i32 = 2000;

/// For each piece that the loser has: exchanges bring the end nearer.
const DEFENDER: i32 = 50;
/// For each row that a piece of the winner has come.
const ROW: i32 = 4;
/// For each step between a king of the winner and a piece of the loser, beyond the usual number.
const STEP: i32 = 2;
const USUAL_STEPS: i32 = 3;
/// For each ply towards the 40-move draw.
const QUIET_PLY: i32 = 2;

/// How near `winner` is to the end. `evaluation` is from its side.
pub fn progress(node: &Node, winner: Color, evaluation: i32) -> i32 {
    let (position, defenders) = (&node.position, node.position.pieces(!winner));
    let kings = (position.pieces(winner) & position.kings()).into_iter();
    let gaps = kings.flat_map(|king| defenders.into_iter().map(move |defender| steps(king, defender) - USUAL_STEPS));
    let total = evaluation + ROW * rows(position, winner)
        - DEFENDER * defenders.count() as i32
        - STEP * gaps.sum::<i32>()
        - QUIET_PLY * node.quiet_plies as i32;
    total.clamp(1 - MOST_PROGRESS, MOST_PROGRESS)
}

/// The rows that a side's pieces have come, a king having come all the way.
fn rows(position: &Position, color: Color) -> i32 {
    let (kings, men) = (position.pieces(color) & position.kings(), position.pieces(color) & !position.kings());
    let men = if color == Color::Black { men } else { men.turned() };
    7 * kings.count() as i32 + men.into_iter().map(|man| i32::from(man.row())).sum::<i32>()
}

/// The moves that a king needs on an empty board.
fn steps(from: Square, to: Square) -> i32 {
    from.row().abs_diff(to.row()).max(from.column().abs_diff(to.column())).into()
}
