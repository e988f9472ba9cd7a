//! The engine's front ends.

pub mod checkerboard;

/// How a conversation on standard input starts.
pub enum Start {
    /// The first line chooses the dialect.
    Detect,
    /// Hub from the first line.
    Hub,
}

pub fn serve(_: Start) -> anyhow::Result<()> {
    anyhow::bail!("the protocol is not built yet")
}
