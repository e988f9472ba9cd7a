//! What was played next in the games found, and how it scored.

use std::cmp::Reverse;
use std::fmt;

use super::found::Found;
use super::query::Query;
use crate::notation::pdn::{GameResult, Replay};
use crate::rules::{Color, Move, Position};

pub struct Summary {
    pub searched: u64,
    pub faulty: u64,
    found: u64,
    position: Position,
    /// A row for each move from `position`, and `None` for the games that end there.
    rows: Vec<(Option<Move>, Tally)>,
    player: Tally,
}

impl Summary {
    pub fn new(query: &Query) -> Self {
        let position = query.position.unwrap_or(Position::START);
        Self { searched: 0, faulty: 0, found: 0, position, rows: Vec::new(), player: Tally::default() }
    }

    pub fn add(&mut self, replay: &Replay, found: Option<&Found>) {
        self.searched += 1;
        self.faulty += u64::from(replay.fault.is_some());
        let Some(found) = found else { return };
        self.found += 1;
        let result = replay.result;
        found.side.into_iter().for_each(|side| self.player.add(result, side));
        if found.position == self.position {
            let row = self.rows.iter().position(|&(mv, _)| mv == found.next).unwrap_or_else(|| {
                self.rows.push((found.next, Tally::default()));
                self.rows.len() - 1
            });
            self.rows[row].1.add(result, self.position.turn());
        }
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let gap = if self.found > 0 { "\n" } else { "" };
        writeln!(f, "{gap}Games found: {} of {}.", self.found, self.searched)?;
        let heading = |f: &mut fmt::Formatter<'_>, name: &str| {
            writeln!(f, "\n{name:<14} {:>7} {:>7} {:>7} {:>7} {:>6}", "Games", "Won", "Drawn", "Lost", "Score")
        };
        if !self.rows.is_empty() {
            heading(f, &format!("{} played", self.position.turn()))?;
        }
        let mut rows = self.rows.clone();
        rows.sort_by_key(|(_, tally)| Reverse(tally.games));
        for (mv, tally) in rows {
            let name = mv.map_or_else(|| "(end)".to_owned(), |mv| self.position.route(mv).to_string());
            writeln!(f, "{name:<14} {tally}")?;
        }
        if self.player.games > 0 {
            heading(f, "")?;
            writeln!(f, "{:<14} {}", "The player", self.player)?;
        }
        Ok(())
    }
}

/// One side's results. Games without one count only in `games`.
#[derive(Clone, Copy, Default)]
struct Tally {
    games: u64,
    won: u64,
    drawn: u64,
    lost: u64,
}

impl Tally {
    fn add(&mut self, result: GameResult, side: Color) {
        self.games += 1;
        match result {
            GameResult::Win(winner) if winner == side => self.won += 1,
            GameResult::Win(_) | GameResult::BothLost => self.lost += 1,
            GameResult::Draw => self.drawn += 1,
            GameResult::Unknown => {}
        }
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { games, won, drawn, lost } = self;
        let score = match won + drawn + lost {
            0 => "-".to_owned(),
            decided => format!("{:.0}%", 50.0 * (2 * won + drawn) as f64 / decided as f64),
        };
        write!(f, "{games:>7} {won:>7} {drawn:>7} {lost:>7} {score:>6}")
    }
}
