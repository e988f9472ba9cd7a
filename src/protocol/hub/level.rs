//! Hub's `level`: the limits of the searches to come.

use std::time::Duration;

use anyhow::{Result, bail, ensure};

use super::syntax::Arguments;
use crate::engine::{Clock, Goal, Limits};
use crate::protocol::inbox::{Mode, Request};
use crate::protocol::setup::{duration, read_count, read_number, read_small_count};

const DEFAULT_MOVE_TIME: Duration = Duration::from_secs(1);

/// The `level` lines before a search add up, and hold for later searches until another comes.
#[derive(Default)]
pub enum Level {
    #[default]
    Unset,
    Refused,
    Infinite,
    Limited {
        limits: Limits,
        is_used: bool,
    },
}

impl Level {
    pub fn set(&mut self, arguments: Result<Arguments>) -> Result<()> {
        let before = std::mem::replace(self, Self::Refused);
        let arguments = arguments?;
        if arguments.get("infinite").is_some() {
            *self = Self::Infinite;
            return Ok(());
        }
        let new = read_limits(&arguments)?;
        if new.is_finite() {
            let earlier =
                if let Self::Limited { limits, is_used: false } = before { limits } else { Limits::default() };
            let limits = Limits {
                depth: new.depth.or(earlier.depth),
                nodes: new.nodes.or(earlier.nodes),
                move_time: new.move_time.or(earlier.move_time),
                clock: new.clock.or(earlier.clock),
                ..new
            };
            *self = Self::Limited { limits, is_used: false };
        } else {
            ensure!(skipped("level", &arguments).is_some(), "level needs depth, nodes, move-time, time or infinite");
            // The word may have been meant as the limit, and without one the client would wait for ever.
            if !matches!(before, Self::Infinite) {
                *self = before;
            }
        }
        Ok(())
    }

    /// The search that `go` asks for.
    pub fn for_search(&mut self, go: &Arguments) -> Result<Request> {
        let has = |flag| go.get(flag).is_some();
        ensure!(has("think") || has("ponder") || has("analyze"), "go needs think, ponder or analyze");
        let mode = if has("ponder") { Mode::Ponder } else { Mode::Think };
        let (limits, mode) = match self {
            Self::Refused => bail!("there is no level, because the last one was refused"),
            Self::Infinite => (Limits::default(), Mode::Infinite),
            Self::Unset if has("analyze") => (Limits::default(), Mode::Infinite),
            Self::Unset => (Limits { move_time: Some(DEFAULT_MOVE_TIME), ..Limits::default() }, mode),
            Self::Limited { limits, is_used } => {
                *is_used = true;
                (limits.clone(), mode)
            }
        };
        Ok(Request { goal: if has("analyze") { Goal::Analyse } else { Goal::Play }, limits, mode })
    }
}

/// The arguments of `level` or `go` that it does not know. Hub says to skip them, but they may be limits.
pub fn skipped(command: &str, arguments: &Arguments) -> Option<String> {
    let known: &[&str] = match command {
        "level" => &["depth", "nodes", "move-time", "time", "inc", "moves", "infinite"],
        "go" => &["think", "ponder", "analyze"],
        _ => return None,
    };
    let unknown = arguments.names().filter(|name| !known.iter().any(|known| known.eq_ignore_ascii_case(name)));
    Some(unknown.collect::<Vec<_>>().join(" ")).filter(|names| !names.is_empty())
}

fn read_limits(arguments: &Arguments) -> Result<Limits> {
    let increment = arguments.parse("inc", read_number)?.unwrap_or_default().max(0.0);
    let moves_to_go = arguments.parse("moves", read_small_count)?.filter(|&moves| moves > 0);
    // Hub adds the increment before the move, where the engine's clock adds it after.
    let clock = |time| Clock { remaining: duration(time + increment), increment: duration(increment), moves_to_go };
    Ok(Limits {
        depth: arguments.parse("depth", read_small_count)?,
        nodes: arguments.parse("nodes", read_count)?,
        move_time: arguments.parse("move-time", read_number)?.map(duration),
        clock: arguments.parse("time", read_number)?.map(clock),
        ..Limits::default()
    })
}
