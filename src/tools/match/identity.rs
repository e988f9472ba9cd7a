//! What makes games belong to one match. It is written in the tags of every game.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};

use super::plan::Plan;
use super::player::{PlayerSpec, Setting};
use super::side::Side;
use crate::notation::pdn::Record;

/// Each tag, and how to say that it differs.
const TAGS: [(&str, &str); 5] = [
    ("PlayerA", "player A differs"),
    ("PlayerB", "player B differs"),
    ("Openings", "the openings or their seed differ"),
    ("Conditions", "the rules, the margin or the adjudication differ"),
    ("Builds", "a player's program or network has changed"),
];

/// The value of each of the tags. The number of games is none of them, so that a match can be extended.
#[derive(Clone, Debug)]
pub struct Identity([String; TAGS.len()]);

impl Identity {
    pub fn of_plan(plan: &Plan) -> Self {
        let [a, b] = Side::BOTH.map(|side| &plan.players[side]);
        let house_rules: String = Setting::for_rules(plan.rules).iter().map(|rule| format!("{rule}; ")).collect();
        let values = [
            description(a),
            description(b),
            format!("{}; checksum {:08x}", plan.openings.count(), plan.openings.checksum()),
            format!("{house_rules}margin {}; {}", plan.margin.as_millis(), plan.adjudication),
            format!("{:08x} {:08x}", build_checksum(a), build_checksum(b)),
        ];
        // As a tag holds it.
        Self(values.map(|value| value.replace(char::is_control, " ").trim().to_owned()))
    }

    pub fn of_record(record: &Record) -> Self {
        Self(TAGS.map(|(name, _)| record.tag(name).unwrap_or_default().to_owned()))
    }

    pub fn stamp(&self, record: Record) -> Record {
        TAGS.iter().zip(&self.0).fold(record, |record, ((name, _), value)| record.with_tag(name, value))
    }

    pub fn ensure_same(&self, other: &Self) -> Result<()> {
        self.ensure_same_tags(other, TAGS.len())
    }

    /// Shards may have been played on other machines, with builds of their own.
    pub fn ensure_same_but_for_builds(&self, other: &Self) -> Result<()> {
        self.ensure_same_tags(other, TAGS.len() - 1)
    }

    fn ensure_same_tags(&self, other: &Self, count: usize) -> Result<()> {
        for (((_, difference), own), other) in TAGS.iter().zip(&self.0).zip(&other.0).take(count) {
            ensure!(own == other, "{difference} ('{other}', not '{own}')");
        }
        Ok(())
    }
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
