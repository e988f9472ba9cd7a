//! What the endgame databases tell the search.

mod choice;
mod fastest_win;

use std::mem;

use super::analysis::Variation;
use super::limits::{Depth, MAX_DEPTH};
use super::path::{Node, Path};
use super::score::Score;
use super::settings::Settings;
use super::tables::Table;
use super::time::{Budget, DiskGate};
use crate::endgame::cache::Access;
use crate::endgame::look_ahead::is_stored;
use crate::endgame::{BUILT_IN_PIECES, DISTANCE_PIECES, Databases, Distance, Value, distance};
use crate::rules::{Game, Position};
pub use choice::{Choice, pace};
use fastest_win::FastestWins;

/// A win that the 40-move rule may spoil scores this, less its length in plies.
const DOUBTFUL_WIN: i32 = 200;

/// What the search does with the databases' values.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// The root's value is unknown, and any value ends a line.
    Explore,
    /// The root is drawn, and the search sees what an opponent without databases sees.
    Press,
    /// Only a draw ends a line, and a win is searched on for its length.
    Mate,
}

/// What the databases say of a node.
#[derive(Clone, Copy)]
pub enum Knowledge {
    /// No search could improve on it.
    Exact(Score),
    /// The score of a win or loss that a draw rule may spoil.
    Doubtful(Score),
    /// A value that ends the line.
    Final(Value),
}

impl Knowledge {
    /// The static score of `node`, given its evaluation.
    pub fn score(self, node: &Node, evaluation: Score) -> Score {
        let centi = evaluation.centi();
        match self {
            Self::Exact(score) | Self::Doubtful(score) => score,
            Self::Final(Value::Win) => Score::database_win(centi).delayed(node.ply as i32),
            Self::Final(Value::Loss) => -Score::database_win(-centi).delayed(node.ply as i32),
            // The opponent may not know that it is a draw, so the one that looks better is worth a little more.
            Self::Final(Value::Draw) => Score::from_centi(centi.signum() * (2 * centi.abs()).isqrt()),
        }
    }
}

pub struct Endings<'a> {
    databases: &'a Databases,
    table: &'a Table,
    max_pieces: u32,
    mode: Mode,
    /// `max_pieces`, or none while pressing.
    probed_pieces: u32,
    /// The least depth at which a position is looked up: in the built-in databases, and in the others.
    probe_depths: [Depth; 2],
    hits: u64,
    disk: DiskGate<'a>,
    fastest_wins: FastestWins,
}

impl<'a> Endings<'a> {
    pub fn new(game: &Game, settings: &Settings<'a>, table: &'a Table, budget: &'a Budget<'a>) -> Self {
        Self {
            databases: settings.databases,
            table,
            max_pieces: settings.usable_pieces(game),
            mode: Mode::Explore,
            probed_pieces: settings.usable_pieces(game),
            probe_depths: [settings.tuning.probe_depth_built_in, settings.tuning.probe_depth],
            hits: 0,
            disk: DiskGate::new(budget),
            fastest_wins: FastestWins::new(),
        }
    }

    pub fn set_mode(&mut self, mode: Mode) {
        (self.mode, self.probed_pieces) = (mode, if mode == Mode::Press { 0 } else { self.max_pieces });
    }

    /// The positions that were found since the last call.
    pub fn take_hits(&mut self) -> u64 {
        mem::take(&mut self.hits)
    }

    /// Whether the disk was read since the last call, so that the search must look at the clock.
    #[inline(always)]
    pub fn take_has_waited(&mut self) -> bool {
        mem::take(&mut self.disk.has_read)
    }

    /// Two bits that keep the modes' scores apart in the table.
    #[inline(always)]
    pub fn mode_key(&self) -> u64 {
        self.mode as u64
    }

    /// Whether `position` may be judged by the table of distances.
    #[inline(always)]
    pub fn has_distance(&self, position: &Position) -> bool {
        self.may_know(position) && position.occupied().count() <= DISTANCE_PIECES
    }

    #[inline(always)]
    pub fn may_know(&self, position: &Position) -> bool {
        position.occupied().count() <= self.probed_pieces
    }

    /// Judges a node that the databases [may know](Self::may_know), and that has `depth` still to search.
    pub fn probe(&mut self, node: &Node, path: &Path, depth: Depth) -> Option<Knowledge> {
        if let Some(distance) = distance(&node.position) {
            return Some(self.judge_distance(node, path, distance));
        }
        // Where a capture is threatened, the search itself is the cheapest way to look ahead.
        let least_depth = self.probe_depths[usize::from(node.position.occupied().count() > BUILT_IN_PIECES)];
        if depth < least_depth || !is_stored(&node.position) {
            return None;
        }
        match (self.mode, self.recall(node, depth)?) {
            (Mode::Mate, value) => (value == Value::Draw).then_some(Knowledge::Exact(Score::ZERO)),
            (_, value) => Some(Knowledge::Final(value)),
        }
    }

    /// The value of any position, from memory or, if there is time, from the disk.
    pub fn value(&mut self, position: &Position) -> Option<Value> {
        let value = self.databases.probe_cached(position);
        value.or_else(|| self.disk.read(MAX_DEPTH, || self.databases.probe(position))).inspect(|_| self.hits += 1)
    }

    /// The value of a stored position: from the table, which is quickest, from the cache, or from the disk if that is
    /// worth the wait.
    fn recall(&mut self, node: &Node, depth: Depth) -> Option<Value> {
        let look_up = |access| self.databases.probe_stored(&node.position, access);
        let value = self.table.cached_value(node.key).or_else(|| {
            self.databases.has_material_of(&node.position).then_some(())?;
            let value = look_up(Access::Cache).or_else(|| self.disk.read(depth, || look_up(Access::Disk)));
            value.inspect(|&value| self.table.cache_value(node.key, value))
        });
        value.inspect(|_| self.hits += 1)
    }

    fn judge_distance(&mut self, node: &Node, path: &Path, distance: Distance) -> Knowledge {
        self.hits += 1;
        let Some(plies) = distance.plies() else { return Knowledge::Exact(Score::ZERO) };
        let for_mover = |score: Score| if distance.value() == Value::Win { score } else { -score };
        if self.fastest_wins.holds(node, path, plies as usize) {
            Knowledge::Exact(for_mover(Score::win_in(node.ply + plies as usize)))
        } else {
            Knowledge::Doubtful(for_mover(Score::from_centi(DOUBTFUL_WIN - plies as i32)))
        }
    }

    /// Continues a line that stops at a database's mate with the best play, to the end.
    pub fn complete(&mut self, root: &Node, line: &mut Variation) {
        let end = line.moves.iter().fold(root.position, |position, &mv| position.after(mv));
        if end.occupied().count() <= self.max_pieces {
            self.fastest_wins.complete(root, line);
        }
    }
}
