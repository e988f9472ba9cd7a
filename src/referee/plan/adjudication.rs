//! Ending a game early when both players' scores agree on its result.

use std::fmt;
use std::num::NonZeroU16;
use std::str::FromStr;

use anyhow::{Context, Error, Result};

use crate::referee::player::{Evaluation, MoveInfo};
use crate::rules::{Color, Game};

/// Most openings are level, so no draw is given before the players have made this many plies.
const EARLIEST_DRAW: usize = 60;

/// A score that must hold for some moves by each side, written `CP,MOVES`.
#[derive(Clone, Copy, Debug)]
pub struct Threshold {
    centi: u16,
    moves: NonZeroU16,
}

#[derive(clap::Args, Clone, Copy, Debug)]
#[command(next_help_heading = "Adjudication (off by default)")]
pub struct Adjudication {
    /// Give the win once both players have seen a lead of CP (a man is 100) for MOVES moves each
    #[arg(long, value_name = "CP,MOVES")]
    adjudicate_win: Option<Threshold>,
    /// After 30 moves each, give a draw once both have seen no lead above CP for MOVES moves each
    #[arg(long, value_name = "CP,MOVES")]
    adjudicate_draw: Option<Threshold>,
}

impl Adjudication {
    /// The winner or none, once there is a ruling. `infos` belong to the last moves of `game`.
    pub fn ruling(self, game: &Game, infos: &[MoveInfo]) -> Option<Option<Color>> {
        let last_mover = !game.position().turn();
        let holds = |threshold: Option<Threshold>, test: fn(i32, i32) -> bool| {
            threshold.is_some_and(|Threshold { centi, moves }| {
                let plies = 2 * usize::from(moves.get());
                let for_last_mover = infos.iter().rev().zip([1, -1].into_iter().cycle());
                let mut leads =
                    for_last_mover.map(|(move_info, sign)| Some(sign * move_info.score.map(Evaluation::centi)?));
                (0..plies).all(|_| leads.next().flatten().is_some_and(|lead| test(lead, centi.into())))
            })
        };
        if holds(self.adjudicate_win, |lead, centi| lead >= centi.max(1)) {
            Some(Some(last_mover))
        } else if holds(self.adjudicate_win, |lead, centi| -lead >= centi.max(1)) {
            Some(Some(!last_mover))
        } else if infos.len() >= EARLIEST_DRAW && holds(self.adjudicate_draw, |lead, centi| lead.abs() <= centi) {
            Some(game.rules().winner_of_draw(&game.position()))
        } else {
            None
        }
    }
}

impl fmt::Display for Adjudication {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = |threshold: Option<Threshold>| {
            threshold.map_or("off".to_owned(), |Threshold { centi, moves }| format!("{centi},{moves}"))
        };
        write!(f, "win {}; draw {}", text(self.adjudicate_win), text(self.adjudicate_draw))
    }
}

impl FromStr for Threshold {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (centi, moves) = text
            .split_once(',')
            .and_then(|(centi, moves)| centi.trim().parse().ok().zip(moves.trim().parse().ok()))
            .context("the form is CP,MOVES, such as 300,4, with at least one move")?;
        Ok(Self { centi, moves })
    }
}
