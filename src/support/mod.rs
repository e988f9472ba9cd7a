//! What every subcommand needs, once.

pub mod endgame_flags;
pub mod house_rules;
pub mod input;
pub mod memory;
pub mod outputs;
pub mod progress;
pub mod record_json;
pub mod setting;
pub mod shard;
pub mod signals;
pub mod threads;
