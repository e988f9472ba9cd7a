//! A finished game as PDN, and the part of it that the result is made of.

use std::time::SystemTime;

use anyhow::{Context, Result, bail};

use super::identity::Identity;
use super::usage::Usage;
use crate::book::openings;
use crate::notation::pdn::{GameResult, Record};
use crate::notation::{Printable, line_text};
use crate::referee::game::arbiter::{End, Played};
use crate::referee::player::Fault;
use crate::referee::schedule::{COLORS, Round};
use crate::rules::{Color, Game, Position};

pub const EVENT: &str = "Crownhead match";

/// What the result of a match needs of one game.
#[derive(Clone, Debug)]
pub struct Entry {
    pub round: Round,
    pub opening: Opening,
    pub names: [String; 2],
    pub winner: Option<Color>,
    /// The loser's.
    pub fault: Option<Fault>,
    pub usage: [Usage; 2],
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub struct Opening {
    /// As a line of a file of openings: a FEN, moves or both.
    pub text: String,
    pub name: Option<&'static str>,
}

impl Opening {
    /// The part of `game` before the players' own moves.
    fn of(game: &Game, own_plies: usize) -> Self {
        let (start, plies) = (game.start(), game.played().len().saturating_sub(own_plies));
        let fen = if start == Position::START && plies > 0 { String::new() } else { start.to_string() };
        let text = format!("{fen} {}", line_text(&start, &game.played()[..plies])).trim().to_owned();
        let opening = openings::of_game(game).filter(|opening| opening.game.position() == game.positions()[plies]);
        Self { text, name: opening.and_then(|opening| opening.name) }
    }
}

impl Entry {
    /// A game that has just ended is read from its record too, so a resumed match counts it in the same way.
    pub fn read(record: &Record) -> Result<Self> {
        let tag = |name: &str| record.tag(name).with_context(|| format!("it has no {name} tag"));
        let number = tag("Round")?.parse::<u64>().ok().and_then(|number| number.checked_sub(1));
        let round = Round(number.context("its Round tag is not a game's number")?);
        let winner = match record.result() {
            GameResult::Win(color) => Some(color),
            GameResult::Draw => None,
            GameResult::BothLost | GameResult::Unknown => bail!("it has no result"),
        };
        let (mut names, mut usage) = <([String; 2], [Usage; 2])>::default();
        for color in COLORS {
            let usage_tag = format!("{color}Usage");
            names[color as usize] = Printable(tag(&color.to_string())?).to_string();
            usage[color as usize] = tag(&usage_tag)?.parse().with_context(|| format!("its {usage_tag} tag"))?;
        }
        let fault = Fault::ALL.into_iter().find(|fault| record.tag("Termination") == Some(&fault.to_string()));
        let own_plies = usage[0].moves().saturating_add(usage[1].moves()) as usize;
        let opening = Opening::of(&record.replay().into_game()?, own_plies);
        Ok(Self { round, opening, names, winner, fault, usage })
    }
}

pub fn write(played: &Played, names: [&str; 2], identity: &mut Identity) -> Record {
    let Played { round, game, infos, end } = played;
    let opening_plies = game.played().len() - infos.len();
    let comments = std::iter::repeat_n("book".to_owned(), opening_plies).chain(infos.iter().map(ToString::to_string));
    let mut usage = [Usage::default(); 2];
    for (position, info) in game.positions()[opening_plies..].iter().zip(infos) {
        usage[position.turn() as usize] += info.into();
    }

    let mut record = Record::from_game(game).with_comments(comments).with_tag("Event", EVENT);
    let today = format!("{:.10}", humantime::format_rfc3339(SystemTime::now()).to_string()).replace('-', ".");
    record = record.with_tag("Date", today).with_tag("Round", round);
    for color in COLORS {
        record = record.with_tag(&color.to_string(), names[color as usize]);
    }
    record = openings::tagged(record, game);
    let (termination, reason) = explain(end);
    record = record.with_tag("Termination", termination).with_tag("Reason", reason);
    for color in COLORS {
        record = record.with_tag(&format!("{color}Usage"), usage[color as usize]);
    }
    record = identity.tags_to_save().into_iter().fold(record, |record, (name, value)| record.with_tag(&name, value));
    record.with_tag("Result", end.winner().map_or(GameResult::Draw, GameResult::Win))
}

fn explain(end: &End) -> (String, String) {
    match end {
        End::Rules(outcome) => ("normal".into(), outcome.to_string()),
        End::Adjudicated { winner } => {
            let result = winner.map_or("Draw".to_owned(), |color| format!("{color} wins"));
            ("adjudication".into(), format!("{result} by both players' scores"))
        }
        End::Forfeit { loser, fault, details } => (fault.to_string(), format!("{loser} forfeits: {details}")),
    }
}
