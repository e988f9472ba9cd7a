//! Whether the built-in table's fastest wins hold in a game, which has repetitions and the 40-move rule.

use std::collections::HashMap;

use crate::endgame::{Distance, distance};
use crate::rules::{Position, QUIET_PLY_LIMIT, Rules};
use crate::search::analysis::Variation;
use crate::search::path::{Node, Path};

/// The positions that one search may visit to show that long wins beat the 40-move rule.
const PROOF_EFFORT: u32 = 30_000;

pub struct FastestWins {
    /// Whether the fastest win from a position, after so many quiet plies, comes in time.
    in_time: HashMap<(Position, usize), bool>,
    effort_left: u32,
}

impl FastestWins {
    pub fn new() -> Self {
        Self { in_time: HashMap::new(), effort_left: PROOF_EFFORT }
    }

    /// Whether the game surely ends `plies` after `node`, as the table says.
    pub fn holds(&mut self, node: &Node, path: &Path, plies: usize) -> bool {
        // The fastest win passes only through positions that are nearer the end.
        let is_in_the_way = |earlier| plies_to_end(earlier).is_some_and(|left| left < plies);
        !path.drawing_positions(node).iter().any(is_in_the_way) && self.ends_in_time(&node.position, node.quiet_plies)
    }

    /// Continues a line that stops at a database's mate with the best play, to the end.
    pub fn complete(&mut self, root: &Node, line: &mut Variation) {
        let Some(plies) = line.score.mate_in_plies() else { return };
        let mut node = line.moves.iter().fold(*root, |node, &mv| node.after(mv));
        while let Some(left) = plies_to_end(&node.position)
            && node.ply + left == plies.unsigned_abs() as usize
            && let Some(best) = node.position.moves(Rules::STANDARD).into_iter().find(|&mv| {
                let child = node.after(mv);
                is_one_nearer(&child.position, left) && self.ends_in_time(&child.position, child.quiet_plies)
            })
        {
            line.moves.push(best);
            node = node.after(best);
        }
    }

    /// Whether the winner can keep to the fastest win and never meet the 40-move rule, whatever
    /// the defence. False also when that would take too long to show.
    fn ends_in_time(&mut self, position: &Position, quiet_plies: usize) -> bool {
        let Some(plies) = plies_to_end(position) else { return false };
        if quiet_plies + plies <= QUIET_PLY_LIMIT {
            return true;
        }
        if let Some(&known) = self.in_time.get(&(*position, quiet_plies)) {
            return known;
        }
        if quiet_plies >= QUIET_PLY_LIMIT || self.effort_left == 0 {
            return false;
        }
        self.effort_left -= 1;
        let moves = position.moves(Rules::STANDARD);
        let mut holds_after =
            |mv| self.ends_in_time(&position.after(mv), if position.is_reversible(mv) { quiet_plies + 1 } else { 0 });
        let is_in_time = match distance(position) {
            Some(Distance::Win(_)) => {
                moves.into_iter().any(|mv| is_one_nearer(&position.after(mv), plies) && holds_after(mv))
            }
            _ => moves.into_iter().all(holds_after),
        };
        self.in_time.insert((*position, quiet_plies), is_in_time);
        is_in_time
    }
}

pub(super) fn plies_to_end(position: &Position) -> Option<usize> {
    match distance(position)? {
        Distance::Win(plies) | Distance::Loss(plies) => Some(plies as usize),
        Distance::Draw => None,
    }
}

/// Whether `child` is on a best line from a parent that is `plies` from the end.
fn is_one_nearer(child: &Position, plies: usize) -> bool {
    plies_to_end(child).is_some_and(|left| left + 1 == plies)
}
