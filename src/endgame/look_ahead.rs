//! Finding the values that files leave out from those that they store.

use super::value::Value;
use crate::rules::{Position, Rules};

/// Whether files have this position's value. Around captures values change too often to compress
/// well, and a short look-ahead finds them.
#[inline(always)]
pub fn is_stored(position: &Position) -> bool {
    !position.has_capture() && !position.is_threatened()
}

/// Somewhere to look up values.
pub trait Store {
    /// The value, if one look-up gives it.
    fn stored(&self, position: &Position) -> Option<Value>;

    /// Whether the quiet positions with these pieces are stored.
    fn has_material_of(&self, position: &Position) -> bool;
}

/// The value of `position`, following captures and answers to threats until every line is stored.
pub fn resolve(store: &impl Store, position: &Position) -> Option<Value> {
    LookAhead { store, threatened: Vec::new() }.value(position)
}

struct LookAhead<'a, S> {
    store: &'a S,
    /// The positions of the current line in which the mover had to answer a threat.
    threatened: Vec<Position>,
}

impl<S: Store> LookAhead<'_, S> {
    fn value(&mut self, position: &Position) -> Option<Value> {
        if let Some(value) = self.store.stored(position) {
            return Some(value);
        }
        if position.has_capture() {
            return self.best_of_moves(position);
        }
        if !position.has_step() {
            return Some(Value::Loss);
        }
        if position.opponent().is_empty() {
            return Some(Value::Win);
        }
        if !position.is_threatened() || !self.store.has_material_of(position) {
            return None;
        }
        // The sides can trade threats for ever, and a side that wins has no need to.
        if self.threatened.contains(position) {
            return Some(Value::Draw);
        }
        self.threatened.push(*position);
        let value = self.best_of_moves(position);
        self.threatened.pop();
        value
    }

    /// One winning move is enough, even if other moves lead to the unknown.
    fn best_of_moves(&mut self, position: &Position) -> Option<Value> {
        let mut best = Some(Value::Loss);
        for &mv in &position.moves(Rules::STANDARD) {
            match self.value(&position.after(mv)) {
                Some(Value::Loss) => return Some(Value::Win),
                reply => best = best.zip(reply).map(|(best, reply)| best.max(!reply)),
            }
        }
        best
    }
}
