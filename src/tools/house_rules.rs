//! The command-line flags for house rules.

use crate::rules::Rules;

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
