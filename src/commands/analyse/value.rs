//! Scores from Black's side, as people read them.

use std::fmt;

use crate::endgame;
use crate::engine::{Bound, Chances, Score, Variation};
use crate::rules::{Color, Outcome, Position};

/// A side that may expect no more points than this is behind.
pub const BEHIND: f64 = 0.25;
/// A side that may expect no more points than this should lose.
pub const LOST: f64 = 0.1;

/// Stands for a win that is not proven.
const WINNING_LEAD: i32 = 200;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Value {
    /// Black's lead, in hundredths of a man.
    Lead(i32),
    /// Only where the rules, the databases or the solver show it.
    Draw,
    /// The databases show a win, but the 40-move rule or a repetition comes first.
    TooLate,
    /// A forced win, and the plies to the end if they are known.
    Win(Color, Option<u32>),
}

impl Value {
    /// `None` for a bound, unless it shows a win, whose length is then unknown.
    pub fn of(line: &Variation, mover: Color) -> Option<Self> {
        let score = line.score;
        let (ahead, proof) = if score > Score::ZERO { (mover, Bound::Lower) } else { (!mover, Bound::Upper) };
        let is_win = score.is_proven();
        match line.bound {
            _ if line.is_win_too_late => Some(Self::TooLate),
            Bound::Exact if is_win => Some(Self::Win(ahead, score.mate_in_plies().map(i32::unsigned_abs))),
            Bound::Exact => Some(Self::Lead(score.centi() * sign(mover))),
            bound => (is_win && bound == proof).then_some(Self::Win(ahead, None)),
        }
    }

    pub fn proven(value: endgame::Value, mover: Color) -> Self {
        match value {
            endgame::Value::Win => Self::Win(mover, None),
            endgame::Value::Draw => Self::Draw,
            endgame::Value::Loss => Self::Win(!mover, None),
        }
    }

    /// The same outlook with nothing proven.
    pub fn as_opinion(self) -> Self {
        if self.is_proven() { Self::Lead(self.rank(Color::Black).signum() * WINNING_LEAD) } else { self }
    }

    /// The value of the position from which a move led to this one.
    pub fn one_ply_earlier(self) -> Self {
        match self {
            Self::Win(winner, plies) => Self::Win(winner, plies.map(|plies| plies + 1)),
            other => other,
        }
    }

    /// A number that is higher the better this is for `side`; for a lead, hundredths of a man.
    pub fn rank(self, side: Color) -> i32 {
        const WIN: i32 = 1 << 29;
        match self {
            Self::Lead(lead) => lead * sign(side),
            Self::Draw | Self::TooLate => 0,
            Self::Win(winner, plies) => plies.map_or(WIN, |plies| 2 * WIN - plies as i32) * sign(winner) * sign(side),
        }
    }

    pub fn is_proven(self) -> bool {
        !matches!(self, Self::Lead(_))
    }

    /// What `UCI_ShowWDL` gives for this score in `position`, but for `side`.
    pub fn chances(self, side: Color, position: &Position) -> Chances {
        if matches!(self, Self::Draw | Self::TooLate) { Chances::DRAW } else { Chances::new(self.rank(side), position) }
    }

    /// The points that `side` may expect, from 0 to 1.
    pub fn points(self, side: Color, position: &Position) -> f64 {
        self.chances(side, position).expected_points()
    }

    /// A sentence, without its full stop.
    pub fn in_words(self, position: &Position) -> String {
        let ahead = if self.rank(Color::Black) > 0 { Color::Black } else { Color::White };
        match self {
            Self::Draw => "The position is a proven draw".to_owned(),
            Self::TooLate => format!("The position is a {self}"),
            Self::Win(_, Some(0) | None) => self.to_string(),
            Self::Win(_, Some(1..=2)) => format!("{self} move"),
            Self::Win(..) => format!("{self} moves"),
            Self::Lead(_) => match self.points(!ahead, position) {
                ..=LOST => format!("{ahead} should win ({self})"),
                ..=BEHIND => format!("{ahead} stands better ({self})"),
                _ => format!("The position is level ({self})"),
            },
        }
    }
}

impl From<Outcome> for Value {
    fn from(outcome: Outcome) -> Self {
        outcome.winner.map_or(Self::Draw, |winner| Self::Win(winner, Some(0)))
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match *self {
            Self::Draw => "proven draw".to_owned(),
            Self::TooLate => "draw by the 40-move rule or repetition".to_owned(),
            Self::Lead(0) => "0.00".to_owned(),
            Self::Lead(lead) => format!("{:+.2}", f64::from(lead) / 100.0),
            Self::Win(winner, Some(0)) => format!("{winner} has won"),
            Self::Win(winner, Some(plies)) => format!("{winner} wins in {}", plies.div_ceil(2)),
            Self::Win(winner, None) => format!("{winner} wins"),
        })
    }
}

fn sign(side: Color) -> i32 {
    match side {
        Color::Black => 1,
        Color::White => -1,
    }
}
