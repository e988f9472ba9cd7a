//! The value of a flag that takes `NAME=VALUE`.

use std::str::FromStr;

use anyhow::{Context, Error, Result, ensure};

use crate::engine::{Engine, OptionId};
use crate::rules::Rules;

#[derive(Clone, Debug, derive_more::Display)]
#[display("{name}={value}")]
pub struct Setting {
    pub name: String,
    pub value: String,
}

impl Setting {
    pub fn new(name: &str, value: impl ToString) -> Self {
        Self { name: name.to_owned(), value: value.to_string() }
    }

    pub fn apply(&self, engine: &mut Engine) -> Result<()> {
        Ok(engine.set_option(OptionId::named(&self.name)?, &self.value)?)
    }

    /// Whether it names a folder of databases.
    pub fn is_path(&self) -> bool {
        self.name.to_lowercase().ends_with("path")
    }

    /// The flag of the house rule that it sets, if it sets one.
    pub fn house_rule_flag(&self) -> Option<&'static str> {
        house_rules(Rules::STANDARD).into_iter().find(|rule| self.name.eq_ignore_ascii_case(rule.0)).map(|rule| rule.1)
    }

    /// The options that tell an engine how `rules` differ from the standard.
    pub fn for_rules(rules: Rules) -> Vec<Self> {
        let changed =
            house_rules(rules).into_iter().zip(house_rules(Rules::STANDARD)).filter(|(now, usual)| now != usual);
        changed.map(|((name, _, value), _)| Self::new(name, value)).collect()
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
        Ok(Self::new(name, value))
    }
}
