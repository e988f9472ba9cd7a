//! `crownhead train`: fitting a network to self-play games.

mod dataset;
mod gradient;
mod model;
mod optimiser;
mod vectors;

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use rayon::prelude::*;

use crate::eval::network::{BLOCK_WIDTH, HEADS, Layout, MAX_BLOCKS, Network, head_index};
use crate::support::outputs::{self, AtomicFile, Force};
use crate::support::progress::Progress;
use crate::support::threads::Threads;
use crate::system::cpu::accelerated;
use dataset::{Dataset, Example};
use gradient::{Fit, Pass};
use model::Model;
use optimiser::Adam;

const BATCH: usize = 2048;
const DEFAULT_BLOCKS: usize = 2;
/// The share of the run over which the learning rate rises from zero. It then falls to zero.
const WARM_UP: f32 = 0.02;

#[derive(clap::Args)]
pub struct Args {
    /// Files made by `crownhead selfplay`
    #[arg(required = true)]
    games: Vec<PathBuf>,
    /// The network to write, after every epoch; the engine's `EvalFile` option loads it
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// Continue from this network instead of from random weights
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// Accumulators, a multiple of 128 up to 1024 [default: 256, or as in --from]
    #[arg(long = "width", value_name = "WIDTH", value_parser = parse_width)]
    blocks: Option<usize>,
    /// Give each stage of the game accumulators of its own, which takes more games to fill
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
    /// With the same seed, data and threads, the network is the same
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Threads to train with
    #[arg(long, default_value_t)]
    threads: Threads,
    #[command(flatten)]
    force: Force,
}

fn parse_width(text: &str) -> Result<usize> {
    let blocks = (1..=MAX_BLOCKS).find(|blocks| text.parse() == Ok(blocks * BLOCK_WIDTH));
    blocks.with_context(|| format!("it must be a multiple of {BLOCK_WIDTH} up to {}", MAX_BLOCKS * BLOCK_WIDTH))
}

fn parse_fraction(text: &str) -> Result<f32> {
    text.parse().ok().filter(|number| (0.0..=1.0).contains(number)).context("it must be a number from 0 to 1")
}

pub fn run(args: Args) -> Result<()> {
    args.threads.pool()?.install(|| train(&args))
}

fn train(args: &Args) -> Result<()> {
    outputs::ensure_not_input(&args.output, &args.games)?;
    args.force
        .claim(&args.output, || Network::load(&args.output).map(drop).context("only a network is overwritten"))?;
    // Finds an unwritable output before the work, not after it.
    drop(AtomicFile::create(&args.output)?);
    let mut random = Rng::with_seed(args.seed);
    let mut trainer = Trainer::new(first_model(args, &mut random)?, args.threads);
    let Dataset { mut training, held_out } = Dataset::load(&args.games, args.lookahead)?;
    writeln!(io::stdout(), "{} distinct positions, and {} held out", training.len(), held_out.len())?;

    let batch_size = if trainer.model.layout.is_split { HEADS * BATCH } else { BATCH };
    let batches = u64::from(args.epochs) * training.len().div_ceil(batch_size) as u64;
    let (progress, mut done) = (Progress::new(batches, 0), 0);
    for epoch in 1..=args.epochs {
        random.shuffle(&mut training);
        let mut fit = Fit::default();
        for batch in training.chunks_mut(batch_size) {
            let elapsed = (done as f32 + 0.5) / batches as f32;
            fit += trainer.learn(batch, args.rate * (elapsed / WARM_UP).min(1.0 - elapsed));
            done += 1;
            progress.advance(1, format!("epoch {epoch}: {fit}"));
        }
        let network = trainer.model.quantised();
        outputs::write(&args.output, &network.to_bytes())?;
        let held_out_fit = run_passes(&Model::of(&network), &held_out, None);
        progress.suspend(|| writeln!(io::stdout(), "epoch {epoch}: training {fit}; held out {held_out_fit}"))?;
    }
    Ok(())
}

fn first_model(args: &Args, random: &mut Rng) -> Result<Model> {
    let Some(path) = &args.from else {
        return Ok(Model::random(
            Layout { width: args.blocks.unwrap_or(DEFAULT_BLOCKS), is_split: args.split },
            random,
        ));
    };
    let model = Model::of(&Network::load(path)?);
    let Layout { width, is_split } = model.layout;
    let layout = Layout { width: args.blocks.unwrap_or(width), is_split: is_split || args.split };
    ensure!(layout.width >= width, "{} is wider than --width, and a network cannot shrink", path.display());
    Ok(model.grown(layout, 0.02, random))
}

struct Trainer {
    model: Model,
    adam: Adam,
    /// One for each thread.
    gradients: Vec<Model>,
}

impl Trainer {
    fn new(model: Model, threads: Threads) -> Self {
        Self {
            adam: Adam::new(&model),
            gradients: vec![Model::zeroed(model.layout); threads.get().min(BATCH / 64)],
            model,
        }
    }

    fn learn(&mut self, batch: &mut [Example], rate: f32) -> Fit {
        let shares = batch.par_chunks_mut(batch.len().div_ceil(self.gradients.len()));
        let fits: Vec<Fit> = shares
            .zip(&mut self.gradients)
            .map(|(share, gradient)| {
                // One head's weights at a time fit the cache.
                share.sort_by_key(|example| head_index(&example.position));
                run_passes(&self.model, share, Some(gradient))
            })
            .collect();
        let (total, others) = self.gradients.split_at_mut(1);
        for other in &others[..fits.len() - 1] {
            for (sums, terms) in total[0].numbers_mut().into_iter().zip(other.numbers()) {
                sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
            }
        }
        accelerated!(self.adam.step(&mut self.model, &total[0], rate));
        let mut fit = Fit::default();
        fits.into_iter().for_each(|share| fit += share);
        fit
    }
}

/// Measures the fit to `examples`, and replaces `gradient`, if there is one, with theirs.
fn run_passes(model: &Model, examples: &[Example], mut gradient: Option<&mut Model>) -> Fit {
    let (mut pass, mut fit) = (Pass::new(model), Fit::default());
    gradient.iter_mut().flat_map(|gradient| gradient.numbers_mut()).for_each(|numbers| numbers.fill(0.0));
    accelerated!({
        for example in examples {
            fit += pass.forward(model, example);
            if let Some(gradient) = &mut gradient {
                pass.backward(model, example, gradient);
            }
        }
    });
    fit
}
