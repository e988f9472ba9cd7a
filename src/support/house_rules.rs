//! The command-line flags for house rules, and for the position that a game starts from.

use crate::notation::Fen;
use crate::rules::{Game, Position, Rules};

#[derive(clap::Args, Clone, Copy, Debug)]
pub struct GameFlags {
    /// The position, if not the start
    #[arg(long)]
    fen: Option<Fen>,
    #[command(flatten)]
    house_rules: HouseRules,
}

impl GameFlags {
    /// A game under the house rules of these flags, and those of `rules` too.
    pub fn game(self, mut rules: Rules) -> Game {
        rules.forced_capture &= !self.house_rules.no_forced_capture;
        rules.regicide |= self.house_rules.regicide;
        rules.count_wins |= self.house_rules.count_wins;
        self.fen.unwrap_or(Position::START.into()).to_game(rules)
    }
}

#[derive(clap::Args, Clone, Copy, Debug)]
pub struct HouseRules {
    /// House rule: a capture may be declined
    #[arg(long)]
    no_forced_capture: bool,
    /// House rule: a move that captures a king wins
    #[arg(long)]
    regicide: bool,
    /// House rule: where the game would be drawn, the side with more pieces wins
    #[arg(long)]
    count_wins: bool,
}

impl HouseRules {
    pub fn rules(self) -> Rules {
        Rules { forced_capture: !self.no_forced_capture, regicide: self.regicide, count_wins: self.count_wins }
    }
}
