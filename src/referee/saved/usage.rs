//! What a side's moves cost, in total.

use std::ops::AddAssign;
use std::str::FromStr;
use std::time::Duration;

use anyhow::{Context, Error, Result};
use nom::Parser;
use nom::bytes::complete::tag;
use nom::character::complete::u64;
use nom::combinator::all_consuming;
use nom::sequence::preceded;

use crate::referee::player::MoveInfo;

/// A sum and what it is spread over.
#[derive(Clone, Copy, Default, PartialEq, Eq, Debug, derive_more::Display)]
#[display("{_0}/{_1}")]
struct Ratio(u64, u64);

impl Ratio {
    fn value(self) -> Option<f64> {
        (self.1 > 0).then(|| self.0 as f64 / self.1 as f64)
    }
}

impl AddAssign for Ratio {
    fn add_assign(&mut self, other: Self) {
        // Engines report what they like.
        *self = Self(self.0.saturating_add(other.0), self.1.saturating_add(other.1));
    }
}

/// Nodes and depths count only over the moves for which the player reported them.
#[derive(Clone, Copy, Default, PartialEq, Eq, Debug, derive_more::Display, derive_more::AddAssign)]
#[display("us/moves {microseconds_per_move}; nodes/us {nodes_per_microsecond}; depth/moves {depth_per_move}")]
pub struct Usage {
    microseconds_per_move: Ratio,
    nodes_per_microsecond: Ratio,
    depth_per_move: Ratio,
}

impl Usage {
    pub fn moves(self) -> u64 {
        self.microseconds_per_move.1
    }

    pub fn time(self) -> Duration {
        Duration::from_micros(self.microseconds_per_move.0)
    }

    pub fn milliseconds_per_move(self) -> Option<f64> {
        Some(self.microseconds_per_move.value()? / 1e3)
    }

    pub fn nodes_per_second(self) -> Option<f64> {
        Some(self.nodes_per_microsecond.value()? * 1e6)
    }

    pub fn depth(self) -> Option<f64> {
        self.depth_per_move.value()
    }
}

impl From<&MoveInfo> for Usage {
    fn from(move_info: &MoveInfo) -> Self {
        let microseconds = move_info.time.as_micros() as u64;
        Self {
            microseconds_per_move: Ratio(microseconds, 1),
            nodes_per_microsecond: move_info.nodes.map(|nodes| Ratio(nodes, microseconds)).unwrap_or_default(),
            depth_per_move: move_info.depth.map(|depth| Ratio(depth.into(), 1)).unwrap_or_default(),
        }
    }
}

impl FromStr for Usage {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let ratio =
            |label| (preceded(tag(label), u64::<_, ()>), preceded(tag("/"), u64)).map(|(sum, over)| Ratio(sum, over));
        let ratios = (ratio("us/moves "), ratio("; nodes/us "), ratio("; depth/moves "));
        let (_, (microseconds_per_move, nodes_per_microsecond, depth_per_move)) =
            all_consuming(ratios).parse(text).ok().context("bad usage")?;
        Ok(Self { microseconds_per_move, nodes_per_microsecond, depth_per_move })
    }
}
