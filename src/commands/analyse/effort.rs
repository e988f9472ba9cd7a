//! How much work a position gets.

use std::fmt;
use std::time::Duration;

use crate::engine::Limits;

const USUAL_TIME: Duration = Duration::from_millis(200);
const USUAL_PROBLEM_TIME: Duration = Duration::from_secs(2);

#[derive(Clone, Copy)]
pub enum Effort {
    Usual,
    Depth(u32),
    Time(Duration),
}

impl fmt::Display for Effort {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Depth(depth) => write!(f, "depth {depth}"),
            Self::Time(time) => write!(f, "{} ms a position", time.as_millis()),
            Self::Usual => write!(f, "{}, {} ms a problem", Self::Time(USUAL_TIME), USUAL_PROBLEM_TIME.as_millis()),
        }
    }
}

impl Effort {
    pub fn limits(self, is_problem: bool) -> Limits {
        let timed = |time| Limits { move_time: Some(time), ..Limits::default() };
        match self {
            Self::Depth(depth) => Limits { depth: Some(depth), ..Limits::default() },
            Self::Time(time) => timed(time),
            Self::Usual => timed(if is_problem { USUAL_PROBLEM_TIME } else { USUAL_TIME }),
        }
    }
}
