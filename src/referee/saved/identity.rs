//! What makes games belong to one match. It is written in the tags of every game.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};

use super::player_files::PlayerFiles;
use crate::notation::pdn::Record;
use crate::referee::plan::Plan;
use crate::referee::player::PlayerSpec;
use crate::referee::schedule::{MAX_PLAYERS, PlayerId, Schedule};
use crate::support::setting::Setting;

/// Each tag after the players', and how to say that it differs. Two players have no `Schedule`.
const TAGS: [(&str, &str); 4] = [
    ("Schedule", "the kind of tournament differs"),
    ("Openings", "the openings or their seed differ"),
    ("Conditions", "the rules, the margin or the adjudication differ"),
    ("Builds", "a player's program or network has changed"),
];
const FILES_TAG: &str = "Files";
const GAUNTLET: &str = "gauntlet";
const TOURNAMENT_OPENINGS: &str = "; tournament";

/// The value of each of the tags. The number of games is none of them, so that a match can be extended.
#[derive(Clone)]
pub struct Identity {
    players: Vec<String>,
    others: [String; TAGS.len()],
    /// A saved match may lack them.
    files: Option<PlayerFiles>,
    /// The count of openings that release 0.1.0 would have saved, if it differs.
    count_with_twins: Option<usize>,
}

impl Identity {
    pub fn of_plan(plan: &Plan) -> Self {
        let Plan { schedule, openings, .. } = plan;
        let house_rules: String = Setting::for_rules(plan.rules).iter().map(|rule| format!("{rule}; ")).collect();
        let kind = if schedule.is_gauntlet() { GAUNTLET } else { "round robin" };
        let set = if openings.is_tournament { TOURNAMENT_OPENINGS } else { "" };
        let others = [
            if schedule.is_tournament() { kind } else { "" }.to_owned(),
            format!("{}; checksum {:08x}{set}", openings.count(), openings.checksum()),
            format!("{house_rules}margin {}; {}", plan.margin.as_millis(), plan.adjudication),
            plan.players.iter().map(|player| format!("{:08x} ", build_checksum(player))).collect(),
        ];
        let as_tag = |value: String| value.replace(char::is_control, " ").trim().to_owned();
        let players = plan.players.iter().map(description).map(as_tag).collect();
        let files = Some(PlayerFiles::find(&plan.players));
        Self { players, others: others.map(as_tag), files, count_with_twins: openings.count_with_twins }
    }

    pub fn of_record(record: &Record) -> Result<Self> {
        let players = (0..MAX_PLAYERS).map_while(|index| record.tag(&player_tag(index)));
        let players: Vec<String> = players.map(str::to_owned).collect();
        ensure!(players.len() >= 2, "it has no {} tag", player_tag(players.len()));
        let others = TAGS.map(|(name, _)| record.tag(name).unwrap_or_default().to_owned());
        Ok(Self { players, others, files: record.tag(FILES_TAG).map(PlayerFiles::from_tag), count_with_twins: None })
    }

    pub fn schedule(&self) -> Schedule {
        Schedule::new(self.players.len(), self.others[0] == GAUNTLET)
    }

    pub fn has_tournament_openings(&self) -> bool {
        self.others[1].ends_with(TOURNAMENT_OPENINGS)
    }

    /// Each player's command line.
    pub fn programs(&self) -> impl Iterator<Item = &str> {
        self.players.iter().filter_map(|player| player.split("; ").next())
    }

    /// The tags of a game that has just ended.
    pub fn tags_to_save(&mut self) -> Vec<(String, String)> {
        self.files.iter_mut().for_each(PlayerFiles::settle);
        let files = self.files.iter().map(|files| (FILES_TAG.to_owned(), files.to_tag()));
        self.tags().map(|(name, value)| (name, value.clone())).chain(files).collect()
    }

    /// The tags that have a value and are settled before play.
    pub fn tags(&self) -> impl Iterator<Item = (String, &String)> {
        let players = (0..).map(player_tag).zip(&self.players);
        players
            .chain(TAGS.map(|(name, _)| name.to_owned()).into_iter().zip(&self.others))
            .filter(|tag| !tag.1.is_empty())
    }

    /// Checks that a game which was saved as `earlier` belongs to this match.
    pub fn continue_from(&mut self, earlier: &Self) -> Result<()> {
        ensure!(
            !self.count_with_twins.is_some_and(|count| earlier.others[1].starts_with(&format!("{count};"))),
            "it counts openings that transpose as different ones, as release 0.1.0 did; --combine gives its result"
        );
        self.ensure_same_tags(earlier, TAGS.len())?;
        self.files.as_mut().zip(earlier.files.as_ref()).map_or(Ok(()), |(own, earlier)| own.continue_from(earlier))
    }

    /// Whether the files that both know of have the same contents.
    pub fn has_same_files(&self, other: &Self) -> bool {
        self.files.as_ref().zip(other.files.as_ref()).is_none_or(|(own, other)| own.agrees_with(other))
    }

    /// Shards may have been played on other machines, with builds of their own.
    pub fn ensure_same_but_for_builds(&self, other: &Self) -> Result<()> {
        self.ensure_same_tags(other, TAGS.len() - 1)
    }

    fn ensure_same_tags(&self, other: &Self, count: usize) -> Result<()> {
        let [own_count, other_count] = [self, other].map(|identity| identity.players.len());
        ensure!(own_count == other_count, "it has {other_count} players, not {own_count}");
        for (index, (own, other)) in self.players.iter().zip(&other.players).enumerate() {
            ensure!(own == other, "player {} differs ('{other}', not '{own}')", PlayerId(index));
        }
        for (((_, difference), own), other) in TAGS.iter().zip(&self.others).zip(&other.others).take(count) {
            ensure!(own == other, "{difference} ('{other}', not '{own}')");
        }
        Ok(())
    }
}

fn player_tag(index: usize) -> String {
    format!("Player{}", PlayerId(index))
}

fn description(spec: &PlayerSpec) -> String {
    let settings: String = spec.settings.iter().map(|setting| format!("; {setting}")).collect();
    format!("{}; {}{settings}", spec.program.text, spec.limit)
}

/// Keeps games from before a rebuild from passing for the new build's.
fn build_checksum(spec: &PlayerSpec) -> u32 {
    let networks = spec.settings.iter().filter(|setting| setting.name.eq_ignore_ascii_case("EvalFile"));
    let files = networks.map(|setting| Path::new(&setting.value)).chain([spec.program.file.as_path()]);
    let mut hasher = crc32fast::Hasher::new();
    // A file that cannot be read is reported when the player starts.
    files.filter(|file| file.is_file()).flat_map(fs::read).for_each(|bytes| hasher.update(&bytes));
    hasher.finalize()
}
