//! Ways to show a game that the board and the plain lines share.

use crate::endgame::Value;
use crate::engine::{Analysis, Bound, Variation};
use crate::notation::line_text;
use crate::rules::{Color, Position, Square};

/// The square at a row and column from the top left, when `near_side` has its home at the bottom.
pub fn square_at(row: u8, column: u8, near_side: Color) -> Option<Square> {
    Square::at(row, column).map(|square| as_seen(square, near_side))
}

/// The square of the usual diagram that stands where `square` is shown, and the other way round.
pub fn as_seen(square: Square, near_side: Color) -> Square {
    if near_side == Color::Black { square.turned() } else { square }
}

/// What a side has left: `7 men, 1 king`.
pub fn tally(position: &Position, side: Color) -> String {
    let count = |count: u32, one: &str, many: &str| format!("{count} {}", if count == 1 { one } else { many });
    let kings = (position.pieces(side) & position.kings()).count();
    match (position.pieces(side).count() - kings, kings) {
        (0, 0) => "no pieces".to_owned(),
        (men, 0) => count(men, "man", "men"),
        (0, kings) => count(kings, "king", "kings"),
        (men, kings) => format!("{}, {}", count(men, "man", "men"), count(kings, "king", "kings")),
    }
}

/// The items as a choice: `9-13 or 9-14`.
pub fn alternatives(items: impl IntoIterator<Item = impl ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(" or ")
}

/// A heading, then each line after its score for the side to move. Empty if there are none.
pub fn best_lines(position: &Position, analysis: &Analysis) -> Vec<String> {
    let heading = analysis.lines.first().map(|_| format!("For {}, depth {}:", position.turn(), analysis.depth));
    let lines = analysis.lines.iter().map(|line| format!("{} {}", score_text(line), line_text(position, &line.moves)));
    heading.into_iter().chain(lines).collect()
}

/// What the solver has found.
pub fn verdict(position: &Position, proven: Option<Value>, best: &Variation) -> String {
    let (mover, route) = (position.turn(), position.route(best.moves[0]));
    match proven {
        Some(Value::Win) => format!("Proved: {mover} wins with {route}."),
        Some(Value::Draw) => format!("Proved: it is a draw, which {route} keeps."),
        Some(Value::Loss) => format!("Proved: {} wins.", !mover),
        None => "The solver could not settle it.".to_owned(),
    }
}

/// In men, unless the result is proven.
fn score_text(line: &Variation) -> String {
    let bound = match line.bound {
        Bound::Lower => ">=",
        Bound::Upper => "<=",
        _ => "",
    };
    let result = if line.score.centi() > 0 { "win" } else { "loss" };
    match line.score.mate_in_moves() {
        _ if line.is_proven_draw => "draw".to_owned(),
        Some(moves) => format!("{bound}{result} in {}", moves.abs()),
        None if line.score.is_database_result() => format!("{bound}{result}"),
        None => format!("{bound}{:+.2}", f64::from(line.score.centi()) / 100.0),
    }
}
