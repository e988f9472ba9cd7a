//! An option of an engine, with its value.

use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Error, Result, ensure};

use crate::rules::Rules;

#[derive(Clone, Debug)]
pub struct Setting {
    pub name: String,
    pub value: String,
}

impl Setting {
    /// Lets an engine spread its time as a match's average allows.
    pub fn average_move_time() -> Self {
        Self { name: "AverageMoveTime".into(), value: "true".into() }
    }

    /// The options that tell an engine how `rules` differ from the standard.
    pub fn for_rules(rules: Rules) -> Vec<Self> {
        let changed =
            house_rules(rules).into_iter().zip(house_rules(Rules::STANDARD)).filter(|(now, usual)| now != usual);
        changed.map(|((name, _, value), _)| Self { name: name.to_owned(), value: value.to_string() }).collect()
    }
}

/// Each house rule's option, flag and value.
fn house_rules(rules: Rules) -> [(&'static str, &'static str, bool); 3] {
    [
        ("ForcedCapture", "--no-forced-capture", rules.forced_capture),
        ("Regicide", "--regicide", rules.regicide),
        ("CountWins", "--count-wins", rules.count_wins),
    ]
}

impl FromStr for Setting {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let parts = text.split_once('=').map(|(name, value)| (name.trim(), value.trim()));
        let (name, value) = parts.filter(|(name, _)| !name.is_empty()).context("the form is NAME=VALUE")?;
        ensure!(!text.contains(char::is_control), "an option must be one line of plain text");
        for (rule, flag, _) in house_rules(Rules::STANDARD) {
            ensure!(!name.eq_ignore_ascii_case(rule), "the referee must know the rules too, so use {flag}");
        }
        Ok(Self { name: name.to_owned(), value: value.to_owned() })
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}={}", self.name, self.value)
    }
}
