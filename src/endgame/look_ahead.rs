//! Finding the values that files leave out from those that they store.

use super::value::Value;
use crate::rules::{Position, Rules};

/// How many positions of one line may be [`Gap::SideToMove`]. The stored side can threaten without end.
const MISSING_SIDES_FOLLOWED: u32 = 3;

/// Whether files have this position's value. Around captures values change too often to compress
/// well, and a short look-ahead finds them.
#[inline(always)]
pub fn is_stored(position: &Position) -> bool {
    !position.has_capture() && !position.is_threatened()
}

/// Why one look-up gives no value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Gap {
    /// The files have this ending only with the other side to move, as Kingsrow's largest do.
    SideToMove,
    Other,
}

/// Somewhere to look up values.
pub trait Store {
    /// The value, if one look-up gives it.
    fn stored(&self, position: &Position) -> Result<Value, Gap>;

    /// Whether the quiet positions with these pieces are stored.
    fn has_material_of(&self, position: &Position) -> bool;
}

/// The value of `position`, following the moves of positions that are left out until every line is stored.
pub fn resolve(store: &impl Store, position: &Position) -> Option<Value> {
    let Range { least, most } = LookAhead { store, line: Vec::new(), missing_sides: 0 }.value(position, Range::ANY);
    (least == most).then_some(least)
}

/// What is known of a value, or an alpha-beta window.
#[derive(Clone, Copy)]
struct Range {
    least: Value,
    most: Value,
}

impl Range {
    const ANY: Self = Self { least: Value::Loss, most: Value::Win };

    fn only(value: Value) -> Self {
        Self { least: value, most: value }
    }
}

struct LookAhead<'a, S> {
    store: &'a S,
    /// The positions of the current line in which the mover had no capture.
    line: Vec<Position>,
    /// How many of them are left out for their side to move.
    missing_sides: u32,
}

impl<S: Store> LookAhead<'_, S> {
    fn value(&mut self, position: &Position, window: Range) -> Range {
        let is_missing_side = match self.store.stored(position) {
            Ok(value) => return Range::only(value),
            Err(gap) => gap == Gap::SideToMove,
        };
        if position.has_capture() {
            return self.best_of_moves(position, window);
        }
        if !position.has_step() {
            return Range::only(Value::Loss);
        }
        if position.opponent().is_empty() {
            return Range::only(Value::Win);
        }
        // The sides can trade threats for ever, and a side that wins has no need to.
        if self.line.contains(position) {
            return Range::only(Value::Draw);
        }
        let is_followed = match is_missing_side {
            true => self.missing_sides < MISSING_SIDES_FOLLOWED,
            false => position.is_threatened() && self.store.has_material_of(position),
        };
        if !is_followed {
            return Range::ANY;
        }
        self.line.push(*position);
        self.missing_sides += u32::from(is_missing_side);
        let value = self.best_of_moves(position, window);
        self.missing_sides -= u32::from(is_missing_side);
        self.line.pop();
        value
    }

    fn best_of_moves(&mut self, position: &Position, window: Range) -> Range {
        let mut best = Range::only(Value::Loss);
        for &mv in &position.moves(Rules::STANDARD) {
            let reply_window = Range { least: !window.most, most: !window.least.max(best.least) };
            let reply = self.value(&position.after(mv), reply_window);
            best = Range { least: best.least.max(!reply.most), most: best.most.max(!reply.least) };
            if best.least >= window.most {
                return Range { most: Value::Win, ..best };
            }
        }
        best
    }
}
