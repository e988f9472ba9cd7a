//! The flags that end in a player's letter: `--option-a`, `--limit-b`, `--name-c` and so on to `z`.

use std::sync::LazyLock;

use clap::{Arg, ArgAction, ArgGroup, ArgMatches, Command, Error, FromArgMatches, value_parser};

use crate::referee::player::limit::Limit;
use crate::referee::schedule::PlayerId;
use crate::support::setting::Setting;

static NAMES: LazyLock<Vec<[String; 3]>> = LazyLock::new(|| {
    ('a'..='z').map(|letter| ["option", "limit", "name"].map(|flag| format!("{flag}-{letter}"))).collect()
});

/// What is set for one player alone.
#[derive(Clone, Default)]
pub struct Own {
    pub settings: Vec<Setting>,
    pub limit: Option<Limit>,
    pub name: Option<String>,
}

pub struct OwnFlags(Vec<Own>);

impl OwnFlags {
    pub fn of(&self, player: PlayerId) -> Own {
        self.0.get(player.0).cloned().unwrap_or_default()
    }

    /// The last for which a flag is given.
    pub fn last_player(&self) -> Option<PlayerId> {
        self.0
            .iter()
            .rposition(|own| !own.settings.is_empty() || own.limit.is_some() || own.name.is_some())
            .map(PlayerId)
    }
}

impl clap::Args for OwnFlags {
    fn augment_args(command: Command) -> Command {
        let flags = NAMES.iter().enumerate().flat_map(|(index, [option, limit, name])| {
            let flag =
                |id: &'static str, value, help| Arg::new(id).long(id).value_name(value).help(help).hide(index > 0);
            [
                flag(option, "NAME=VALUE", "Set an option of A. --option-b is for B, --option-c for C, and so on")
                    .value_parser(player_option)
                    .action(ArgAction::Append),
                flag(limit, "LIMIT", "A's own limit: movetime=MS, tc=S+INC, nodes=N or depth=N. Likewise --limit-b")
                    .value_parser(value_parser!(Limit)),
                flag(name, "NAME", "A's name, instead of the one that it gives. Likewise --name-b")
                    .value_parser(plain_name),
            ]
        });
        command
            .args(flags)
            .group(ArgGroup::new("OwnFlags").args(NAMES.iter().flatten().map(String::as_str)).multiple(true))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for OwnFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, Error> {
        let own = |[option, limit, name]: &[String; 3]| Own {
            settings: matches.get_many(option).into_iter().flatten().cloned().collect(),
            limit: matches.get_one(limit).copied(),
            name: matches.get_one(name).cloned(),
        };
        Ok(Self(NAMES.iter().map(own).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), Error> {
        Self::from_arg_matches(matches).map(|flags| *self = flags)
    }
}

pub fn player_option(text: &str) -> anyhow::Result<Setting> {
    let setting: Setting = text.parse()?;
    setting
        .house_rule_flag()
        .map_or(Ok(setting), |flag| anyhow::bail!("the referee must know the rules too, so use {flag}"))
}

fn plain_name(text: &str) -> Result<String, &'static str> {
    let is_plain = !text.trim().is_empty() && !text.contains(char::is_control);
    is_plain.then(|| text.trim().to_owned()).ok_or("a name is one line of plain text")
}
