//! The ways in which a player fails to move.

/// A fault that loses a game.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Fault {
    IllegalMove,
    Crash,
    Hang,
    FlagFall,
}

impl Fault {
    pub const ALL: [Self; 4] = [Self::IllegalMove, Self::Crash, Self::Hang, Self::FlagFall];

    /// As in the `Termination` tag.
    pub fn name(self) -> &'static str {
        match self {
            Self::IllegalMove => "illegal move",
            Self::Crash => "crash",
            Self::Hang => "hang",
            Self::FlagFall => "time forfeit",
        }
    }
}

/// Why a request to a player brought no answer.
#[derive(Debug)]
pub enum Failure {
    /// The player's doing, with the details.
    Fault(Fault, String),
    /// The runner was stopped or suspended meanwhile.
    Interrupted,
}

/// The error of a start that was interrupted, and may succeed if it is tried again.
#[derive(Debug, thiserror::Error)]
#[error("interrupted")]
pub struct Interrupted;
