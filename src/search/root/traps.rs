//! Pressing in a proven draw: finding the moves after which an opponent without databases goes wrong.

use super::moves::RootMove;
use crate::endgame::Value;
use crate::rules::Position;
use crate::search::endings::Endings;

/// A line is held against the databases for this many plies.
const CHECKED_PLIES: usize = 8;
/// An error in the first reply earns this many hundredths of a man, and half as much for each move later.
const TRAP: i32 = 100;

/// Holds the line of a drawing move, just searched without the databases, against them. It is cut before its first
/// error, and an error of the opponent earns a bonus, which fades if deeper searches avoid it.
pub fn weigh_trap(endings: &mut Endings, root: &Position, root_move: &mut RootMove) {
    root_move.trap = root_move.trap * 3 / 4;
    let mut position = root.after(root_move.mv);
    let mut sound_plies = 1;
    for &mv in root_move.line.moves.iter().take(CHECKED_PLIES).skip(1) {
        position = position.after(mv);
        match endings.value(&position) {
            Some(Value::Draw) => sound_plies += 1,
            Some(Value::Win) if position.turn() == root.turn() => {
                root_move.trap += TRAP >> (sound_plies / 2);
                break;
            }
            _ => break,
        }
    }
    root_move.line.moves.truncate(sound_plies);
}
