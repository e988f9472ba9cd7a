//! A finished game as PDN, and the part of it that the result is made of.

use std::time::SystemTime;

use anyhow::{Context, Result, bail};

use super::identity::Identity;
use super::player::Fault;
use super::referee::{End, Played};
use super::side::{Round, Side, Sides};
use super::usage::Usage;
use crate::notation::Printable;
use crate::notation::pdn::{GameResult, Record};
use crate::rules::Color;

pub const EVENT: &str = "Crownhead match";

const COLORS: [Color; 2] = [Color::Black, Color::White];

/// What the result of a match needs of one game.
#[derive(Clone, Debug)]
pub struct Entry {
    pub round: Round,
    pub names: Sides<String>,
    pub winner: Option<Side>,
    /// The loser's.
    pub fault: Option<Fault>,
    pub usage: Sides<Usage>,
}

impl Entry {
    /// A game that has just ended is read from its record too, so a resumed match counts it in the same way.
    pub fn read(record: &Record) -> Result<Self> {
        let tag = |name: &str| record.tag(name).with_context(|| format!("it has no {name} tag"));
        let number = tag("Round")?.parse::<u64>().ok().and_then(|number| number.checked_sub(1));
        let round = Round(number.context("its Round tag is not a game's number")?);
        let winner = match record.result() {
            GameResult::Win(color) => Some(round.side(color)),
            GameResult::Draw => None,
            GameResult::BothLost | GameResult::Unknown => bail!("it has no result"),
        };
        let (mut names, mut usage) = <(Sides<String>, Sides<Usage>)>::default();
        for color in COLORS {
            let usage_tag = format!("{color}Usage");
            names[round.side(color)] = Printable(tag(&color.to_string())?).to_string();
            usage[round.side(color)] = tag(&usage_tag)?.parse().with_context(|| format!("its {usage_tag} tag"))?;
        }
        let fault = Fault::ALL.into_iter().find(|fault| record.tag("Termination") == Some(fault.name()));
        Ok(Self { round, names, winner, fault, usage })
    }
}

pub fn write(played: &Played, names: &Sides<String>, identity: &Identity) -> Record {
    let Played { round, game, infos, end } = played;
    let opening_plies = game.played().len() - infos.len();
    let comments = std::iter::repeat_n("book".to_owned(), opening_plies).chain(infos.iter().map(ToString::to_string));
    let mut usage = Sides::<Usage>::default();
    for (position, move_info) in game.positions()[opening_plies..].iter().zip(infos) {
        usage[round.side(position.turn())] += move_info.into();
    }

    let mut record = Record::from_game(game).with_comments(comments).with_tag("Event", EVENT);
    let today = format!("{:.10}", humantime::format_rfc3339(SystemTime::now()).to_string()).replace('-', ".");
    record = record.with_tag("Date", today).with_tag("Round", round);
    for color in COLORS {
        record = record.with_tag(&color.to_string(), &names[round.side(color)]);
    }
    let (termination, reason) = explain(end);
    record = record.with_tag("Termination", termination).with_tag("Reason", reason);
    for color in COLORS {
        record = record.with_tag(&format!("{color}Usage"), usage[round.side(color)]);
    }
    identity.stamp(record).with_tag("Result", end.winner().map_or(GameResult::Draw, GameResult::Win))
}

fn explain(end: &End) -> (&'static str, String) {
    match end {
        End::Rules(outcome) => ("normal", outcome.to_string()),
        End::Adjudicated { winner: Some(color) } => ("adjudication", format!("{color} wins by both players' scores")),
        End::Adjudicated { winner: None } => ("adjudication", "Draw by both players' scores".to_owned()),
        End::Forfeit { loser, fault, details } => (fault.name(), format!("{loser} forfeits: {details}")),
    }
}
