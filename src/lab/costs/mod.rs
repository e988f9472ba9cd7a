//! `crownhead train-costs`: teaching the solver how much work a proof will take.

mod student;

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use rayon::prelude::*;

use super::selfplay::games_file;
use crate::endgame::{BUILT_IN_PIECES, Databases};
use crate::proof::cost_network::{CostNetwork, FORMAT};
use crate::proof::{Claim, Lesson, lessons};
use crate::rules::Position;
use crate::support::endgame_flags::EndgameFlags;
use crate::support::outputs::{self, Force};
use crate::support::progress::{Progress, report};
use crate::support::threads::Threads;
use crate::system::container::open_plain;
use student::Student;

/// For each part of a round, how many pieces fewer its databases have. Users have databases of all sizes.
const PARTS: [u32; 8] = [0, 0, 0, 0, 1, 2, 3, 3];
/// The positions that a part draws.
const DRAWS: usize = 400;
/// Few proofs start with more pieces than this above the databases, so only a share of such positions are taken.
const USUAL_SURPLUS: u32 = 6;
const CROWDED_SHARE: f32 = 0.05;
/// Walks soon leave the games, so more of them would add nothing.
const MAX_POSITIONS: usize = 1 << 22;

#[derive(clap::Args)]
pub struct Args {
    /// Files made by `crownhead selfplay`, whose positions are practised on
    #[arg(required = true)]
    games: Vec<PathBuf>,
    /// The file to write; the solver's own is src/proof/costs.bin
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// How often it practises and then learns from that
    #[arg(long, default_value_t = 3000, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
    /// With the same seed, games and databases, the file is the same
    #[arg(long, default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    endgames: EndgameFlags,
    /// Threads to train with
    #[arg(long, default_value_t)]
    threads: Threads,
    #[command(flatten)]
    force: Force,
}

pub fn run(args: Args) -> Result<()> {
    args.force.reserve(&args.output, &args.games, || {
        let (file, limit) = (open_plain(&args.output)?, size_of::<CostNetwork>() as u64);
        FORMAT.read(file, limit, &mut Vec::new()).map(drop).context("only a cost network is overwritten")
    })?;
    let (databases, mut positions) = (args.endgames.open()?, Vec::new());
    for path in &args.games {
        games_file::read_path(path, |_, samples| {
            positions.extend(samples.iter().map(|sample| sample.position).take(MAX_POSITIONS - positions.len()));
        })?;
    }
    let is_beyond = |position: &Position| position.occupied().count() > databases.max_pieces();
    ensure!(positions.iter().any(is_beyond), "the games have no position with more pieces than the databases");
    let network = args.threads.pool()?.install(|| train(&args, &positions, &databases))?;
    outputs::write(&args.output, &network.file())
}

fn train(args: &Args, positions: &[Position], databases: &Databases) -> Result<Box<CostNetwork>> {
    let mut random = Rng::with_seed(args.seed);
    let (mut student, progress) = (Student::new(random.fork()), Progress::new(args.rounds.into(), 0));
    let mut fresh = practise(&student.network, positions, databases, &mut random)?;
    let (mut count, first_error) = (0, student.error(&fresh));
    for round in 0..args.rounds {
        count += fresh.len();
        // The next lessons are made meanwhile, with the network as it was.
        let (earlier, elapsed) = (student.network.clone(), round as f32 / args.rounds as f32);
        let next = || practise(&earlier, positions, databases, &mut random);
        fresh = rayon::join(|| student.learn(fresh, elapsed), next).1?;
        databases.take_faults().iter().for_each(|fault| progress.suspend(|| report(fault)));
        progress.advance(1, format!("{count} lessons, error {:.2}", student.error(&fresh)));
    }
    let error = student.error(&fresh);
    progress
        .suspend(|| writeln!(io::stdout(), "{count} lessons took the error from {first_error:.2} to {error:.2}"))?;
    Ok(student.network)
}

fn practise(
    network: &CostNetwork,
    positions: &[Position],
    databases: &Databases,
    random: &mut Rng,
) -> Result<Vec<Lesson>> {
    let part = |(fewer, mut random): (u32, Rng)| {
        let pieces = (databases.max_pieces() - fewer).max(BUILT_IN_PIECES);
        let mut draw = || {
            let position = *random.choice(positions)?;
            let surplus = position.occupied().count().checked_sub(pieces)?;
            let is_taken = surplus <= USUAL_SURPLUS || random.f32() < CROWDED_SHARE;
            is_taken.then_some((position, random.choice(Claim::ALL)?))
        };
        let starts = Vec::from_iter((0..DRAWS).filter_map(|_| draw()));
        lessons(&starts, network, &databases.clone().limited_to(Some(pieces)), &mut random)
    };
    let parts = PARTS.map(|fewer| (fewer, random.fork())).into_par_iter().with_max_len(1);
    Ok(parts.map(part).collect::<Result<Vec<_>>>()?.concat())
}
