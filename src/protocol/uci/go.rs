//! The arguments of `go`.

use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use crate::engine::{Clock, Goal, Limits};
use crate::notation::Excerpt;
use crate::protocol::inbox::{Mode, Request};
use crate::protocol::setup::{duration, read_count, read_move, read_number, read_small_count};
use crate::rules::{Color, Game};

/// A request to search.
pub struct Go<'a> {
    pub request: Request,
    /// The words that are not known, which the protocol says to skip.
    pub skipped: Vec<&'a str>,
    /// The only limit given was the clock of the side that waits.
    pub borrows_clock: bool,
    /// The `Level` of this search alone, as it is written.
    pub level: Option<&'a str>,
}

#[derive(Default)]
struct SideClock {
    remaining: Option<Duration>,
    increment: Duration,
}

impl<'a> Go<'a> {
    pub fn read(text: &'a str, game: &Game) -> Result<Self> {
        let (mut limits, mut mode, mut mate, mut skipped) = (Limits::default(), Mode::Think, None, Vec::new());
        let (mut black, mut white, mut moves_to_go) = (SideClock::default(), SideClock::default(), None);
        let (mut level, mut solves) = (None, false);
        let mut words = text.split_whitespace().peekable();
        while let Some(word) = words.next() {
            let name = word.to_ascii_lowercase();
            let mut value = || words.next().with_context(|| format!("{name} needs a number"));
            let time = |text| read_number(&name, text).map(|milliseconds| duration(milliseconds / 1000.0));
            match name.as_str() {
                "depth" => limits.depth = Some(read_small_count(&name, value()?)?),
                "mate" => mate = Some(read_small_count(&name, value()?)?),
                "nodes" => limits.nodes = Some(read_count(&name, value()?)?),
                "movetime" => limits.move_time = Some(time(value()?)?),
                "btime" | "p1time" => black.remaining = Some(time(value()?)?),
                "wtime" | "p2time" => white.remaining = Some(time(value()?)?),
                "binc" | "p1inc" => black.increment = time(value()?)?,
                "winc" | "p2inc" => white.increment = time(value()?)?,
                "movestogo" => moves_to_go = Some(read_small_count(&name, value()?)?).filter(|&moves| moves > 0),
                "level" => level = Some(value()?),
                "solve" => solves = true,
                "infinite" => mode = Mode::Infinite,
                "ponder" if mode == Mode::Infinite => {}
                "ponder" => mode = Mode::Ponder,
                "searchmoves" => {
                    while let Some(text) = words.next_if(|word| !word.starts_with(char::is_alphabetic)) {
                        let mv = read_move(text, game).context("searchmoves")?;
                        if !limits.only_moves.contains(&mv) {
                            limits.only_moves.push(mv);
                        }
                    }
                    ensure!(!limits.only_moves.is_empty(), "searchmoves needs at least one move");
                }
                "perft" => bail!("perft must be the only argument of go"),
                _ => skipped.push(word),
            }
        }

        let (own, other) = if game.position().turn() == Color::Black { (black, white) } else { (white, black) };
        let clock =
            |side: SideClock| Some(Clock { remaining: side.remaining?, increment: side.increment, moves_to_go });
        limits.clock = clock(own);
        let borrows_clock = !limits.is_finite() && other.remaining.is_some();
        if borrows_clock {
            limits.clock = clock(other);
        }
        ensure!(mate != Some(0), "mate needs at least 1 move");
        let is_narrowed = mate.is_some() || level.is_some() || !limits.only_moves.is_empty();
        ensure!(!(solves && is_narrowed), "solve does not go with mate, level or searchmoves");
        let goal = match mate {
            Some(moves) => Goal::Mate(moves),
            None if solves => Goal::Solve,
            None if mode == Mode::Infinite => Goal::Analyse,
            None => Goal::Play,
        };
        let request = Request { goal, limits, mode };
        // The word may have been meant as the limit, and without one the client would wait for ever.
        if let Some(word) = skipped.first() {
            ensure!(
                request.has_limit() || mode != Mode::Think,
                "go has no argument {}, and no limit is left",
                Excerpt(word)
            );
        }
        Ok(Self { request, skipped, borrows_clock, level })
    }
}
