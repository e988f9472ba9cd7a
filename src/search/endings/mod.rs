//! What the endgame databases tell the search.
//!
//! Without a distance, a value says nothing of how to get on. So where the root's value is known, the search goes on
//! in the positions that keep it: in won ones for progress, and in drawn ones for pressure.

mod fastest_win;
mod progress;

use std::mem;

use super::analysis::Variation;
use super::limits::Depth;
use super::path::{Node, Path};
use super::score::Score;
use super::settings::Settings;
use super::tables::Table;
use super::time::{Budget, DiskGate};
use crate::endgame::three_kings::{self, distance};
use crate::endgame::{BUILT_IN_PIECES, Databases, Distance, Value};
use crate::rules::{Color, Game, Position};
use fastest_win::FastestWins;
use progress::{MOST_PROGRESS, progress};

/// A win that the 40-move rule may spoil scores this, less its length in plies.
const DOUBTFUL_WIN: i32 = 200;
/// A conversion depends on its values, so the disk is read as for a node that is this much deeper.
const CONVERSION_DEPTH: Depth = 2;

/// What the search does with the databases' values.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// The root's value is unknown, and any value ends a line.
    Explore,
    /// This side wins, and the search goes on wherever it still does.
    Convert(Color),
    /// The root is drawn, and the search sees what an opponent without databases sees.
    Press,
    /// Every win is searched on for its length.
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
    /// A win or loss that is searched on.
    Open(Value),
}

impl Knowledge {
    /// The static score of `node`, given its evaluation.
    pub fn score(self, node: &Node, evaluation: Score) -> Score {
        let (mover, centi) = (node.position.turn(), evaluation.centi());
        match self {
            Self::Exact(score) | Self::Doubtful(score) => score,
            Self::Final(value) | Self::Open(value) => match value {
                Value::Win => Score::database_win(progress(node, mover, centi)),
                Value::Loss => -Score::database_win(progress(node, !mover, -centi)),
                // The opponent may not know that it is a draw, so the one that looks better is worth a little more.
                Value::Draw => Score::from_centi(centi.signum() * (2 * centi.abs()).isqrt()),
            },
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
    /// A number for `mode`.
    mode_key: u64,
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
            mode_key: 0,
            hits: 0,
            disk: DiskGate::new(budget),
            fastest_wins: FastestWins::new(),
        }
    }

    pub fn set_mode(&mut self, mode: Mode) {
        self.mode = mode;
        (self.mode_key, self.probed_pieces) = match mode {
            Mode::Explore => (0, self.max_pieces),
            Mode::Convert(winner) => (1 + winner as u64, self.max_pieces),
            Mode::Press => (3, 0),
            Mode::Mate => (4, self.max_pieces),
        };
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

    /// Three bits that keep the modes' scores apart in the table.
    #[inline(always)]
    pub fn mode_key(&self) -> u64 {
        self.mode_key
    }

    /// Whether `position` may be judged by a built-in table.
    #[inline(always)]
    pub fn has_distance(&self, position: &Position) -> bool {
        self.may_know(position) && (position.occupied().count() <= BUILT_IN_PIECES || three_kings::may_cover(position))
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
        if node.position.occupied().count() > self.databases.max_pieces() {
            return None;
        }
        if let Mode::Convert(winner) = self.mode {
            return Some(self.judge_conversion(node, path, depth, winner));
        }
        Some(match (self.mode, self.recall(node, depth)?) {
            (Mode::Mate, Value::Draw) => Knowledge::Exact(Score::ZERO),
            (Mode::Mate, value) => Knowledge::Open(value),
            (_, value) => Knowledge::Final(value),
        })
    }

    /// The value from memory or, if that is worth the wait, from the disk.
    pub fn value(&mut self, position: &Position, depth: Depth) -> Option<Value> {
        let value = self.databases.probe_cached(position);
        let value = value.or_else(|| self.disk.read(depth, || self.databases.probe(position)));
        self.hits += u64::from(value.is_some());
        value
    }

    /// As `value`, through the table, which is many times quicker than even a cached block.
    fn recall(&mut self, node: &Node, depth: Depth) -> Option<Value> {
        let known = self.table.cached_value(node.key).inspect(|_| self.hits += 1);
        known.or_else(|| self.value(&node.position, depth).inspect(|&value| self.table.cache_value(node.key, value)))
    }

    fn judge_conversion(&mut self, node: &Node, path: &Path, depth: Depth, winner: Color) -> Knowledge {
        let expected = if node.position.turn() == winner { Value::Win } else { Value::Loss };
        // A step of the loser changes nothing. Where the disk is too slow, a move of the winner is taken to keep the
        // win too: the root's moves are known for sure.
        let follows_lost_position = expected == Value::Win && node.quiet_plies > 0;
        let value = if follows_lost_position { None } else { self.recall(node, depth + CONVERSION_DEPTH) };
        match value.unwrap_or(expected) {
            value if value != expected => Knowledge::Final(value),
            // Still a win, but the one that has got nowhere.
            Value::Win if path.returns_to_game(node) => Knowledge::Exact(Score::database_win(-MOST_PROGRESS)),
            Value::Loss if path.returns_to_game(node) => Knowledge::Exact(-Score::database_win(-MOST_PROGRESS)),
            value => Knowledge::Open(value),
        }
    }

    fn judge_distance(&mut self, node: &Node, path: &Path, distance: Distance) -> Knowledge {
        self.hits += 1;
        let (Distance::Win(plies) | Distance::Loss(plies)) = distance else { return Knowledge::Exact(Score::ZERO) };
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
