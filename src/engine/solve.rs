//! [`Goal::Solve`]: the solver, and then a search among the moves that it has shown to be right.

use anyhow::{Result, ensure};

use super::{Analysis, Bound, Control, Engine, Goal, Limits, Score};
use crate::endgame::Value;
use crate::proof::{Effort, Verdict, settle};
use crate::rules::{Game, Rules};
use crate::search::Budget;
use crate::system::lock;

/// The solver keeps whole positions, and so takes this many times the `Hash`.
const MEMORY_FACTOR: usize = 4;
/// The share of the time that it gets. The rest finds a move if it fails.
const TIME_SHARE: f64 = 0.9;
/// Enough to choose among right moves, or to give a sound one after a stop.
const BRIEF_NODES: u64 = 20_000;

impl Engine {
    pub(super) fn solve(
        &mut self,
        game: &Game,
        limits: &Limits,
        control: &Control,
        on_report: &mut dyn FnMut(&Analysis),
    ) -> Analysis {
        let verdict = self.verdict(game, limits, control).unwrap_or_else(|error| {
            lock(&self.warnings).push(format!("{error:#}"));
            None
        });
        let brief = |only_moves| Limits { nodes: Some(BRIEF_NODES), only_moves, ..limits.clone() };
        let Some(Verdict { value, moves }) = verdict else {
            let (limits, control) =
                if control.is_stopped() { (&brief(Vec::new()), &Control::new()) } else { (limits, control) };
            return self.find_lines(game, Goal::Solve, self.options.multi_pv, limits, control, on_report);
        };
        let mut analysis = self.find_lines(game, Goal::Solve, 1, &brief(moves), control, &mut |_| ());
        let Some(line) = analysis.lines.first_mut() else { return analysis };
        let value = if line.is_win_too_late { Value::Draw } else { value };
        let score = match value {
            Value::Win if !line.score.is_proven_win() => Score::database_win(0),
            Value::Loss if !line.score.is_proven_loss() => -Score::database_win(0),
            Value::Draw => Score::ZERO,
            _ => line.score,
        };
        if score != line.score || value == Value::Draw {
            (line.score, line.bound, line.is_proven_draw) = (score, Bound::Exact, value == Value::Draw);
        }
        analysis.proven = Some(value);
        on_report(&analysis);
        analysis
    }

    fn verdict(&self, game: &Game, limits: &Limits, control: &Control) -> Result<Option<Verdict>> {
        ensure!(game.rules() == Rules::STANDARD, "the solver knows no house rules");
        let (options, budget) = (&self.options, Budget::new(limits, control, self.options.move_overhead));
        let (positions, megabytes) = (Effort::positions_within(limits), MEMORY_FACTOR * options.hash);
        let effort = Effort { positions, megabytes, threads: options.threads };
        settle(game.position(), self.databases(), &effort, || !budget.is_within_share(TIME_SHARE))
    }
}
