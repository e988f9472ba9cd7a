//! Making a network from the engine's own games.

mod dataset;
mod games_file;
mod gradient;
mod model;
mod optimiser;
mod playout;
mod selfplay;
mod train;

pub use selfplay::{Args as SelfplayArgs, run as selfplay};
pub use train::{Args as TrainArgs, run as train};
