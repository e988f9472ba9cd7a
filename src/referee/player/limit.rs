//! How long a player may think.

use std::num::{NonZeroU32, NonZeroU64};
use std::str::FromStr;
use std::time::Duration;

use anyhow::{Context, Error, Result, bail, ensure};

use crate::engine::Clock;

#[derive(Clone, Copy, PartialEq, Eq, Debug, derive_more::Display)]
pub enum Limit {
    /// This much a move, on average over the match.
    #[display("movetime={}", _0.as_millis())]
    MoveTime(Duration),
    #[display("tc={_0}")]
    Clock(TimeControl),
    #[display("nodes={_0}")]
    Nodes(NonZeroU64),
    #[display("depth={_0}")]
    Depth(NonZeroU32),
}

impl Limit {
    pub const DEFAULT: Self = Self::MoveTime(Duration::from_millis(100));

    pub fn from_milliseconds(milliseconds: NonZeroU32) -> Self {
        Self::MoveTime(Duration::from_millis(milliseconds.get().into()))
    }

    pub fn is_timed(self) -> bool {
        matches!(self, Self::MoveTime(_) | Self::Clock(_))
    }
}

impl FromStr for Limit {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        const COUNT: &str = "the value must be a whole number above 0";
        Ok(match text.split_once('=') {
            Some(("movetime", value)) => Self::from_milliseconds(value.parse().context(COUNT)?),
            Some(("tc", value)) => Self::Clock(value.parse()?),
            Some(("nodes", value)) => Self::Nodes(value.parse().context(COUNT)?),
            Some(("depth", value)) => Self::Depth(value.parse().context(COUNT)?),
            _ => bail!("a limit is movetime=MS, tc=[MOVES/]S+INC, nodes=N or depth=N"),
        })
    }
}

/// `[MOVES/]S[+INC]`, in seconds.
#[derive(Clone, Copy, PartialEq, Eq, Debug, derive_more::Display)]
#[display("{}{}+{}", moves.map(|it| format!("{it}/")).unwrap_or_default(), base.as_secs_f64(), increment.as_secs_f64())]
pub struct TimeControl {
    /// `base` is given again after every so many moves.
    moves: Option<NonZeroU32>,
    base: Duration,
    increment: Duration,
}

impl TimeControl {
    pub fn start(self) -> Clock {
        Clock { remaining: self.base, increment: self.increment, moves_to_go: self.moves.map(NonZeroU32::get) }
    }

    /// The clock after a move that took `used`.
    pub fn after_move(self, clock: Clock, used: Duration) -> Clock {
        let remaining = clock.remaining.saturating_sub(used) + self.increment;
        match clock.moves_to_go {
            Some(1) => Clock { remaining: remaining + self.base, ..self.start() },
            moves => Clock { remaining, moves_to_go: moves.map(|moves| moves - 1), ..clock },
        }
    }
}

impl FromStr for TimeControl {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        const FORM: &str = "a time control is S+INC or MOVES/S+INC in seconds, such as 10+0.1 or 40/60, with at least \
                            one move and at most a week";
        let (moves, times) = text.split_once('/').map_or((None, text), |(moves, times)| (Some(moves), times));
        let moves = moves.map(|moves| moves.trim().parse().ok().context(FORM)).transpose()?;
        let (base, increment) = times.split_once('+').unwrap_or((times, "0"));
        let (base, increment) = seconds(base).zip(seconds(increment)).context(FORM)?;
        ensure!(base >= Duration::from_millis(1), "the clock must start with at least 0.001 seconds");
        Ok(Self { moves, base, increment })
    }
}

/// Reads a time in seconds. The upper bound keeps all sums of times far from overflow.
pub fn seconds(text: &str) -> Option<Duration> {
    const WEEK: Duration = Duration::from_secs(7 * 24 * 3600);
    Duration::try_from_secs_f64(text.trim().parse().ok()?).ok().filter(|&time| time <= WEEK)
}

/// What a player is told for one move.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum MoveLimit {
    MoveTime(Duration),
    Clocks { own: Clock, opponent: Clock },
    Nodes(NonZeroU64),
    Depth(NonZeroU32),
}
