//! How much work a position gets.

use std::time::Duration;

use crate::engine::Limits;

/// Of one thread. Several share it, down to `LEAST_TIME`.
const USUAL_TIME: Duration = Duration::from_millis(120);
const LEAST_TIME: Duration = Duration::from_millis(10);
const USUAL_PROBLEM_TIME: Duration = Duration::from_secs(2);
/// A suspect move gets this many times the nodes, and up to as many times the time.
const CLOSER_LOOK: u32 = 16;
/// It gets this many plies more, or twice the depth up to that at which blame seldom moves any more.
const EXTRA_DEPTH: u32 = 6;
const STEADY_DEPTH: u32 = 26;
/// The solver gets this part of a suspect's time for each of its tries.
const PROOF_PART: u32 = 6;

#[derive(Clone, Copy, derive_more::Display)]
pub enum Effort {
    #[display("{}, {} ms a problem", Self::Time(USUAL_TIME), USUAL_PROBLEM_TIME.as_millis())]
    Usual { threads: usize },
    #[display("depth {_0}")]
    Depth(u32),
    #[display("{_0} nodes a position")]
    Nodes(u64),
    #[display("{} ms a position", _0.as_millis())]
    Time(Duration),
}

impl Effort {
    /// Whether threads that share a search would spoil its repeatability.
    pub fn is_repeatable(self) -> bool {
        matches!(self, Self::Depth(_) | Self::Nodes(_))
    }

    pub fn for_position(self) -> Limits {
        match self {
            Self::Usual { threads } => Self::Time(LEAST_TIME.max(USUAL_TIME / threads as u32)).for_position(),
            Self::Depth(depth) => Limits { depth: Some(depth), ..Limits::default() },
            Self::Nodes(nodes) => Limits { nodes: Some(nodes), ..Limits::default() },
            Self::Time(time) => Limits { move_time: Some(time), ..Limits::default() },
        }
    }

    pub fn for_problem(self) -> Limits {
        if matches!(self, Self::Usual { .. }) { Self::Time(USUAL_PROBLEM_TIME) } else { self }.for_position()
    }

    /// The suspects share as much time as all `positions` have had. So many are `due`, and `spent` is gone.
    pub fn for_suspect(self, positions: usize, due: usize, spent: Duration) -> Limits {
        let Limits { depth, nodes, move_time, .. } = self.for_position();
        let share = |time: Duration| {
            // More suspects turn up as these are checked.
            let share = time.saturating_mul(positions as u32).saturating_sub(spent) / (due as u32 + 4);
            share.clamp(time.saturating_add(time / 2), time.saturating_mul(CLOSER_LOOK))
        };
        Limits {
            depth: depth.map(|depth| depth.saturating_add(EXTRA_DEPTH).max(depth.saturating_mul(2).min(STEADY_DEPTH))),
            nodes: nodes.map(|nodes| nodes.saturating_mul(CLOSER_LOOK.into())),
            move_time: move_time.map(share),
            ..Limits::default()
        }
    }

    /// For the solver, beside a search under `suspect`.
    pub fn for_proof(self, suspect: &Limits) -> Limits {
        Limits { move_time: suspect.move_time.map(|time| time / PROOF_PART), ..self.for_position() }
    }
}
