//! `crownhead tune`: the search's numbers by SPSA. Each pair of games sets a random change of
//! all numbers against its opposite, and the numbers move a little towards the winner.

mod chances;
mod duel;

use std::io::{self, Write};
use std::ops::Range;
use std::path::PathBuf;

use anyhow::{Context, Result};
use fastrand::Rng;
use rayon::prelude::*;

use crate::eval::Evaluation;
use crate::eval::network::Network;
use crate::lab::selfplay::engine_flags::EngineFlags;
use crate::referee::statistics::{Elo, Pairs, Sprt};
use crate::search::{Settings, Tuning};
use crate::support::progress::Progress;
use crate::support::setting::Setting;
use crate::support::threads::Threads;
use duel::play_pair;

/// Pairs that are played between updates, so that the result does not depend on the threads.
const PAIRS_PER_ROUND: u64 = 16;
/// The steps by which a won game moves each number, at the start. It falls to zero.
const FIRST_RATE: f64 = 0.05;

/// The numbers of `Tuning::KNOBS`, with the fractions that tuning gives them.
type Values = [f64; Tuning::KNOBS.len()];

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("difference").multiple(true).args(["set", "base", "base_network"]))]
pub struct Args {
    /// Pairs of games to play
    #[arg(long, default_value_t = 10_000, value_parser = clap::value_parser!(u64).range(1..))]
    pairs: u64,
    /// Nodes for each move
    #[arg(long, default_value_t = 5000)]
    nodes: u64,
    /// Start from another value than the built-in one
    #[arg(long, value_name = "NAME=VALUE", value_delimiter = ',', value_parser = parse_setting)]
    set: Vec<(usize, i16)>,
    /// Tune nothing: measure the --set values against the built-in ones
    #[arg(long, requires = "difference")]
    test: bool,
    /// Give the opponent of --test another value than the built-in one
    #[arg(long, requires = "test", value_name = "NAME=VALUE", value_delimiter = ',', value_parser = parse_setting)]
    base: Vec<(usize, i16)>,
    /// Give the opponent of --test this network
    #[arg(long, requires = "test", value_name = "FILE")]
    base_network: Option<PathBuf>,
    /// End --test as soon as it can tell a gain of ELO1 from one of ELO0
    #[arg(long, requires = "test", value_name = "ELO0,ELO1", allow_hyphen_values = true)]
    sprt: Option<Sprt>,
    /// Tune nothing: fit the model of win, draw and loss chances to the games that `match --pdn` saved here
    #[arg(long, value_name = "FILE", exclusive = true)]
    chances: Option<PathBuf>,
    /// Decides the openings and the changes
    #[arg(long, default_value_t = 0)]
    seed: u32,
    /// Pairs to play at once
    #[arg(long, default_value_t)]
    threads: Threads,
    #[command(flatten)]
    engine: EngineFlags,
}

/// The index of a number, and its value.
fn parse_setting(text: &str) -> Result<(usize, i16)> {
    let Setting { name, value } = text.parse()?;
    let names = Tuning::KNOBS.map(|knob| knob.name);
    let index = names.iter().position(|&known| known == name);
    Ok((index.with_context(|| format!("the names are {}", names.join(", ")))?, value.parse()?))
}

pub fn run(args: Args) -> Result<()> {
    if let Some(path) = &args.chances {
        let report = chances::fit(path).with_context(|| format!("cannot fit chances to {}", path.display()))?;
        return Ok(writeln!(io::stdout(), "{report}")?);
    }
    let files = args.engine.load()?;
    let pool = args.threads.pool()?;
    let result = pool.install(|| if args.test { test } else { tune }(&args, files.settings()))?;
    Ok(writeln!(io::stdout(), "{result}")?)
}

fn tune(args: &Args, settings: Settings) -> Result<String> {
    let mut values = values_with(&args.set);
    let progress = Progress::new(args.pairs, 0);
    for round in rounds(args.pairs) {
        let rate = FIRST_RATE * (1.0 - round.start as f64 / args.pairs as f64);
        let results = play_round(round, args.seed, |random| {
            let change = Tuning::KNOBS.map(|knob| f64::from(if random.bool() { knob.step } else { -knob.step }));
            let rival = |sign: f64| tuned(settings, std::array::from_fn(|index| values[index] + sign * change[index]));
            Ok((change, play_pair([rival(1.0), rival(-1.0)], args.nodes, random)?))
        })?;
        for &(change, lead) in &results {
            values.iter_mut().zip(change).for_each(|(value, change)| *value += rate * f64::from(lead) * change);
        }
        progress.advance(results.len() as u64, settings_text(&values));
    }
    Ok(settings_text(&values))
}

fn test(args: &Args, settings: Settings) -> Result<String> {
    let base_network = args.base_network.as_deref().map(Network::load).transpose()?;
    let base =
        Settings { evaluation: base_network.as_ref().map_or(settings.evaluation, Evaluation::Network), ..settings };
    let rivals = [tuned(settings, values_with(&args.set)), tuned(base, values_with(&args.base))];
    let (progress, mut pairs) = (Progress::new(args.pairs, 0), Pairs::default());
    for round in rounds(args.pairs) {
        let leads = play_round(round, args.seed, |random| play_pair(rivals, args.nodes, random))?;
        leads.iter().for_each(|lead| pairs.0[(2 + lead) as usize] += 1);
        progress.advance(leads.len() as u64, result_text(pairs, args.sprt));
        if args.sprt.is_some_and(|sprt| sprt.verdict(pairs).is_some()) {
            break;
        }
    }
    Ok(result_text(pairs, args.sprt))
}

/// The numbers of the pairs, a round at a time.
fn rounds(pairs: u64) -> impl Iterator<Item = Range<u64>> {
    (0..pairs).step_by(PAIRS_PER_ROUND as usize).map(move |first| first..pairs.min(first + PAIRS_PER_ROUND))
}

fn play_round<T: Send>(round: Range<u64>, seed: u32, play: impl Fn(&mut Rng) -> Result<T> + Sync) -> Result<Vec<T>> {
    round.into_par_iter().map(|pair| play(&mut Rng::with_seed(u64::from(seed) << 32 | pair))).collect()
}

/// The built-in values, but for `settings`.
fn values_with(settings: &[(usize, i16)]) -> Values {
    let mut values = Tuning::KNOBS.map(|knob| f64::from(knob.value));
    settings.iter().for_each(|&(index, value)| values[index] = value.into());
    values
}

fn tuned(settings: Settings, values: Values) -> Settings {
    Settings { tuning: Tuning::from_values(values.map(|value| value.round() as i32)), ..settings }
}

/// In the form that `--set` reads.
fn settings_text(values: &Values) -> String {
    let settings = Tuning::KNOBS.iter().zip(values).map(|(knob, value)| format!("{}={value:.0}", knob.name));
    settings.collect::<Vec<_>>().join(",")
}

/// The result of a test so far.
fn result_text(pairs: Pairs, sprt: Option<Sprt>) -> String {
    let Elo { estimate, low, high } = Elo::of_pairs(pairs);
    let test = sprt.map(|sprt| format!("; SPRT {}", sprt.standing(pairs))).unwrap_or_default();
    format!("{estimate:+.1} Elo ({low:+.1}, {high:+.1}) in {} pairs{test}", pairs.count())
}
