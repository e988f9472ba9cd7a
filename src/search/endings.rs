//! What the endgame databases tell the search. They know nothing of repetitions or of the
//! 40-move rule, and here they are overruled where those matter.

use std::collections::HashMap;

use super::analysis::Variation;
use super::path::{Node, Path, Repetition};
use super::score::Score;
use super::settings::Settings;
use crate::endgame::{BUILT_IN_PIECES, Databases, Distance, Value, distance};
use crate::rules::{Game, Position, QUIET_PLY_LIMIT, Rules};

/// The positions that one search may visit to show that long wins beat the 40-move rule.
const PROOF_EFFORT: u32 = 30_000;
/// A win that the 40-move rule may spoil scores this, less its length in plies.
const DOUBTFUL_WIN: i32 = 200;
/// Below the evaluation of any database win, however much the network misjudges it.
const NO_PROGRESS: i32 = -500;

/// What the databases say of a node.
pub enum Verdict {
    /// No search could improve on it.
    Final(Score),
    Estimate(Score),
}

pub struct Endings<'a> {
    databases: &'a Databases,
    max_pieces: u32,
    /// A win without a distance is searched on where it takes a length, or progress, to choose a move.
    searches_wins: bool,
    pub hits: u64,
    /// Whether the fastest win from a position, after so many quiet plies, comes in time.
    in_time: HashMap<(Position, usize), bool>,
    effort_left: u32,
}

impl<'a> Endings<'a> {
    pub fn new(game: &Game, settings: &Settings<'a>) -> Self {
        let available = settings.database_pieces.min(settings.databases.max_pieces());
        let max_pieces = if game.rules() == Rules::STANDARD { available } else { 0 };
        let pieces = game.position().occupied().count();
        Self {
            databases: settings.databases,
            max_pieces,
            searches_wins: pieces > BUILT_IN_PIECES && (pieces <= max_pieces || settings.goal.mate_plies().is_some()),
            hits: 0,
            in_time: HashMap::new(),
            effort_left: PROOF_EFFORT,
        }
    }

    /// Whether a win scores less for returning to a position of the game.
    pub fn avoids_returns(&self) -> bool {
        self.searches_wins
    }

    /// Whether `position` is judged by the built-in table.
    #[inline(always)]
    pub fn has_distance(&self, position: &Position) -> bool {
        position.occupied().count() <= self.max_pieces.min(BUILT_IN_PIECES)
    }

    #[inline(always)]
    pub fn may_know(&self, position: &Position) -> bool {
        position.occupied().count() <= self.max_pieces
    }

    /// Judges a node that the databases [may know](Self::may_know). `evaluate` tells wins without a distance apart.
    pub fn probe(&mut self, node: &Node, path: &Path, evaluate: impl FnOnce() -> i32) -> Option<Verdict> {
        let verdict = match distance(&node.position) {
            Some(Distance::Draw) => Verdict::Final(Score::ZERO),
            Some(Distance::Win(plies) | Distance::Loss(plies)) => self.judge_distance(node, path, plies as usize),
            None => self.judge_value(node, path, self.databases.probe(&node.position)?, evaluate),
        };
        self.hits += 1;
        Some(verdict)
    }

    fn judge_distance(&mut self, node: &Node, path: &Path, plies: usize) -> Verdict {
        let for_mover = |score: Score| if plies % 2 == 1 { score } else { -score };
        // The fastest win passes only through positions that are nearer the end.
        let is_in_the_way = |earlier| plies_to_end(earlier).is_some_and(|left| left < plies);
        let may_repeat = path.drawing_positions(node).iter().any(is_in_the_way);
        if !may_repeat && self.ends_in_time(&node.position, node.quiet_plies) {
            return Verdict::Final(for_mover(Score::win_in(node.ply + plies)));
        }
        Verdict::Estimate(for_mover(Score::from_centi(DOUBTFUL_WIN - plies as i32)))
    }

    fn judge_value(&self, node: &Node, path: &Path, value: Value, evaluate: impl FnOnce() -> i32) -> Verdict {
        if value == Value::Draw {
            return Verdict::Final(Score::ZERO);
        }
        let sign = if value == Value::Win { 1 } else { -1 };
        let win = |progress| Score::from_centi(sign * Score::database_win(progress).centi());
        if path.returns_to_game(node) && path.repetition == Repetition::First {
            // Still a win, but the one that has got nowhere.
            return Verdict::Final(win(NO_PROGRESS));
        }
        let score = win(sign * evaluate());
        if self.searches_wins { Verdict::Estimate(score) } else { Verdict::Final(score) }
    }

    /// Continues a line that stops at a database's mate with the best play, to the end.
    pub fn complete(&mut self, root: &Node, line: &mut Variation) {
        let Some(plies) = line.score.mate_in_plies() else { return };
        let mut node = line.moves.iter().fold(*root, |node, &mv| node.after(mv));
        while self.has_distance(&node.position)
            && let Some(left) = plies_to_end(&node.position)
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

fn plies_to_end(position: &Position) -> Option<usize> {
    match distance(position)? {
        Distance::Win(plies) | Distance::Loss(plies) => Some(plies as usize),
        Distance::Draw => None,
    }
}

/// Whether `child` is on a best line from a parent that is `plies` from the end.
fn is_one_nearer(child: &Position, plies: usize) -> bool {
    plies_to_end(child).is_some_and(|left| left + 1 == plies)
}
