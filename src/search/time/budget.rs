//! Time management: turning limits into the decision to stop.

use std::time::Duration;

use crate::search::limits::{Clock, Control, Limits};
use crate::system::Instant;

/// The number of moves that the time on a clock is spread over, at most.
const MOVES_AHEAD: u32 = 24;
/// A hard move may take this many times the average.
const MAX_STRETCH: u32 = 4;
/// An iteration begun after this share of the target time would overshoot it, on average.
const LAST_START: f64 = 0.7;
/// A game that is played on its increment keeps about this much on the clock, to survive a stall.
const CUSHION: Duration = Duration::from_millis(200);
const HURRY: Duration = Duration::from_millis(100);
/// A move that the rules force is searched only for its score: for this many nodes where time can be saved up...
const FORCED_MOVE_NODES: u64 = 50_000;
/// ...and otherwise for this part of its time.
const FORCED_MOVE_PART: u32 = 5;
/// Longer times are treated as this one, so that arithmetic on them cannot overflow.
const FOREVER: Duration = Duration::from_secs(1 << 32);

pub struct Budget<'a> {
    control: &'a Control,
    nodes: u64,
    /// The time to take on average.
    target: Option<Duration>,
    /// The time never to exceed.
    deadline: Option<Duration>,
    is_repeatable: bool,
    started: Instant,
}

impl<'a> Budget<'a> {
    /// `overhead` is the time that a move loses on its way to the clock.
    pub fn new(limits: &Limits, control: &'a Control, overhead: Duration) -> Self {
        let average = limits.average_time.map(|average| average.min(FOREVER));
        let (share, most) = limits.clock.map(|clock| share_of(clock, overhead)).unzip();
        Self {
            control,
            nodes: limits.nodes.unwrap_or(u64::MAX),
            target: average.into_iter().chain(share).min(),
            deadline: [limits.move_time, average.map(|average| average * MAX_STRETCH), most]
                .into_iter()
                .flatten()
                .min(),
            is_repeatable: limits.is_finite() && !limits.is_timed(),
            started: Instant::now(),
        }
    }

    /// The time since the search began, whether or not it was on the clock.
    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    pub fn nodes_left(&self, nodes: u64) -> u64 {
        self.nodes.saturating_sub(nodes)
    }

    /// Whether the search must end now.
    pub fn is_spent(&self, nodes: u64) -> bool {
        nodes >= self.nodes || self.control.is_stopped() || self.has_passed(self.deadline)
    }

    /// Whether something that takes `wait` would be over before the search must end.
    pub fn has_time_for(&self, wait: Duration) -> bool {
        !self.control.is_stopped() && !self.has_passed(self.deadline.map(|deadline| deadline.saturating_sub(wait)))
    }

    /// Whether work that gets this share of the time may go on.
    pub fn is_within_share(&self, share: f64) -> bool {
        let time = self.target.into_iter().chain(self.deadline).min();
        !self.control.is_stopped() && !self.has_passed(time.map(|time| time.mul_f64(share)))
    }

    /// Whether only depth or nodes end the search, so that time must have no part in its result.
    pub fn is_repeatable(&self) -> bool {
        self.is_repeatable
    }

    /// Whether another iteration is worth starting; `difficulty` is 1 for an average move.
    pub fn allows_iteration(&self, nodes: u64, difficulty: f64) -> bool {
        !self.is_spent(nodes) && !self.has_passed(self.target.map(|target| target.mul_f64(LAST_START * difficulty)))
    }

    /// Whether a move that the rules force has had enough for a true score.
    pub fn has_scored_forced_move(&self, nodes: u64) -> bool {
        let part = self.deadline.map(|deadline| deadline / FORCED_MOVE_PART);
        if self.is_flexible() { nodes >= FORCED_MOVE_NODES } else { self.has_passed(part) }
    }

    /// Whether the time for this move depends on how hard it is.
    pub fn is_flexible(&self) -> bool {
        self.target.is_some()
    }

    /// Whether time that is not used now is of use later.
    pub fn rewards_haste(&self) -> bool {
        self.deadline.is_some() && !self.control.is_pondering()
    }

    pub fn is_hurried(&self) -> bool {
        self.target.or(self.deadline).is_some_and(|time| time < HURRY)
    }

    fn has_passed(&self, time: Option<Duration>) -> bool {
        time.is_some_and(|time| self.control.time_on_clock().is_some_and(|used| used >= time))
    }
}

/// The average and the greatest time for one move.
fn share_of(clock: Clock, overhead: Duration) -> (Duration, Duration) {
    let left = clock.remaining.min(FOREVER).saturating_sub(overhead);
    let usable = left.saturating_sub(CUSHION).max(left / 4);
    let moves = clock.moves_to_go.filter(|&moves| moves > 0).map_or(MOVES_AHEAD, |moves| moves.min(MOVES_AHEAD));
    let average = usable / moves + clock.increment.min(FOREVER) * 3 / 4;
    let most = (average * MAX_STRETCH).min(if moves == 1 { usable * 3 / 4 } else { usable / 3 });
    (average.min(most), most)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_game_keeps_a_cushion_even_if_every_move_is_hard() {
        let mut clock =
            Clock { remaining: Duration::from_secs(1), increment: Duration::from_millis(10), moves_to_go: None };
        for _ in 0..500 {
            let (_, most) = share_of(clock, Duration::from_millis(40));
            clock.remaining = clock.remaining - most + clock.increment;
            assert!(clock.remaining > Duration::from_millis(150));
        }
    }

    #[test]
    fn an_averaged_move_time_is_a_target_that_may_be_stretched() {
        let (control, time) = (Control::new(), Duration::from_secs(10));
        let exact = Limits { move_time: Some(time), ..Limits::default() };
        let times = |limits| {
            let budget = Budget::new(&limits, &control, Duration::ZERO);
            (budget.target, budget.deadline)
        };
        assert_eq!(times(exact.clone()), (None, Some(time)));
        assert_eq!(times(exact.averaged()), (Some(time), Some(4 * time)));
    }

    #[test]
    fn no_move_is_given_the_whole_clock() {
        let times = [0, 1, 30, 60, 1000, u64::MAX].map(Duration::from_millis);
        let overhead = Duration::from_millis(30);
        for remaining in times {
            for increment in times {
                for moves_to_go in [None, Some(0), Some(1), Some(2), Some(u32::MAX)] {
                    let (average, most) = share_of(Clock { remaining, increment, moves_to_go }, overhead);
                    assert!(average <= most && most <= remaining.saturating_sub(overhead) * 3 / 4);
                }
            }
        }
    }
}
