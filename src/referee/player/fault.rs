//! The ways in which a player fails to move.

/// A fault that loses a game. Displays as in the `Termination` tag.
#[derive(Clone, Copy, PartialEq, Eq, Debug, derive_more::Display)]
#[display(rename_all = "lowercase")]
pub enum Fault {
    #[display("illegal move")]
    IllegalMove,
    Crash,
    Hang,
    #[display("time forfeit")]
    FlagFall,
}

impl Fault {
    pub const ALL: [Self; 4] = [Self::IllegalMove, Self::Crash, Self::Hang, Self::FlagFall];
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
