//! Making the engine stronger from its own games: the network, and the numbers of the search.

mod dataset;
mod duel;
mod equipment;
mod games_file;
mod gradient;
mod model;
mod optimiser;
mod playout;
mod selfplay;
mod train;
mod tune;
mod vectors;

pub use selfplay::{Args as SelfplayArgs, run as selfplay};
pub use train::{Args as TrainArgs, run as train};
pub use tune::{Args as TuneArgs, run as tune};
