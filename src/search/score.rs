//! Scores, and the window of scores that a search is asked about.

use std::fmt;
use std::ops::{Add, Neg, Sub};

use crate::eval::MAX_EVAL;
use crate::rules::{Color, Position, Rules};

/// What a position is worth to the side to move. It is written `cp 12` or `mate -3`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug, derive_more::Neg)]
pub struct Score(i32);

const MATE: i32 = 30_000;
const LONGEST_MATE: i32 = 1000;
/// A win that a database proves without giving its length is this much, plus the evaluation...
const DATABASE_WIN: i32 = 10_000;
/// ...and less this for each ply that it is away, or the winner would never go there.
const DATABASE_WIN_PER_PLY: i32 = 2;
const MOST_PROGRESS: i32 = 2000;

impl Score {
    /// An even position, or a draw.
    pub const ZERO: Self = Self(0);
    pub(crate) const INFINITE: Self = Self(MATE + 1);

    /// Hundredths of a man. Proven results lie beyond 7,000.
    pub const fn centi(self) -> i32 {
        self.0
    }

    /// Plies to a forced end; negative if the side to move loses, and zero if it has lost.
    pub const fn mate_in_plies(self) -> Option<i32> {
        if self.is_mate() { Some(self.0.signum() * (MATE - self.0.abs())) } else { None }
    }

    /// As `mate_in_plies`, in moves of the side to move.
    pub fn mate_in_moves(self) -> Option<i32> {
        self.mate_in_plies().map(|plies| (plies + plies.signum()) / 2)
    }

    /// Whether a database shows a win or a loss, without its length.
    pub const fn is_database_result(self) -> bool {
        self.is_proven() && !self.is_mate()
    }

    pub(crate) const fn from_centi(centi: i32) -> Self {
        Self(centi)
    }

    pub(crate) const fn win_in(plies: usize) -> Self {
        Self(MATE - plies as i32)
    }

    pub(crate) const fn loss_in(plies: usize) -> Self {
        Self(plies as i32 - MATE)
    }

    /// A database win; `progress` is an evaluation, which tells such wins apart.
    pub(crate) fn database_win(progress: i32) -> Self {
        Self(DATABASE_WIN + progress.clamp(-MOST_PROGRESS, MOST_PROGRESS))
    }

    /// The evaluation that went into a database result, or else `centi`.
    pub(crate) const fn evaluation(self) -> i32 {
        if self.is_database_result() { self.0 - self.0.signum() * DATABASE_WIN } else { self.0 }
    }

    /// The score of a game that ends in `position`, `ply` plies from the root.
    pub(crate) fn of_result(winner: Option<Color>, position: &Position, ply: usize) -> Self {
        match winner {
            None => Self::ZERO,
            Some(winner) if winner == position.turn() => Self::win_in(ply),
            Some(_) => Self::loss_in(ply),
        }
    }

    /// The score of a repetition or of the 40-move rule.
    pub(crate) fn of_draw(rules: Rules, position: &Position, ply: usize) -> Self {
        Self::of_result(rules.winner_of_draw(position), position, ply)
    }

    /// Whether this is a forced end or a database result, and not an opinion.
    pub(crate) const fn is_proven(self) -> bool {
        self.0.abs() >= DATABASE_WIN - MAX_EVAL
    }

    pub(crate) const fn is_proven_win(self) -> bool {
        self.0 > 0 && self.is_proven()
    }

    pub(crate) const fn is_proven_loss(self) -> bool {
        self.0 < 0 && self.is_proven()
    }

    /// Whether this is a win in `moves` moves or fewer.
    pub(crate) fn wins_within(self, moves: u32) -> bool {
        self.mate_in_moves().is_some_and(|needed| needed > 0 && needed.unsigned_abs() <= moves)
    }

    pub(crate) const fn is_mate(self) -> bool {
        self.0.abs() >= MATE - LONGEST_MATE
    }

    /// The same score with any proven result `plies` further away.
    pub(crate) const fn delayed(self, plies: i32) -> Self {
        if !self.is_proven() {
            return self;
        }
        Self(self.0 - self.0.signum() * plies * if self.is_mate() { 1 } else { DATABASE_WIN_PER_PLY })
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.mate_in_moves() {
            Some(moves) => write!(f, "mate {moves}"),
            None => write!(f, "cp {}", self.0),
        }
    }
}

impl Add<i32> for Score {
    type Output = Self;

    fn add(self, centi: i32) -> Self {
        Self(self.0 + centi)
    }
}

impl Sub<i32> for Score {
    type Output = Self;

    fn sub(self, centi: i32) -> Self {
        Self(self.0 - centi)
    }
}

/// How a score relates to what a whole search to its depth would give.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
pub enum Bound {
    /// The score is this or better.
    Lower = 1,
    /// The score is this or worse.
    Upper = 2,
    /// The score is this.
    Exact = 3,
}

impl Bound {
    /// UCI's word for a score that is not exact: `lowerbound` or `upperbound`.
    pub const fn word(self) -> Option<&'static str> {
        match self {
            Self::Lower => Some("lowerbound"),
            Self::Upper => Some("upperbound"),
            Self::Exact => None,
        }
    }

    /// What `score` is, as the result of a search with `window`.
    pub(crate) fn of(score: Score, window: Window) -> Self {
        if score >= window.beta {
            Self::Lower
        } else if score <= window.alpha {
            Self::Upper
        } else {
            Self::Exact
        }
    }

    /// Whether `score` with this bound answers a search with `window`.
    pub(crate) fn settles(self, score: Score, window: Window) -> bool {
        self == Self::Exact || self == Self::of(score, window)
    }
}

/// A search gives an exact score strictly between `alpha` and `beta`, and a bound outside.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Window {
    pub alpha: Score,
    pub beta: Score,
}

impl Window {
    pub const FULL: Self = Self { alpha: Score(-Score::INFINITE.0), beta: Score::INFINITE };

    /// Asks only whether the score is above `alpha`.
    pub fn above(alpha: Score) -> Self {
        Self { alpha, beta: alpha + 1 }
    }

    /// Whether an exact score is wanted, as on the principal variation.
    pub fn is_open(self) -> bool {
        self.beta > self.alpha + 1
    }
}

/// The same window for the opponent.
impl Neg for Window {
    type Output = Self;

    fn neg(self) -> Self {
        Self { alpha: -self.beta, beta: -self.alpha }
    }
}
