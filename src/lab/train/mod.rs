//! `crownhead train`: fitting a network to self-play games.

mod checkpoint;
#[cfg(test)]
mod checks;
mod dataset;
mod first_layer;
mod labels;
mod model;
mod policy;
mod quantisation;
mod trainer;
mod value;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use fastrand::Rng;

use crate::eval::network::{BLOCK_COUNTS, BLOCK_WIDTH, BUCKETS, MAX_BLOCKS, Network};
use crate::support::outputs::{self, Force};
use crate::support::progress::{Progress, note};
use crate::support::threads::Threads;
use checkpoint::Checkpoint;
use dataset::Dataset;
use model::{Model, Weights};
use trainer::{Fit, Trainer, measure};

const BATCH: usize = 2048;
/// The buckets share it out, and the rarest needs enough too.
const SPLIT_BATCH: usize = 2 * BUCKETS * BATCH;
const DEFAULT_BLOCKS: usize = 2;
/// The share of the run over which the learning rate rises from zero. It then falls to zero.
const WARM_UP: f32 = 0.02;

#[derive(clap::Args)]
pub struct Args {
    /// Files made by `crownhead selfplay`
    #[arg(required = true)]
    games: Vec<PathBuf>,
    /// The network to write, for the engine's `EvalFile` option; the same command resumes from FILE.checkpoint
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// Continue from this network instead of from random weights
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// Accumulators for the value, and as many for the policy: a multiple of 128 up to 1024 [default: 256, or as in --from]
    #[arg(long = "width", value_name = "WIDTH", value_parser = parse_width)]
    blocks: Option<usize>,
    /// Give each stage of the game weights of its own, which takes more games to fill
    #[arg(long)]
    split: bool,
    /// Passes over the data
    #[arg(long, default_value_t = 8, value_parser = clap::value_parser!(u32).range(1..))]
    epochs: u32,
    /// The highest learning rate
    #[arg(long, default_value_t = 0.004, value_parser = parse_fraction)]
    rate: f32,
    /// From 0, to learn each position's own score, to 1, to learn how its game ended
    #[arg(long, default_value_t = 0.75, value_parser = parse_fraction)]
    lookahead: f32,
    /// With the same seed and data, the network is the same
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Threads to train with
    #[arg(long, default_value_t)]
    threads: Threads,
    #[command(flatten)]
    force: Force,
}

fn parse_width(text: &str) -> Result<usize> {
    let blocks = BLOCK_COUNTS.into_iter().find(|blocks| text.parse() == Ok(blocks * BLOCK_WIDTH));
    blocks.with_context(|| format!("it must be a multiple of {BLOCK_WIDTH} up to {}", MAX_BLOCKS * BLOCK_WIDTH))
}

fn parse_fraction(text: &str) -> Result<f32> {
    text.parse().ok().filter(|number| (0.0..=1.0).contains(number)).context("it must be a number from 0 to 1")
}

pub fn run(args: Args) -> Result<()> {
    args.threads.pool()?.install(|| train(&args))
}

fn train(args: &Args) -> Result<()> {
    args.force.reserve(&args.output, &args.games, || {
        Network::load(&args.output).map(drop).context("only a network is overwritten")
    })?;
    let checkpoint_path = checkpoint::path_beside(&args.output);
    outputs::ensure_not_input(&checkpoint_path, &args.games)?;
    let earlier = args.force.overrule(Checkpoint::load(&checkpoint_path))?.flatten();
    let model = first_model(args, &mut Rng::with_seed(args.seed))?;
    let folder = std::path::absolute(&args.output)?.with_file_name("");
    let dataset = Dataset::prepare(&args.games, args.lookahead, &folder)?;
    writeln!(io::stdout(), "{} distinct positions, and {} held out", dataset.len(), dataset.held_out.len())?;

    let is_split = args.split || model.is_split();
    let recipe = recipe(args, &model, &dataset);
    let fresh = || Checkpoint { recipe, piles_done: 0, trainer: Trainer::new(model) };
    let mut state = earlier.filter(|earlier| earlier.recipe == recipe).unwrap_or_else(fresh);
    if state.piles_done > 0 {
        note(&format!("resuming from {}", checkpoint_path.display()));
    }
    let batch_size = if is_split { SPLIT_BATCH } else { BATCH };
    let batches = u64::from(args.epochs) * dataset.batches(batch_size);
    let (progress, mut fit) = (Progress::new(batches, state.trainer.steps), Fit::default());
    let piles = dataset.piles() as u64;
    for turn in state.piles_done..u64::from(args.epochs) * piles {
        let epoch = 1 + turn / piles;
        // Each turn has its own chance, so that a run that is resumed is the same as one that was not.
        let random = &mut Rng::with_seed(args.seed ^ (turn + 1) << 32);
        dataset.for_each_batch((turn % piles) as usize, batch_size, random, |batch| {
            let elapsed = (state.trainer.steps as f32 + 0.5) / batches as f32;
            let rate = args.rate * (elapsed / WARM_UP).min(1.0 - elapsed);
            fit += state.trainer.learn(batch, rate, is_split);
            progress.advance(1, format!("epoch {epoch}: {fit}"));
        })?;
        state.piles_done = turn + 1;
        state.save(&checkpoint_path)?;
        if state.piles_done.is_multiple_of(piles) {
            let network = state.trainer.model.quantised();
            outputs::write(&args.output, &network.to_bytes())?;
            let (fit, held_out) = (std::mem::take(&mut fit), measure(&Model::of(&network), &dataset.held_out));
            progress.suspend(|| writeln!(io::stdout(), "epoch {epoch}: training {fit}; held out {held_out}"))?;
        }
    }
    // An earlier run may have had nothing left to do but this.
    outputs::write(&args.output, &state.trainer.model.quantised().to_bytes())
}

/// A checksum of all that a run's result depends on.
fn recipe(args: &Args, first_model: &Model, dataset: &Dataset) -> u32 {
    let mut hasher = crc32fast::Hasher::new_with_initial(dataset.checksum);
    let numbers = first_model.buckets.iter().flat_map(Weights::numbers);
    numbers.for_each(|numbers| hasher.update(bytemuck::cast_slice(numbers)));
    hasher.update(bytemuck::cast_slice(&[
        args.seed,
        args.epochs.into(),
        args.rate.to_bits().into(),
        args.split.into(),
    ]));
    hasher.finalize()
}

fn first_model(args: &Args, random: &mut Rng) -> Result<Model> {
    let Some(path) = &args.from else {
        return Ok(Model::random(args.blocks.unwrap_or(DEFAULT_BLOCKS), random));
    };
    let model = unrounded(path)?;
    let blocks = args.blocks.unwrap_or(model.blocks());
    ensure!(blocks >= model.blocks(), "{} is wider than --width, and a network cannot shrink", path.display());
    Ok(model.widened(blocks, 0.02, random))
}

/// The network at `path`, in the full precision of its checkpoint if that is still beside it.
fn unrounded(path: &Path) -> Result<Model> {
    let network = Network::load(path)?;
    let model = Checkpoint::load(&checkpoint::path_beside(path))?.map(|checkpoint| checkpoint.trainer.model);
    Ok(model.filter(|model| model.quantised().to_bytes() == network.to_bytes()).unwrap_or_else(|| Model::of(&network)))
}
