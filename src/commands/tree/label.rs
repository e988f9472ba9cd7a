//! The words that both drawings use.

use super::trace::{Node, Trace};
use crate::engine::{Eval, Search};
use crate::notation::{line_text, position_command};
use crate::rules::Game;
use crate::search::Score;
use crate::search::textbook::Algorithm;
use crate::support::setting::Setting;

impl Trace {
    pub fn heading(&self) -> [String; 2] {
        let name = match self.algorithm {
            Algorithm::AlphaBeta => "Alpha-beta",
            Algorithm::Minimax => "Minimax",
        };
        let side = self.start.turn();
        [
            format!("{name} to depth {} from {}", self.depth, self.start),
            format!("Values are for {side}: {side} is max and {} is min", !side),
        ]
    }

    pub fn summary(&self) -> [String; 2] {
        let line = if self.root.is_leaf() { "none".to_owned() } else { line_text(&self.start, &self.root.best_line) };
        let share = 100.0 * self.alphabeta_nodes as f64 / self.minimax_nodes as f64;
        [
            format!("Best line: {line}, value {}", score_text(self.root.score)),
            format!("Nodes: alpha-beta {} ({share:.1}%), minimax {}", self.alphabeta_nodes, self.minimax_nodes),
        ]
    }

    /// `[alpha, beta]`, where the algorithm and the node make use of them.
    pub fn window_text(&self, node: &Node) -> Option<String> {
        let is_used = self.algorithm == Algorithm::AlphaBeta && !node.is_leaf();
        is_used.then(|| format!("[{}, {}]", score_text(node.window.alpha), score_text(node.window.beta)))
    }
}

impl Node {
    /// A leaf's score, or who chooses and what comes of it: `min ≤ 40`.
    pub fn value_text(&self) -> String {
        let score = score_text(self.score);
        if self.is_leaf() {
            return score;
        }
        // Outside the window, a cut move might have changed the score.
        let relation = match self.is_pruned() {
            true if self.score <= self.window.alpha => '≤',
            true if self.score >= self.window.beta => '≥',
            _ => '=',
        };
        format!("{} {relation} {score}", if self.maximises { "max" } else { "min" })
    }
}

/// A line on the evaluation, then the commands with which the engine makes the same search.
pub fn note(game: &Game, search: Search, eval: Eval, depth: u32) -> Vec<String> {
    let words =
        [format!("Leaves are scored by the {eval} evaluation"), "For the same count, tell the engine:".to_owned()];
    let options = [Setting::new("Search", search), Setting::new("Eval", eval)]
        .into_iter()
        .chain(Setting::for_rules(game.rules()));
    let options = options.map(|Setting { name, value }| format!("setoption name {name} value {value}"));
    let commands = options.chain([position_command(game), format!("go depth {depth}")]);
    words.into_iter().chain(commands.map(|command| format!("  {command}"))).collect()
}

pub fn score_text(score: Score) -> String {
    match score.mate_in_plies() {
        _ if score == Score::INFINITE => "+∞".to_owned(),
        _ if score == -Score::INFINITE => "-∞".to_owned(),
        Some(plies) if plies > 0 => format!("win in {plies}"),
        Some(plies) => format!("loss in {}", -plies),
        None => score.centi().to_string(),
    }
}
