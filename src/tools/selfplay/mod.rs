//! `crownhead selfplay`: training games on all cores.

pub mod engine_flags;
pub mod games_file;
pub mod playout;

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use anyhow::Result;

use crate::tools::progress::Progress;
use crate::tools::shard::Shard;
use crate::tools::threads::Threads;
use games_file::{GameId, Writer};
use playout::Player;

#[derive(clap::Args)]
pub struct Args {
    /// The file that games are added to; the same command resumes an interrupted run
    output: PathBuf,
    /// Games to play, over all shards
    #[arg(long, default_value_t = 10_000, value_parser = clap::value_parser!(u32).range(1..))]
    games: u32,
    /// A search ends with the first iteration that reaches this many nodes
    #[arg(long, default_value_t = 1000, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,
    /// Runs with different seeds play different games
    #[arg(long, default_value_t = 0)]
    seed: u32,
    /// Play only part I of N of the games
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    shard: Shard,
    /// Games to play at once
    #[arg(long, default_value_t)]
    threads: Threads,
    #[command(flatten)]
    equipment: engine_flags::Args,
}

pub fn run(args: Args) -> Result<()> {
    let equipment = args.equipment.load()?;
    let settings = equipment.settings();

    let (writer, present) = Writer::open(&args.output)?;
    let ids = || {
        let numbers = (0..args.games).filter(|&number| args.shard.owns(number.into()));
        numbers.map(|number| GameId { seed: args.seed, number })
    };
    let kept =
        present.iter().filter(|id| id.seed == args.seed && id.number < args.games && args.shard.owns(id.number.into()));
    let (total, kept) = (ids().count() as u64, kept.count() as u64);
    let queue = Mutex::new((ids().filter(|id| !present.contains(id)), writer));
    let lock = || queue.lock().unwrap_or_else(PoisonError::into_inner);
    let next_id = || lock().0.next();

    let (progress, positions, started) = (Progress::new(total, kept), AtomicU64::new(0), Instant::now());
    let results = args.threads.pool()?.broadcast(|_| {
        let mut player = Player::new(settings, args.nodes)?;
        while let Some(id) = next_id() {
            let samples = player.play(id)?;
            lock().1.append(id, &samples)?;
            let positions = positions.fetch_add(samples.len() as u64, Relaxed) + samples.len() as u64;
            let rate = positions as f64 / started.elapsed().as_secs_f64();
            progress.advance(1, format!("{positions} positions, {rate:.0} a second"));
        }
        anyhow::Ok(())
    });
    drop(progress);
    results.into_iter().collect::<Result<()>>()?;
    let (played, positions, output) = (total - kept, positions.into_inner(), args.output.display());
    Ok(writeln!(
        io::stdout(),
        "{played} games with {positions} positions added to {output}; {kept} were there already"
    )?)
}
