//! `crownhead selfplay`: training games on all cores.

pub mod engine_flags;
pub mod games_file;
mod known;
pub mod player;
pub mod playout;
mod random_positions;
mod starts;

use std::io::{self, Write};
use std::iter;
use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use crate::notation::Printable;
use crate::support::outputs::{AppendFile, Force};
use crate::support::progress::Progress;
use crate::support::shard::Shard;
use crate::support::threads::Threads;
use crate::system::lock;
use engine_flags::EngineFlags;
use games_file::{GameId, Sample};
use known::Known;
use player::Player;

/// Games that may wait for the disk before the players do.
const MAX_UNSAVED: usize = 1 << 14;
/// Each write waits for the disk, which costs as much as several games.
const SAVING_INTERVAL: Duration = Duration::from_millis(50);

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
    /// Earlier games, whose positions the new ones steer clear of
    #[arg(long, value_name = "FILE", num_args = 1..)]
    known: Vec<PathBuf>,
    /// Play only part I of N of the games
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    shard: Shard,
    /// Games to play at once
    #[arg(long, default_value_t)]
    threads: Threads,
    #[command(flatten)]
    engine: EngineFlags,
    #[command(flatten)]
    force: Force,
}

pub fn run(args: Args) -> Result<()> {
    let files = args.engine.load()?;
    let (settings, known) = (files.settings(), Known::read(&args.known)?);

    let (file, present) = games_file::open(&args.output, args.force)
        .with_context(|| format!("cannot add games to {}", args.output.display()))?;
    let ids = || {
        let numbers = (0..args.games).filter(|&number| args.shard.owns(number.into()));
        numbers.map(|number| GameId { seed: args.seed, number })
    };
    let kept =
        present.iter().filter(|id| id.seed == args.seed && id.number < args.games && args.shard.owns(id.number.into()));
    let (total, kept) = (ids().count() as u64, kept.count() as u64);
    let missing = Mutex::new(ids().filter(|id| !present.contains(id)));
    let next_id = || lock(&missing).next();
    let play = |finished: &SyncSender<_>| {
        let mut player = Player::new(settings, args.nodes)?;
        while let Some(id) = next_id() {
            finished.send(Ok((id, player.play(id, |position| known.contains(position))?)))?;
        }
        anyhow::Ok(())
    };
    let positions = args.threads.pool()?.in_place_scope(|scope| {
        let (finished, games) = mpsc::sync_channel(MAX_UNSAVED);
        scope.spawn_broadcast(move |_, _| _ = play(&finished).map_err(|error| finished.send(Err(error))));
        save(games, file, Progress::new(total, kept))
    })?;
    let (played, output) = (total - kept, Printable(args.output.display()));
    Ok(writeln!(
        io::stdout(),
        "{played} games with {positions} positions added to {output}; {kept} were there already"
    )?)
}

/// Returns the number of positions.
fn save(games: Receiver<Result<(GameId, Vec<Sample>)>>, mut file: AppendFile, progress: Progress) -> Result<usize> {
    let (mut positions, started) = (0, Instant::now());
    while let Ok(first) = games.recv() {
        thread::sleep(SAVING_INTERVAL);
        let batch = iter::once(first).chain(games.try_iter().take(MAX_UNSAVED)).collect::<Result<Vec<_>>>()?;
        file.append(&Vec::from_iter(batch.iter().flat_map(|(id, samples)| games_file::to_bytes(*id, samples))))?;
        positions += batch.iter().map(|(_, samples)| samples.len()).sum::<usize>();
        let rate = positions as f64 / started.elapsed().as_secs_f64();
        progress.advance(batch.len() as u64, format!("{positions} positions, {rate:.0} a second"));
    }
    Ok(positions)
}
