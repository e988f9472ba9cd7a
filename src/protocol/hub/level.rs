//! Hub's `level`: the limits of the searches to come.

use std::time::Duration;

use anyhow::{Result, bail, ensure};

use super::syntax::Arguments;
use crate::engine::{Clock, Limits};
use crate::protocol::inbox::{Mode, has_limit};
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
        let earlier = match std::mem::replace(self, Self::Refused) {
            Self::Limited { limits, is_used: false } => limits,
            _ => Limits::default(),
        };
        let arguments = arguments?;
        if arguments.get("infinite").is_some() {
            *self = Self::Infinite;
            return Ok(());
        }
        let new = read_limits(&arguments)?;
        ensure!(has_limit(&new), "level needs depth, nodes, move-time, time or infinite");
        let limits = Limits {
            depth: new.depth.or(earlier.depth),
            nodes: new.nodes.or(earlier.nodes),
            move_time: new.move_time.or(earlier.move_time),
            clock: new.clock.or(earlier.clock),
            ..new
        };
        *self = Self::Limited { limits, is_used: false };
        Ok(())
    }

    /// The limits and mode of the search that `go` asks for.
    pub fn for_search(&mut self, go: &Arguments) -> Result<(Limits, Mode)> {
        let has = |flag| go.get(flag).is_some();
        ensure!(has("think") || has("ponder") || has("analyze"), "go needs think, ponder or analyze");
        let mode = if has("ponder") { Mode::Ponder } else { Mode::Think };
        Ok(match self {
            Self::Refused => bail!("there is no level, because the last one was refused"),
            Self::Infinite => (Limits::default(), Mode::Infinite),
            Self::Unset if has("analyze") => (Limits::default(), Mode::Infinite),
            Self::Unset => (Limits { move_time: Some(DEFAULT_MOVE_TIME), ..Limits::default() }, mode),
            Self::Limited { limits, is_used } => {
                *is_used = true;
                (limits.clone(), mode)
            }
        })
    }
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
