//! The searches for mates that deepening does not see: behind a database's value, or behind pruning.

use super::deepening::{Deepening, is_end_in_sight};
use super::moves::RootMove;
use crate::eval::network::Kernels;
use crate::search::analysis::{Analysis, Variation};
use crate::search::limits::Depth;
use crate::search::score::{Bound, Score, Window};

/// The nodes for finding the length of a result that the databases have proved.
const HUNT_NODES: u64 = 100_000;

/// A second search of the root, which goes on where a database would end a line, and so can see a mate.
#[derive(Default)]
pub struct Hunt {
    moves: Vec<RootMove>,
    depth: Depth,
    nodes: u64,
    mate: Option<Variation>,
}

impl<K: Kernels> Deepening<'_, K> {
    /// Takes `hunt` up to `depth`, and replaces a database's result in `analysis` by its mate.
    pub(super) fn hunt(&mut self, hunt: &mut Hunt, depth: Depth, analysis: &mut Analysis) {
        let result = analysis.lines[0].score;
        // Mates of the other lines would have to be found too, to rank before a lost one.
        if !result.is_database_result() || (result < Score::ZERO && analysis.lines.len() > 1) {
            return;
        }
        let was_seeking = std::mem::replace(&mut self.seeks_mate, true);
        if hunt.moves.is_empty() {
            hunt.moves = self.first_order();
        }
        while hunt.depth < depth
            && hunt.nodes < HUNT_NODES
            && !self.tree.meter.is_aborted()
            && self.shared.budget.allows_iteration(analysis.nodes, 1.0)
            && hunt.mate.as_ref().is_none_or(|mate| !is_end_in_sight(mate.score, hunt.depth))
        {
            let nodes_before = self.tree.meter.nodes();
            hunt.depth += 1;
            self.tree.begin_iteration(hunt.depth);
            self.aspirate(&mut hunt.moves, hunt.depth);
            hunt.nodes += self.tree.meter.nodes() - nodes_before;
            if !self.tree.meter.is_aborted() && hunt.moves[0].line.score.is_mate() {
                self.finish_line(hunt.mate.insert(hunt.moves[0].line.clone()));
            }
            self.count_work(analysis);
        }
        self.seeks_mate = was_seeking;
        if let Some(mate) = hunt.mate.clone().filter(|mate| (mate.score > Score::ZERO) == (result > Score::ZERO)) {
            put_first(mate, analysis);
        }
    }

    /// A win within `plies` that pruning has hidden. Unless the search is stopped, `None` proves that there is none.
    pub(super) fn seek_mate(&mut self, moves: &mut [RootMove], plies: Depth) -> Option<Variation> {
        self.tree.make_exhaustive(self.shared.game);
        let window = Window { alpha: Score::win_in(plies as usize + 1), ..Window::FULL };
        (1..=plies).find(|&depth| self.search_root(moves, depth, window) > window.alpha)?;
        let mut line = Variation {
            bound: if self.tree.meter.is_aborted() { Bound::Lower } else { Bound::Exact },
            ..moves[0].line.clone()
        };
        self.finish_line(&mut line);
        Some(line)
    }
}

pub fn put_first(line: Variation, analysis: &mut Analysis) {
    let count = analysis.lines.len();
    analysis.lines.retain(|other| other.moves[0] != line.moves[0]);
    analysis.lines.insert(0, line);
    analysis.lines.truncate(count);
}
