//! A move of the root with what the databases know of it: its value, and how soon a win converts.

use super::fastest_win::{FastestWins, plies_to_end};
use crate::endgame::Value;
use crate::endgame::conversion::{Conversions, NEVER};
use crate::rules::{Game, Move, QUIET_PLY_LIMIT};
use crate::search::analysis::Variation;
use crate::search::path::{Node, Path, Repetition};
use crate::search::score::{Bound, Score};
use crate::search::settings::Settings;
use crate::search::time::Budget;
use crate::system::admit_input;

/// The rest is left for the search, which must do without whatever is unfinished.
const TIME_SHARE: f64 = 0.5;
/// A search that only depth or nodes limit is expected to end soon. This takes some seconds, and does for six kings.
const UNTIMED_EFFORT: u64 = 4_000_000;

#[derive(Clone)]
pub struct Choice {
    pub mv: Move,
    /// Only if the databases decide the root.
    pub value: Option<Value>,
    /// A win or loss takes at least so many plies to convert, this one included.
    plies: u8,
    /// Best play up to that, once it is known that they are enough.
    road: Vec<Move>,
}

impl Choice {
    pub fn new(mv: Move, value: Option<Value>) -> Self {
        Self { mv, value, plies: 1, road: Vec::new() }
    }

    fn is_decisive(&self) -> bool {
        matches!(self.value, Some(Value::Win | Value::Loss))
    }

    /// Among moves of one value, the greatest is the best: the winner hurries, and the loser delays.
    pub fn pace(&self) -> i32 {
        i32::from(self.plies) * if self.value == Some(Value::Win) { -1 } else { 1 }
    }

    /// Brings a line that starts with this move into agreement with the databases.
    pub fn settle(&self, line: &mut Variation, root: &Node) {
        let Some(value) = self.value else { return };
        let sign = value as i32 - Value::Draw as i32;
        if line.score.mate_in_plies().is_some_and(|plies| plies.signum() == sign) {
            return;
        }
        line.is_win_too_late = self.plies > 1 && root.quiet_plies + usize::from(self.plies) > QUIET_PLY_LIMIT;
        line.is_proven_draw = value == Value::Draw || line.is_win_too_late;
        let win = if line.is_proven_draw { Score::ZERO } else { Score::database_win(-i32::from(self.plies)) };
        (line.score, line.bound) = (if sign < 0 { -win } else { win }, Bound::Exact);
        if self.road.len() > 1 {
            line.moves.clone_from(&self.road);
        }
    }
}

/// Finds the plies to conversion of enough `choices` for every line, as far as `budget` allows.
pub fn pace(choices: &mut [Choice], game: &Game, settings: &Settings, budget: &Budget, memory: &mut Conversions) {
    if !choices.iter().any(Choice::is_decisive) {
        return;
    }
    let (root, path) = (Node::root(game), Path::new(game, Repetition::First));
    let mut fastest_wins = FastestWins::new();
    let mut is_sure_mate = |choice: &Choice| {
        let child = root.after(choice.mv);
        plies_to_end(&child.position).is_some_and(|plies| fastest_wins.holds(&child, &path, plies))
    };
    if choices.iter().all(|choice| !choice.is_decisive() || is_sure_mate(choice)) {
        return;
    }

    let may_go_on = || {
        admit_input();
        budget.is_within_share(TIME_SHARE)
    };
    let mut solver = memory.solver(&root.position, path.drawing_positions(&root), settings.databases, &may_go_on);
    solver.questions_left =
        settings.conversion_effort.min(if budget.is_repeatable() { UNTIMED_EFFORT } else { u64::MAX });
    let converts = |choice: &Choice| !root.position.is_reversible(choice.mv);
    let mut open = Vec::from_iter(choices.iter_mut().filter(|choice| choice.is_decisive()));
    let mut lines_left = settings.lines;
    for plies in 1..NEVER {
        let mut index = 0;
        while let Some(choice) = open.get_mut(index) {
            let (child, wins) = (root.position.after(choice.mv), choice.value == Some(Value::Win));
            let mut is_within =
                |plies| if converts(choice) { Ok(true) } else { solver.is_within(&child, !wins, plies - 1) };
            // A no for one ply more settles two rounds.
            match is_within(plies | 1).and_then(|may_be| Ok(may_be && is_within(plies)?)) {
                Ok(true) => {
                    choice.road = [vec![choice.mv], solver.line(child, !wins, plies - 1)].concat();
                    lines_left = lines_left.saturating_sub(wins.into());
                    open.remove(index);
                }
                Ok(false) => index += 1,
                Err(_) => return,
            }
        }
        open.iter_mut().for_each(|choice| choice.plies = plies + 1);
        if open.is_empty() || lines_left == 0 {
            return;
        }
    }
}
