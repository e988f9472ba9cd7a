//! `endgame bench`: what the databases cost a search.

use std::io::{self, Write};

use anyhow::Result;

use crate::endgame::Databases;
use crate::eval::Evaluation;
use crate::eval::network::Network;
use crate::lab::selfplay::games_file::{GameId, Sample};
use crate::lab::selfplay::player::Player;
use crate::rules::{Game, Position, Rules};
use crate::search::{Analysis, Limits, Searcher, Settings};
use crate::support::endgame_flags::EndgameFlags;

const TABLE_MEGABYTES: usize = 16;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    endgames: EndgameFlags,
    /// Level positions of 10 to 14 pieces to search, from games of self-play
    #[arg(long, default_value_t = 40, value_parser = clap::value_parser!(u16).range(1..))]
    positions: u16,
    /// Nodes for each search
    #[arg(long, default_value_t = 200_000)]
    nodes: u64,
}

pub fn run(args: &Args) -> Result<()> {
    let (databases, built_in, network) = (args.endgames.open()?, Databases::default(), Network::built_in());
    let [with, without] = [&databases, &built_in].map(|it| Settings::new(Evaluation::Network(&network), it));
    let (mut searcher, limits) =
        (Searcher::new(TABLE_MEGABYTES)?, Limits { nodes: Some(args.nodes), ..Limits::default() });
    let mut runs = [("built in", without), ("cold", with), ("warm", with)].map(|run| (run, Analysis::default()));
    // The runs take turns, so that a change in the machine's load falls on all alike.
    for position in level_positions(without, args.positions.into())? {
        for ((_, settings), total) in &mut runs {
            searcher.clear();
            let report = searcher.search(&Game::new(position, Rules::STANDARD), *settings, &limits);
            (total.nodes, total.elapsed) = (total.nodes + report.nodes, total.elapsed + report.elapsed);
            total.database_hits += report.database_hits;
        }
    }
    databases.take_faults().into_iter().next().map_or(Ok(()), Err)?;
    for ((name, _), total) in &runs {
        let (speed, hits) = (total.nodes_per_second(), total.database_hits);
        let share = speed as f64 / runs[0].1.nodes_per_second() as f64;
        writeln!(io::stdout(), "{name}: {speed} nodes a second ({share:.2}), {hits} hits in {} nodes", total.nodes)?;
    }
    Ok(())
}

fn level_positions(settings: Settings, count: usize) -> Result<Vec<Position>> {
    let (mut player, mut positions) = (Player::new(settings, 1000)?, Vec::new());
    for number in 0.. {
        let pieces = 10 + 2 * (positions.len() as u32 % 3);
        let is_wanted = |it: &&Sample| it.position.occupied().count() == pieces && it.score.centi().abs() < 25;
        let samples = player.play(GameId { seed: 0, number }, |_| false)?;
        positions.extend(samples.iter().skip(1).find(is_wanted).map(|sample| sample.position));
        if positions.len() == count {
            break;
        }
    }
    Ok(positions)
}
