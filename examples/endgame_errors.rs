//! Lists the moves in a PDN file that gave away a win or a draw in an ending that the databases know.
//!
//! ```sh
//! cargo run --release --example endgame_errors -- games.pdn [DATABASE_FOLDER]
//! ```

use std::env;
use std::fs::File;

use anyhow::Context;
use crownhead::endgame::Databases;
use crownhead::notation::pdn::Reader;

fn main() -> anyhow::Result<()> {
    let path = env::args_os().nth(1).context("name a PDN file")?;
    let databases = env::args_os().nth(2).map(Databases::from_folder).transpose()?.unwrap_or_default();
    for (record, number) in Reader::new(File::open(path)?).zip(1..) {
        let Ok(game) = record?.to_game().inspect_err(|error| eprintln!("{error}")) else { continue };
        for (position, &mv) in game.positions().iter().zip(game.played()) {
            // A value is for the side to move, so `!` gives the other side's.
            if let (Some(before), Some(reply)) = (databases.probe(position), databases.probe(&position.after(mv)))
                && !reply < before
            {
                println!("game {number}: {} turns a {before} into a {} in {position}", position.route(mv), !reply);
            }
        }
    }
    databases.take_faults().iter().for_each(|fault| eprintln!("{fault}"));
    Ok(())
}
