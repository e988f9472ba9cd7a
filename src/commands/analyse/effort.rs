//! How much work a position gets.

use std::time::Duration;

use crate::engine::Limits;

const USUAL_TIME: Duration = Duration::from_millis(200);
const USUAL_PROBLEM_TIME: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, derive_more::Display)]
pub enum Effort {
    #[display("{}, {} ms a problem", Self::Time(USUAL_TIME), USUAL_PROBLEM_TIME.as_millis())]
    Usual,
    #[display("depth {_0}")]
    Depth(u32),
    #[display("{} ms a position", _0.as_millis())]
    Time(Duration),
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
