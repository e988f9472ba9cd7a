//! A fixed set of searches. With one thread its node count is the signature of the build: the same
//! on every processor, and changed by any change to the search or the network.

use std::num::NonZeroUsize;

use anyhow::Result;

use super::{Analysis, Control, Engine, Goal, Limits};
use crate::endgame::BUILT_IN_PIECES;
use crate::rules::{Game, Position, Rules};

pub const DEFAULT_DEPTH: u32 = 20;

const POSITIONS: [&str; 10] = [
    "B:W21-32:B1-12",
    "W:W17,22-32:B1-4,6-13",
    "W:W19,21,22,24-32:B1-7,9,10,11,12,15",
    "B:W19,21-23,25-27,29-32:B1-7,9-12",
    "B:W17,19,20,21,25,28-32:B1-3,5,6,8,10,11,12,14",
    "W:W19,20,21,24,25,28,29,32:B1,2,3,8,10,11,12,18",
    "B:W13,19,20,22,24,31:B3,5,8,11,12,14",
    "W:WK6,19,20,24,31:B3,8,11,12,K26",
    "W:WK10,K15,21,29:B4,12,K23,K26",
    "B:WK19,K28,K32:BK6,K11,K14",
];

/// Searches each position as a new game, and returns the total of their nodes and times.
pub fn run(
    threads: NonZeroUsize,
    depth: u32,
    on_search: &mut dyn FnMut(&Position, &Analysis) -> Result<()>,
) -> Result<Analysis> {
    let mut engine = Engine::new();
    engine
        .configure(|options| (options.threads, options.endgame_pieces) = (threads.get(), BUILT_IN_PIECES as usize))?;
    let limits = Limits { depth: Some(depth), ..Limits::default() };
    let mut total = Analysis::default();
    for fen in POSITIONS {
        let game = Game::new(fen.parse()?, Rules::STANDARD);
        engine.new_game();
        let report = engine.think(&game, Goal::Play, &limits, &Control::new(), |_| ());
        on_search(&game.position(), &report)?;
        total.nodes += report.nodes;
        total.elapsed += report.elapsed;
    }
    Ok(total)
}
