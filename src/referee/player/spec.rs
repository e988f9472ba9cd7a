//! A player as the command line describes it.

use std::time::Duration;

use super::limit::Limit;
use super::program::Program;
use crate::referee::schedule::PlayerId;
use crate::support::setting::Setting;

#[derive(Clone, Debug)]
pub struct PlayerSpec {
    pub id: PlayerId,
    pub program: Program,
    pub name: Option<String>,
    pub settings: Vec<Setting>,
    pub limit: Limit,
    /// How long an answer that is due may take.
    pub timeout: Duration,
}

impl PlayerSpec {
    /// What a user should know about another engine's library, which calls itself `name`.
    pub fn warnings(&self, name: Option<&str>) -> Vec<&'static str> {
        let is_hurried = matches!(self.limit, Limit::MoveTime(time) if time < Duration::from_millis(50));
        let warnings = [
            (is_hurried, "may look at its clock too rarely to play well below 50 ms a move"),
            (!self.settings.is_empty(), "may keep these options after the match, as Cake does in the registry"),
        ];
        let is_foreign = self.program.is_library() && !name.is_some_and(|name| name.starts_with("Crownhead"));
        warnings.into_iter().filter_map(|(applies, text)| (is_foreign && applies).then_some(text)).collect()
    }
}
